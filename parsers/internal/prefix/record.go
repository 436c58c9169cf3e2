package prefix

import (
	"cmp"
	"strconv"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/records"
)

// SplitRecord takes apart one line of a record's message. What the line's own prefix says comes first, since a log
// store may know only the collector, and when the line got there.
func (p *Parts) SplitRecord(r *records.Record, line string) {
	p.Split(line)
	if r.Plain {
		return
	}
	p.Logged = true
	p.Program = cmp.Or(p.Program, r.Program)
	p.Stamp.Boot = cmp.Or(p.Stamp.Boot, r.Boot)
	if p.Host == "" && IsHostName(r.Host) {
		p.Host = r.Host
	}
	if !r.Time.IsZero() && (p.Stamp.wall == "" || isSameMoment(parseWall(p.Stamp.wall), r.Time)) {
		p.Stamp.wall = r.Time.Format(time.RFC3339Nano)
	}
	if micros, err := strconv.ParseInt(r.Uptime, 10, 64); err == nil && !p.Stamp.sinceBoot {
		p.Stamp.micros, p.Stamp.sinceBoot = micros, true
	}
}

// isSameMoment reports whether a time of syslog, which has no year and no zone, can be the full time.
func isSameMoment(logged, full time.Time) bool {
	const zoneStep, widestZone, delay = 15 * time.Minute, 14 * time.Hour, 5 * time.Second
	apart := logged.AddDate(full.Year()-facts.NoYear, 0, 0).Sub(full)
	return apart.Abs() <= widestZone && (apart-apart.Round(zoneStep)).Abs() <= delay
}

// cutJSON reads a line that is one record, as journalctl -o json prints them.
func (p *Parts) cutJSON(s string) bool {
	record, ok := records.FromJSON(s)
	if ok {
		p.SplitRecord(&record, strings.ReplaceAll(record.Message, "\n", " "))
	}
	return ok
}

// cutGrafana reads a line of Grafana's text download: perhaps the milliseconds since 1970, then the time and the
// message, with tabs between them.
func (p *Parts) cutGrafana(s string) bool {
	if shaped(s, "0000000000000\t") {
		s = s[digits(s)+1:]
	}
	stamp, rest, ok := cutISOTime(s)
	if !ok || !strings.HasPrefix(rest, "\t") {
		return false
	}
	raw, quotes := p.Raw, p.Quotes
	p.SplitRecord(&records.Record{Time: parseWall(stamp)}, trimLeft(rest))
	p.Raw, p.Quotes = raw, quotes
	return true
}
