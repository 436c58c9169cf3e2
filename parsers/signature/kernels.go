package signature

import (
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

// Kernels says which kernels have a bug.
type Kernels struct {
	From string `yaml:"from"`
	// Fixed lists the first good release of each stable series. All that follows the last is good.
	Fixed []string `yaml:"fixed"`
	// Vendors overrules the numbers for releases that contain a tag such as "el7".
	Vendors map[string]bool `yaml:"vendors"`
	// Commit is the title of the fix. With it, a symptom that fits on another kernel is said to look alike.
	Commit string `yaml:"commit"`
}

type version [3]int

var releasePattern = lazy.Regexp(`^(\d+)\.(\d+)(?:\.(\d+))?(.*)`)

func parseVersion(release string) (v version, suffix string, ok bool) {
	match := releasePattern().FindStringSubmatch(release)
	if match == nil {
		return v, "", false
	}
	for i := range v {
		v[i], _ = strconv.Atoi(match[i+1])
	}
	return v, match[4], true
}

func isNoVersion(text string) bool {
	_, suffix, ok := parseVersion(text)
	return !ok || suffix != ""
}

func (v version) before(text string) bool {
	other, _, _ := parseVersion(text)
	return slices.Compare(v[:], other[:]) < 0
}

// Include reports whether a release, as uname -r prints it, falls in the range. It is not sure
// for a distribution's kernel, whose number does not show what was backported.
func (k *Kernels) Include(release string) (included, sure bool) {
	v, suffix, ok := parseVersion(release)
	if !ok {
		return false, false
	}
	for tag, affected := range k.Vendors {
		if strings.Contains(suffix, tag) {
			return affected, false
		}
	}
	sure = suffix == "" || suffix == "+" || strings.HasPrefix(suffix, "-rc")
	if v.before(k.From) || !v.before(k.Fixed[len(k.Fixed)-1]) {
		return false, sure
	}
	for _, fixed := range k.Fixed {
		if series, _, _ := parseVersion(fixed); series[0] == v[0] && series[1] == v[1] {
			return v.before(fixed), sure
		}
	}
	return true, sure
}
