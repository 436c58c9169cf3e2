package analysis

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
)

func TestLinesThatWereNotUnderstoodAreQuoted(t *testing.T) {
	const text = "my NFS mount is odd, see below\n" +
		"[ 5.0] zlib_inflate: failed\n" +
		"[ 6.0] nfsd: the moon is in phase 3\n" +
		"[ 7.0] nfsd: the moon is in phase 4\n" +
		"[ 8.0] nfsd: login with password hunter2\n" +
		"ibv_frobnicate failed with 7\n"
	verdict := mustAnalyze(t, []byte(text), input.Stdin).Verdict
	for words, wanted := range map[string]bool{
		"stdin:3: [ 6.0] nfsd: the moon": true, "stdin:6: ibv_frobnicate": true, "exportfs -v": true, "ulimit -l": true,
		"phase 4": false, "hunter2": false, "zlib": false, "odd": false, "mountstats": false,
	} {
		if verdict.Status != diagnosis.StatusUnknown || strings.Contains(verdict.Summary, words) != wanted {
			t.Errorf("%q is wanted: %v; got %+v", words, wanted, verdict)
		}
	}
}

func TestQuotingLeavesAHealthyLogOK(t *testing.T) {
	report := mustAnalyze(t, []byte(harmlessLog+"[ 6.0] nfsd: the moon is in phase 3\n"), input.Stdin)
	if report.Verdict.Status != diagnosis.StatusOK || report.Facts[0].Unread != nil {
		t.Errorf("got %+v, and the quotes %v", report.Verdict, report.Facts[0].Unread)
	}
}
