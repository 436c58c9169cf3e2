package render

import (
	"regexp"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// logTime matches the times before a log's message: syslog's, ISO 8601's, dmesg's and those of /dev/kmsg.
var logTime = sync.OnceValue(func() *regexp.Regexp {
	const clock = `\d\d:\d\d:\d\d`
	return regexp.MustCompile(`^(?:\w{3} +\d+ ` + clock + `\S*|\d{4}-\d\d-\d\d[T ]` + clock +
		`\S*|\d+,\d+,\d+,[^;]*;)|` +
		`\[ *\d+\.\d+\]|^\[\w{3} \w{3} +\d+ ` + clock + ` \d{4}\]`)
})

// foldEvidence quotes a line of a log once, however often, whenever and wherever it stands. Two files that
// merely hold the same value stay apart.
func foldEvidence(sources []facts.Source) (folded []facts.Source) {
	places := map[facts.Source]int{}
	var counts []int
	for _, source := range sources {
		key := source
		if message := logTime().ReplaceAllString(source.Text, ""); source.Line > 0 || message != source.Text {
			key = facts.Source{Line: 1, Text: message}
		}
		at, known := places[key]
		if !known {
			at = len(folded)
			places[key], folded, counts = at, append(folded, source), append(counts, 0)
		}
		if source != folded[at] {
			counts[at]++
		}
	}
	for i, count := range counts {
		if count > 0 {
			folded[i].Text += " (and " + units.Plural(count, "identical line") + ")"
		}
	}
	return folded
}
