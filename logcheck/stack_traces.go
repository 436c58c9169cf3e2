package logcheck

import (
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// addTraceDetails gives a finding what the frames of its stack trace told: the side, the names that choose
// its advice, and the known bugs that look alike.
func (j judge) addTraceDetails(f *diagnosis.Sighting, s *signature.Signature, fields map[string]string) {
	if fields["top"] == "" {
		return
	}
	for _, name := range []string{"kind", "side", "operation"} {
		f.Names[name] = fields[name]
	}
	if side := diagnosis.Side(fields["side"]); f.Side == "" && (side == diagnosis.Client || side == diagnosis.Server) {
		f.Side = side
	}
	f.Detail = strings.TrimSpace(f.Detail + " " + j.lookAlikes(s, fields))
}

// lookAlikes words the bugs whose marks the trace has, on a kernel that is not known to have them.
func (j judge) lookAlikes(s *signature.Signature, fields map[string]string) string {
	kernel := j.system().Kernel
	var commits []string
	for _, bug := range j.catalogue.Signatures {
		if bug.Kernels == nil || bug.Kernels.Commit == "" || !slices.ContainsFunc(bug.From, s.Is) {
			continue
		}
		if included, _ := bug.Kernels.Include(kernel); !included && bug.Accepts(fields, signature.Context{}) {
			commits = append(commits, fmt.Sprintf("%q", bug.Kernels.Commit))
		}
	}
	if commits == nil {
		return ""
	}
	alike := "The trace looks like what " + diagnosis.List(commits) + " fixed"
	if kernel == "" {
		return alike + "; the kernel's version (uname -r) would tell."
	}
	return alike + ", but kernel " + kernel + " should not have that bug."
}
