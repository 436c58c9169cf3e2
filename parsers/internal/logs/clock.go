package logs

import (
	"math"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/prefix"
)

const (
	banner = "Linux version "
	// mostBoots bounds the boots of a host. Those that were read last are kept.
	mostBoots = 1024
)

var bootKeywords = []string{banner, prefix.JournalBoot, prefix.JournalReboot}

// clock follows the time through one host's lines, and notes where it booted.
type clock struct {
	journal  *journalMarks
	calendar *calendar
	place    place
	// marks are the signs of boots, as they were read.
	marks []place

	// previous and number are the stamp and the number of the line before.
	previous prefix.Stamp
	number   int
	// wall is the last calendar time that was asked for.
	wall time.Time
	// forward counts the steps forward in time, less those back.
	forward int
	// newestFirst says that an input has turned out to run backward.
	newestFirst bool
}

// place is where a line stands: in which output, and below which sign of a boot.
type place struct {
	input int
	boot  *facts.Boot
}

// journalMarks carries the journal's line between two boots, which names no host, to the host whose lines it parts.
type journalMarks struct {
	pending *facts.Boot
	// above is the clock of the last line before it.
	above *clock
}

// timedParser shows the lines of a parser to the host's clock first.
type timedParser struct {
	parse.Parser
	log *log
}

func (g *log) timed(p parse.Parser) parse.Parser { return timedParser{p, g} }

func (p timedParser) Feed(l *parse.Line) bool {
	if l.Prompt {
		follow := p.Parser.Feed(l) // It may still add what stood above the prompt.
		p.log.clock.endOutput()
		return follow
	}
	p.log.clock.see(l)
	return p.Parser.Feed(l)
}

func (p timedParser) Finish() {
	p.Parser.Finish()
	p.log.numberBoots()
}

// endOutput starts afresh, since another file or command may show any part of the host's past.
func (c *clock) endOutput() {
	if c.journal.above == c {
		if c.journal.pending != nil && c.forward >= 0 {
			c.journal.pending.Start = c.justAfter(c.previous)
			c.addBoot(c.journal.pending)
		}
		*c.journal = journalMarks{}
	}
	*c.calendar = calendar{}
	*c = clock{
		journal: c.journal, calendar: c.calendar, marks: c.marks, place: place{input: c.place.input + 1},
		newestFirst: c.newestFirst || c.forward < 0,
	}
}

func (c *clock) justAfter(s prefix.Stamp) facts.Moment {
	at := c.date(facts.Moment{Wall: s.Moment().Wall})
	if !at.IsZero() {
		at.Wall = at.Wall.Add(time.Second)
	}
	return at
}

func (c *clock) see(l *parse.Line) {
	if l.Number == c.number {
		return
	}
	if id, isMark := prefix.CutJournalMark(l.Text); isMark {
		c.journal.pending = &facts.Boot{ID: strings.Clone(id), Source: l.Source()}
		return
	}
	if l.Stamp == (prefix.Stamp{}) && l.Program == "" {
		return
	}
	boot := c.journal.pending
	if c.journal.above != c && c.journal.above != nil {
		boot = nil // In the journal of many hosts it cannot be told whose boot that was.
	}
	*c.journal = journalMarks{above: c}
	if boot == nil && c.showsBoot(l) {
		boot = &facts.Boot{ID: strings.Clone(l.Stamp.Boot), Source: l.Source()}
	}
	if boot != nil {
		// Whichever way the log runs, the later of the two lines is in the new boot.
		above := c.date(c.previous.Moment())
		boot.Start = c.date(l.At())
		step, _ := facts.Moment{Wall: boot.Start.Wall}.Sub(above)
		if step < 0 && !isBanner(l) {
			boot.Start, boot.ID = above, ""
		}
		c.addBoot(boot)
	}
	c.previous, c.number = l.Stamp, l.Number
}

func isBanner(l *parse.Line) bool {
	return l.Program == prefix.Kernel && strings.HasPrefix(l.Text, banner)
}

// showsBoot reports whether the host booted between the line before and this one.
func (c *clock) showsBoot(l *parse.Line) bool {
	if isBanner(l) {
		return true
	}
	if l.Stamp.Boot != "" && c.previous.Boot != "" {
		return l.Stamp.Boot != c.previous.Boot
	}
	// Lines overtake each other by moments, and people paste a log's pieces in any order.
	const disorder, early = 60, 30
	now, hasUptime := l.Stamp.Uptime()
	before, hadUptime := c.previous.Uptime()
	if !hasUptime || !hadUptime || math.Abs(now-before) < disorder {
		return false
	}
	step, dated := facts.Moment{Wall: l.At().Wall}.Sub(c.previous.Moment())
	switch {
	case now > before: // In a log that runs forward, this is a clock that was set back.
		return dated && -step.Seconds() > before && (c.forward < 0 || c.forward == 0 && c.place.boot == nil)
	case dated:
		return step.Seconds() > now
	}
	return now < early && l.Number == c.number+1 && c.forward >= 0
}

func (c *clock) addBoot(boot *facts.Boot) {
	if len(c.marks) == mostBoots {
		c.marks = c.marks[1:]
	}
	c.place.boot = boot
	c.marks = append(c.marks, c.place)
}

// date notes which way the time runs, and carries a time without a year over New Year.
func (c *clock) date(at facts.Moment) facts.Moment {
	if at.Wall.IsZero() {
		return at
	}
	if !c.wall.IsZero() && (at.Wall.Sub(c.wall).Abs() <= halfYear || at.HasYear()) {
		c.forward += at.Wall.Compare(c.wall)
	}
	c.wall = at.Wall
	if !at.HasYear() {
		at.Wall = c.calendar.inYear(at.Wall)
	}
	return at
}

const halfYear = 183 * 24 * time.Hour

// calendar counts the New Years in an input without a year. All its hosts share it.
type calendar struct {
	last           time.Time
	years, forward int
}

func (c *calendar) inYear(t time.Time) time.Time {
	step := t.Sub(c.last)
	switch {
	case c.last.IsZero():
	case step.Abs() <= halfYear:
		c.forward += t.Compare(c.last)
	case step < 0 && (c.forward >= 0 || c.years < 0):
		c.years = min(c.years+1, 1)
	case step > 0 && (c.forward < 0 || c.years > 0):
		c.years = max(c.years-1, -1)
	}
	c.last = t
	return t.AddDate(c.years, 0, 0)
}
