package records

import (
	"strconv"
	"strings"
	"time"
)

type field int

const (
	messageField field = iota
	timeField
	uptimeField
	hostField
	programField
	bootField
	fieldCount
)

// fieldNames lists what the journal and the log stores call each field, in lower case. Where a record has
// several, the first in the list counts.
var fieldNames = [fieldCount][]string{
	messageField: {"message", "_raw", "line", "log", "msg", "short_message", "body", "event.original"},
	timeField: {
		"__realtime_timestamp", "@timestamp", "_time", "tsns", "timestamp", "time", "ts", "datetime", "date",
	},
	uptimeField: {"_source_monotonic_timestamp", "__monotonic_timestamp"},
	hostField: {
		"_hostname", "log.syslog.hostname", "host.hostname", "host.name", "hostname", "host", "nodename", "node_name",
		"node", "logsource", "agent.hostname", "instance",
	},
	programField: {
		"syslog_identifier", "log.syslog.appname", "syslog.identifier", "process.name", "program", "programname",
		"appname", "app_name", "ident", "process", "_comm",
	},
	bootField: {"_boot_id", "boot_id", "host.boot.id", "journald.host.boot_id"},
}

// wrappers are the objects in which Elastic, Splunk, Loki and Grafana put a record's fields.
var wrappers = []string{"_source.", "result.", "fields.", "labels.", "stream.", "attributes."}

type meaning struct {
	field field
	// rank is higher for a better name, and never 0.
	rank int
}

var meanings = func() map[string]meaning {
	byName := map[string]meaning{}
	for f, names := range fieldNames {
		for i, name := range names {
			byName[name] = meaning{field(f), len(names) - i}
		}
	}
	return byName
}()

// meaningOf has the rank 0 for a name that is not in the table.
func meaningOf(name string) meaning {
	name = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(name)), ".keyword")
	for _, wrapper := range wrappers {
		name = strings.TrimPrefix(name, wrapper)
	}
	return meanings[name]
}

// draft collects the fields of one record.
type draft struct {
	values [fieldCount]string
	ranks  [fieldCount]int
	line   int
}

func (d *draft) set(m meaning, value string, line int) {
	// Kibana writes a dash for a field that a record lacks.
	if m.rank <= d.ranks[m.field] || value == "" || value == "-" {
		return
	}
	d.values[m.field], d.ranks[m.field] = value, m.rank
	if m.field == messageField {
		d.line = line
	}
}

// emit passes the record on if it has a message.
func (d *draft) emit(use func(Record)) {
	v := &d.values
	if v[messageField] == "" {
		return
	}
	host := v[hostField]
	if strings.Count(host, ":") == 1 {
		host, _, _ = strings.Cut(host, ":") // An instance has a port.
	}
	use(Record{
		Line: d.line, Time: parseTime(v[timeField]), Uptime: v[uptimeField],
		Host: host, Program: v[programField], Boot: v[bootField], Message: v[messageField],
	})
}

var timeLayouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05", time.DateTime, "2006-01-02 15:04:05Z07:00",
	"2006-01-02 15:04:05 Z0700", "Jan 2, 2006 @ 15:04:05",
}

// parseTime returns the zero time for text in no known layout.
func parseTime(text string) time.Time {
	if t, ok := parseEpoch(text); ok {
		return t
	}
	// A zone's abbreviation is ambiguous, so such a time is taken as it reads, like that of syslog.
	text = strings.TrimRight(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ ")
	for _, layout := range timeLayouts {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	return time.Time{}
}

// parseEpoch reads the time since 1970 in any unit from seconds to nanoseconds. The seconds have ten digits from
// 2001 to 2286, so whatever follows those is a fraction.
func parseEpoch(text string) (time.Time, bool) {
	const secondDigits, nanoDigits = 10, 9
	whole, fraction, _ := strings.Cut(text, ".")
	if len(whole) < secondDigits || (len(whole)-secondDigits)%3 != 0 ||
		strings.Trim(whole+fraction, "0123456789") != "" {
		return time.Time{}, false
	}
	digits := whole + fraction + strings.Repeat("0", nanoDigits)
	seconds, err := strconv.ParseInt(digits[:secondDigits], 10, 64)
	if err != nil {
		return time.Time{}, false
	}
	nanos, err := strconv.ParseInt(digits[secondDigits:secondDigits+nanoDigits], 10, 64)
	return time.Unix(seconds, nanos).UTC(), err == nil
}
