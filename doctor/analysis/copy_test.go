package analysis

import (
	"archive/tar"
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle/bundletest"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/redact"
)

func analyzeInputs(t testing.TB, stdin []byte, inputs ...string) (*diagnosis.Report, error) {
	a := New(doctor.Site{}, bytes.NewReader(stdin))
	hosts, err := a.Read(t.Context(), inputs)
	if err != nil {
		return nil, err
	}
	return a.Judge(hosts...), nil
}

func mustAnalyze(t *testing.T, stdin []byte, inputs ...string) *diagnosis.Report {
	t.Helper()
	report, err := analyzeInputs(t, stdin, inputs...)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func tarOfFolder(t *testing.T, dir string) []byte {
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	if err := errors.Join(writer.AddFS(os.DirFS(dir)), writer.Close()); err != nil {
		t.Fatal(err)
	}
	return packed.Bytes()
}

// tarOf takes members as "NAME=CONTENT", "NAME->TARGET" and, for a hard link, "NAME=>TARGET".
func tarOf(members ...string) []byte {
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	for _, member := range members {
		if name, target, isLink := strings.Cut(member, "->"); isLink {
			_ = writer.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target})
		} else if name, target, isLink := strings.Cut(member, "=>"); isLink {
			_ = writer.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeLink, Linkname: target})
		} else {
			name, content, _ := strings.Cut(member, "=")
			_ = writer.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})
			_, _ = writer.Write([]byte(content))
		}
	}
	writer.Close()
	return packed.Bytes()
}

func TestCopiedTreeIsJudgedAlikePackedAndRedacted(t *testing.T) {
	unplugged, unmanaged := fixture.InfiniBand(), fixture.InfiniBand()
	unplugged.Adapters[1].Ports[0].Unplug()
	unmanaged.Adapters[1].Ports[0].LoseManager()
	logged := fixture.Broadcom()
	logged.Files["dmesg.txt"] = "[ 100.0] nfs: server 192.0.2.1 not responding, still trying\n"
	for name, c := range map[string]struct {
		host  *fixture.Host
		sound bool
	}{
		"InfiniBand": {fixture.InfiniBand(), true}, "bond and VLAN": {fixture.BondedRoCE(), true}, "two adapters": {fixture.TwoAdapters(), true},
		"Intel": {fixture.Intel(), true}, "server": {fixture.Broadcom().AsServer(), true},
		"unplugged": {unplugged, false}, "no subnet manager": {unmanaged, false}, "a log beside it": {logged, false},
	} {
		t.Run(name, func(t *testing.T) {
			c.host.Name = "zanzibar"
			root := c.host.Write(t)
			plain := mustAnalyze(t, nil, root)
			if len(plain.Facts) != 1 || plain.Host != "zanzibar" || (plain.Verdict.Status == diagnosis.StatusOK) != c.sound {
				t.Errorf("got %+v for %d hosts", plain.Verdict, len(plain.Facts))
			}
			if packed := mustAnalyze(t, tarOfFolder(t, root), input.Stdin); !cmp.Equal(packed.Verdict, plain.Verdict) || !cmp.Equal(packed.Layers, plain.Layers) {
				t.Errorf("packed, it gives %+v", packed)
			}
			redacted := doctor.Judge(redact.New("").Hosts(plain.Facts...)...)
			if diff := cmp.Diff(bundletest.Judgement(plain), bundletest.Judgement(redacted)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestNoMemberReachesOutside(t *testing.T) {
	outside, temporary := t.TempDir(), t.TempDir()
	t.Setenv("TMPDIR", temporary)
	secret := filepath.Join(outside, "hostname")
	if err := os.WriteFile(secret, []byte("zanzibar"), 0o600); err != nil {
		t.Fatal(err)
	}
	climb := strings.Repeat("../", 20)
	for _, members := range [][]string{
		{"h/proc/sys/kernel/hostname->" + secret},
		{"h/proc/sys/kernel/hostname=>" + secret},
		{"h/proc/sys/kernel->" + climb + outside},
		{"h/proc/up->..", "h/proc/up/proc/far->" + climb, "h/proc/sys/kernel->../far" + outside},
		{"h/etc->" + outside, "h/etc/written=x"},
		{"h/proc/" + climb + outside + "/proc/written=x", outside + "/etc/written=x"},
	} {
		report := mustAnalyze(t, tarOf(append(members, "h/proc/modules=rpcrdma 1 0 - Live 0x0\n")...), input.Stdin)
		if len(report.Facts) == 0 || report.Facts[0].Name != "" {
			t.Errorf("%q gives the hosts %+v", members, report.Facts)
		}
		if left, _ := filepath.Glob(filepath.Dir(outside) + "/*/*"); len(left) != 1 {
			t.Errorf("%q leaves %q", members, left)
		}
	}
}

func TestSosArchiveIsOneHost(t *testing.T) {
	const top = "sosreport-n1-2026-01-01-abcdefg/"
	archive := tarOf(
		top+"proc/self->77",
		top+"proc/77/mountinfo=40 1 0:50 / /mnt/ib rw - nfs4 192.0.2.1:/export rw,vers=4.2,proto=rdma,port=20049,addr=192.0.2.1\n",
		top+"proc/sys/kernel/hostname=n1.example.org\n",
		top+"sos_commands/kernel/dmesg=[ 100.0] nfs: server 192.0.2.1 not responding, still trying\n",
		top+"sos_commands/kernel/dmesg_-T=[Thu Jan  1 00:00:00 2026] nfs: server 192.0.2.1 not responding, still trying\n",
		top+"sos_commands/logs/journalctl_--no-pager_--boot=Jan 01 00:00:00 n1 kernel: nfs: server 192.0.2.1 not responding, still trying\n",
		top+"var/log/messages=Mar  3 00:00:00 n1 kernel: ib0: multicast join failed for ff12:401b:ffff::1, status -22\n",
	)
	hosts := mustAnalyze(t, archive, input.Stdin).Facts
	if len(hosts) != 1 || len(hosts[0].Targets) != 1 || len(hosts[0].Log.Events) != 2 {
		t.Fatalf("got %+v", hosts)
	}
	if event := hosts[0].Log.Events[0]; event.Count != 1 || event.Samples[0].Name != "sos_commands/kernel/dmesg" {
		t.Errorf("got %+v", event)
	}
}

func TestFilesThatOnlyLookLikeATreeAreText(t *testing.T) {
	report := mustAnalyze(t, tarOf("case/etc/notes.txt=nfs: server s1 not responding, still trying\n"), input.Stdin)
	if len(report.Findings) == 0 || report.Findings[0].Evidence[0].Name != "stdin:case/etc/notes.txt" {
		t.Errorf("got %+v", report.Findings)
	}
}

func FuzzArchive(f *testing.F) {
	f.Add("proc/self->1", "proc/1/mountinfo=1 1 0:5 / /m rw - nfs s:/e rw,proto=rdma,addr=192.0.2.1", "sys/class/infiniband/a/ports/1/state=4: ACTIVE")
	f.Add("sosreport-a/sos_commands/infiniband/ibstat=CA 'a'\n\tPort 1:\n\t\tState: Down", "sosreport-a/proc/fs/nfsd/threads=8", "sosreport-a/etc=>sosreport-a/proc")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		temporary := t.TempDir()
		t.Setenv("TMPDIR", temporary)
		_, _ = analyzeInputs(t, tarOf(a, b, c), input.Stdin)
		if left, _ := os.ReadDir(temporary); len(left) > 0 {
			t.Errorf("left %v", left)
		}
	})
}
