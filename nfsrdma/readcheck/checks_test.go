package readcheck

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// The built-in client's readings.
var (
	works    = facts.Reading{Outcome: facts.ReadWell}
	untried  = facts.Reading{Reason: "the export wants Kerberos"}
	same     = facts.Reading{Outcome: facts.SameWrongBytes}
	other    = facts.Reading{Outcome: facts.OtherWrongBytes}
	nfsError = failure(facts.CallFailure{Operation: "READ", NFSStatus: 5})
	rpcError = failure(facts.CallFailure{Operation: "READ", HeaderError: 2})
	garbage  = failure(facts.CallFailure{Operation: "READ", Malformed: true})
	noData   = failure(facts.CallFailure{Operation: "READ", TimedOut: true})
	noReply  = failure(facts.CallFailure{Operation: "NULL", TimedOut: true})
	refused  = failure(facts.CallFailure{Connecting: true, Errno: errnoRefused})
	noServer = failure(facts.CallFailure{Connecting: true, TimedOut: true})
)

func failure(f facts.CallFailure) facts.Reading {
	return facts.Reading{Outcome: facts.ReadFailed, Failure: &f}
}

// change turns a verification that passed into another.
type change func(*facts.Target, *facts.Verification)

func judge(changes ...change) *diagnosis.Report {
	v := &facts.Verification{Finished: true, File: "/mnt/ib/big", Origin: facts.FileGiven, Size: 8 << 20, BytesRead: 8 << 20}
	target := facts.Target{
		Name: "/mnt/ib", Address: netip.MustParseAddr("192.0.2.1"), Verification: v,
		Mount: &facts.Mount{MountPoint: "/mnt/ib", Export: "/export", Protocol: "rdma"},
		Probe: &facts.Probe{ProvenToServer: 1 << 20, ProvenFromServer: 1 << 20},
	}
	for _, c := range changes {
		c(&target, v)
	}
	return diagnosis.Judge(Checks(), &facts.Host{Targets: []facts.Target{target}})
}

func eio(tcp, rdma facts.Reading) change {
	return func(_ *facts.Target, v *facts.Verification) {
		v.Faults = append(v.Faults, facts.ReadFault{Offset: 4 << 20, Length: 4096, Errno: errnoIO, Tries: 3, Failures: 3, TCP: tcp, RDMA: rdma})
	}
}

func zeros(tcp, rdma facts.Reading) change {
	return func(t *facts.Target, v *facts.Verification) {
		eio(tcp, rdma)(t, v)
		v.Faults[0].Errno, v.Faults[0].Damage = 0, []facts.Damage{{Kind: facts.Zeroed, Offset: 4 << 20, Length: 4096}}
	}
}

func hangs(call facts.Call, tcp, rdma facts.Reading) change {
	return func(_ *facts.Target, v *facts.Verification) {
		v.Ladder = []facts.Operation{{Call: call, Length: 1024}}
		v.Hang = &facts.Hang{Operation: facts.Operation{Call: call, Length: 2048, Took: 8 * time.Second}, TCP: tcp, RDMA: rdma}
	}
}

func fails(call facts.Call, errno int) change {
	return func(_ *facts.Target, v *facts.Verification) {
		v.Failed = &facts.Operation{Call: call, Length: 4096, Errno: errno}
	}
}

func checksum(overTCP string) change {
	return func(_ *facts.Target, v *facts.Verification) {
		v.Checksum = &facts.Checksum{Algorithm: "md5", Want: "right", Got: "wrong", OverTCP: overTCP}
	}
}

func counted(changes facts.Counters) change {
	return func(_ *facts.Target, v *facts.Verification) { v.MountChanges = changes }
}

func short(s facts.Shortage) change {
	return func(_ *facts.Target, v *facts.Verification) { v.Shortage = &s }
}

func sometimes(_ *facts.Target, v *facts.Verification) { v.Faults[0].Failures = 1 }
func scratch(_ *facts.Target, v *facts.Verification)   { v.Origin = facts.FileScratch }
func local(t *facts.Target, _ *facts.Verification)     { t.Mount = nil }
func tcpMount(t *facts.Target, _ *facts.Verification)  { t.Mount.Protocol = "tcp" }
func unprobed(t *facts.Target, _ *facts.Verification)  { t.Probe = nil }

func lossy(_ *facts.Target, v *facts.Verification) {
	v.PortChanges = facts.Counters{"out_of_seq_request": 50}
}

func TestVerdicts(t *testing.T) {
	type changes = []change
	for name, c := range map[string]struct {
		changes changes
		// want is the verdict's status, code, side and confidence.
		want string
		says string
	}{
		"an error every way":          {changes{eio(nfsError, nfsError)}, "fault data.server-io-error server likely", "dd if=/export/big of=/dev/null bs=4096 skip=1024 "},
		"an error, TCP untried":       {changes{eio(untried, nfsError)}, "fault data.server-io-error server possible", "not checked, because the export wants Kerberos"},
		"a local error":               {changes{eio(untried, untried), local}, "fault data.server-io-error unknown likely", "No NFS is involved"},
		"an NFS error over RDMA":      {changes{eio(works, nfsError)}, "fault rpc.server-wrong-bytes server likely", "but not over TCP"},
		"an RPC error over RDMA":      {changes{eio(works, rpcError)}, "fault rpc.server-wrong-bytes server likely", "EIO"},
		"a malformed reply over RDMA": {changes{eio(works, garbage)}, "fault rpc.server-wrong-bytes server likely", "EIO"},
		"an error in the mount alone": {changes{eio(works, works)}, "fault rpc.client-read-error client likely", "proto=tcp"},
		"the same, TCP filtered":      {changes{eio(noServer, works)}, "fault rpc.client-read-error client likely", "4,194,304"},
		"the same, RDMA untried":      {changes{eio(works, untried)}, "fault rpc.client-read-error unknown possible", "another client"},
		"the same, on a TCP mount":    {changes{eio(works, untried), tcpMount}, "fault rpc.client-read-error client likely", "kernel"},
		"an error that passes":        {changes{eio(works, works), sometimes}, "fault nfs.io-error unknown possible", "in 1 of 3 tries"},
		"an error and no witness":     {changes{eio(untried, untried)}, "fault nfs.io-error unknown possible", "verify /export/big"},
		"a sure fault comes first":    {changes{eio(untried, nfsError), eio(nfsError, nfsError)}, "fault data.server-io-error server likely", "one more fault"},

		"wrong bytes every way":      {changes{zeros(same, same)}, "fault data.corrupt server likely", "verify --create /export/pattern.test"},
		"the same, just written":     {changes{zeros(same, same), scratch}, "fault data.corrupt unknown possible", "writing through the mount"},
		"wrong bytes and no witness": {changes{zeros(untried, untried)}, "fault data.corrupt unknown possible", "the cause is open"},
		"wrong bytes over RDMA":      {changes{zeros(works, other)}, "fault rpc.server-wrong-bytes server likely", "zeros in place of 4 KiB"},
		"wrong bytes in the mount":   {changes{zeros(works, works)}, "fault rpc.client-wrong-bytes client likely", "zeros in place of 4 KiB"},
		"wrong bytes once":           {changes{zeros(works, works), sometimes}, "fault rpc.client-wrong-bytes unknown possible", "read again"},

		"a checksum wrong every way":  {changes{checksum("wrong")}, "fault data.checksum-mismatch server likely", "md5sum /export/big"},
		"a checksum and no witness":   {changes{checksum("")}, "fault data.checksum-mismatch unknown possible", "md5sum /export/big"},
		"a checksum right over TCP":   {changes{checksum("right")}, "fault rpc.client-wrong-bytes unknown possible", "a wrong checksum"},
		"a checksum, and wrong bytes": {changes{checksum("right"), zeros(works, works)}, "fault rpc.client-wrong-bytes client likely", "4,194,304"},

		"the server vanishes":       {changes{hangs(facts.CallRead, noServer, untried)}, "fault nfs.not-responding unknown possible", "over TCP too"},
		"nfsd is stopped":           {changes{hangs(facts.CallRead, refused, untried)}, "fault nfs.not-responding unknown possible", "just been stopped"},
		"nfsd is stuck":             {changes{hangs(facts.CallRead, noReply, untried)}, "fault nfs.not-responding unknown possible", "threads are waiting"},
		"RDMA vanishes":             {changes{hangs(facts.CallRead, works, noServer)}, "fault nfs.not-responding unknown possible", "no longer over RDMA"},
		"the mount alone hangs":     {changes{hangs(facts.CallRead, works, works)}, "fault nfs.not-responding client possible", "umount -f /mnt/ib"},
		"a full packet hangs":       {changes{hangs(facts.CallRead, works, untried), unprobed}, "fault network.path-mtu fabric likely", "2,048 bytes"},
		"a read hangs over TCP too": {changes{hangs(facts.CallRead, noData, untried)}, "fault data.frozen server likely", "its own disk"},
		"a write hangs":             {changes{hangs(facts.CallWrite, works, works)}, "fault data.frozen server likely", "fsfreeze --unfreeze /export"},
		"a write is lost":           {changes{hangs(facts.CallWrite, works, works), lossy}, "fault nfs.not-responding unknown possible", "out_of_seq_request"},
		"a write is put off": {
			changes{hangs(facts.CallWrite, works, works), counted(facts.Counters{"WRITE.errors": 9})}, "warning nfs.server-defers server likely", "grace period",
		},

		"a stale mount":  {changes{fails(facts.CallStatfs, errnoStale)}, "fault nfs.stale-handle server certain", "umount -l /mnt/ib"},
		"a stale file":   {changes{fails(facts.CallRead, errnoStale)}, "warning nfs.stale-handle server certain", "mount itself is sound"},
		"a denied mount": {changes{fails(facts.CallStatfs, errnoAccess)}, "fault nfs.export-denied server likely", "exportfs -v"},
		"a denied read":  {changes{fails(facts.CallRead, errnoAccess)}, "warning nfs.export-denied server likely", "mode"},
		"an open fails":  {changes{fails(facts.CallOpen, errnoIO)}, "fault nfs.io-error unknown possible", "verify /export/big"},
		"a write fails here": {
			changes{fails(facts.CallWrite, errnoIO), counted(facts.Counters{"OPEN.ops": 1})}, "fault nfs.io-error client possible", "no WRITE call",
		},
		"a write fails there": {
			changes{fails(facts.CallWrite, errnoIO), counted(facts.Counters{"COMMIT.errors": 1})}, "fault data.server-io-error server possible", "cannot write",
		},
		"a write gets a bad reply": {
			changes{fails(facts.CallWrite, errnoIO), counted(facts.Counters{"WRITE.ops": 1, "WRITE.errors": 1, "bad_reply_count": 1})},
			"fault nfs.io-error unknown possible", "bad_reply_count +1",
		},

		"no space": {changes{short(facts.Shortage{Total: 1 << 30})}, "fault data.full server certain", "0 B of 1.0 GiB"},
		"no inode": {changes{short(facts.Shortage{NoInodes: true})}, "fault data.full server certain", "du -x --inodes /export"},
		"no quota": {changes{short(facts.Shortage{Errno: errnoQuota})}, "warning data.full server certain", "quota -s"},
	} {
		t.Run(name, func(t *testing.T) {
			report := judge(c.changes...)
			v := report.Verdict
			if got := fmt.Sprintf("%s %s %s %s", v.Status, v.Code, v.Side, v.Confidence); got != c.want {
				t.Fatalf("got %s (%s), want %s", got, v.Summary, c.want)
			}
			root := report.Findings[0]
			if said := fmt.Sprint(root.Title, root.Explanation, root.Fix, root.Evidence); !strings.Contains(said, c.says) {
				t.Errorf("nothing like %q in %s", c.says, said)
			}
			for _, f := range report.Findings[1:] {
				if f.Severity != diagnosis.Info && f.CausedBy == "" {
					t.Errorf("a second root cause: %s", f.Code)
				}
			}
		})
	}
}

func TestAPassSaysHowFarItReaches(t *testing.T) {
	cutShort := func(_ *facts.Target, v *facts.Verification) {
		v.BytesRead, v.Stopped, v.Checksum = 1<<20, facts.StopOutOfTime, &facts.Checksum{Want: "abc"}
	}
	for says, c := range map[string]change{
		"8.0 MiB of /mnt/ib/big readable; no checksum to compare it with": func(*facts.Target, *facts.Verification) {},
		"readable over RDMA":                    counted(facts.Counters{"write_chunk_count": 32}),
		"writing was not tested":                func(_ *facts.Target, v *facts.Verification) { v.NoScratch = "it is read-only" },
		"large reads were not tested":           func(_ *facts.Target, v *facts.Verification) { v.Size, v.BytesRead = 6, 6 },
		"transfers above 16 KiB were not tried": func(_ *facts.Target, v *facts.Verification) { v.SizeLimit = 16 << 10 },
		"verify /mnt/ib/big --checksum abc":     cutShort,
		"readable; its bytes were not compared": cutShort,
	} {
		report := judge(c)
		data := report.Layers[len(report.Layers)-1]
		if said := data.Summary + "; " + data.Reason; data.Status != diagnosis.StatusOK || !strings.Contains(said, says) {
			t.Errorf("got %s: %s; want %q", data.Status, said, says)
		}
	}
}

func TestAFewBytesOfALargeFileVouchForNothing(t *testing.T) {
	report := judge(func(_ *facts.Target, v *facts.Verification) { v.BytesRead, v.Stopped = 512, facts.StopOutOfTime })
	data := report.Layers[len(report.Layers)-1]
	if data.Status != diagnosis.StatusSkipped || !strings.Contains(data.Reason, "only 512 B of 8.0 MiB were read") {
		t.Errorf("got %s: %s", data.Status, data.Reason)
	}
}

func TestAPassThroughAServerGivesTheStepThatTestsItsDisk(t *testing.T) {
	pattern := func(_ *facts.Target, v *facts.Verification) { v.Pattern = true }
	found := judge(pattern).Findings
	if len(found) != 1 || found[0].Code != "data.disk-untested" || !strings.Contains(found[0].Title, "verify /export/big") {
		t.Errorf("got %+v", found)
	}
	if found := judge(pattern, local).Findings; len(found) > 0 {
		t.Errorf("a local file: got %+v", found)
	}
}
