package mounts

import (
	"fmt"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

const (
	overRDMA = "rw,vers=4.2,rsize=1048576,wsize=1048576,namlen=255,hard,proto=rdma,port=20049,timeo=600,sec=sys,addr=198.51.100.4"
	plainTCP = "rw,vers=4.2,rsize=1048576,wsize=1048576,namlen=255,hard,proto=tcp,timeo=600,sec=sys,addr=198.51.100.4"
)

func mounted(point, options string, changes ...string) string {
	return fmt.Sprintf("nas:/srv on %s type nfs4 (%s)\n", point, strings.NewReplacer(changes...).Replace(options))
}

// stats writes an entry of mountstats. The keys of fields are places in the xprt line, from 1.
func stats(version string, age int, fields map[int]int, readErrors int) string {
	xprt := ""
	for place := 1; place <= 27; place++ {
		value, set := fields[place]
		if !set {
			value = map[int]int{3: 1, 6: 500, 7: 500, 24: 60}[place]
		}
		xprt += fmt.Sprint(" ", value)
	}
	return fmt.Sprintf("device nas:/srv mounted on /mnt/a with fstype nfs4 statvers=1.1\n\topts:\t%s\n\tage:\t%d\n"+
		"\tevents:%s\n\tbytes:\t1 2 3 4 5 6 7 8\n\tRPC iostats version: 1.1  p/v: 100003/4 (nfs)\n\txprt:\trdma%s\n"+
		"\tper-op statistics\n\t        READ: 400 400 0 9 9 1 2 3 %d\n\n",
		strings.Replace(overRDMA, "4.2", version, 1), age, strings.Repeat(" 0", 27), xprt, readErrors)
}

// wantVerdict takes "STATUS CODE; words that the first finding says".
func wantVerdict(t *testing.T, name, want string, hosts ...*facts.Host) {
	t.Helper()
	r := diagnosis.Judge(Checks(), hosts...)
	verdict, words, _ := strings.Cut(want, "; ")
	got, said := strings.TrimSpace(fmt.Sprint(r.Verdict.Status, " ", r.Verdict.Code)), ""
	if len(r.Findings) > 0 {
		said = fmt.Sprint(r.Findings[0].Title, r.Findings[0].Fix)
	}
	if got != verdict || !strings.Contains(said, words) || words == "" && said != "" {
		t.Errorf("%s: got %s; %s\nwant %s", name, got, said, want)
	}
}

func TestPastedMounts(t *testing.T) {
	const (
		connects, badXIDs, failedMarshals, badReplies, recycled = 3, 8, 19, 20, 22

		day   = 24 * 60 * 60
		typed = "$ mount -o proto=rdma,port=20049 nas:/srv /mnt/a\n$ mount\n"
	)
	for name, test := range map[string]struct{ want, text string }{
		"healthy":           {"ok", mounted("/mnt/a", overRDMA) + stats("4.2", day, nil, 0)},
		"TCP":               {"warning nfs.tcp-mount; mount -t nfs -o vers=4.2,proto=rdma,port=20049,hard,rsize=1048576,sec=sys,timeo=600,wsize=1048576 nas:/srv /mnt/a", mounted("/mnt/a", plainTCP)},
		"TCP beside RDMA":   {"ok; run over TCP", mounted("/home", plainTCP, "4.2", "3") + mounted("/mnt/a", overRDMA)},
		"TCP by choice":     {"ok; run over TCP", "$ mount -o proto=tcp nas:/srv /mnt/a\n$ mount\n" + mounted("/mnt/a", plainTCP)},
		"not as fstab has":  {"fault nfs.tcp-mount; should use RDMA", mounted("/mnt/a", plainTCP) + "nas:/srv /mnt/a nfs rdma,port=20049 0 0\n"},
		"a shared socket":   {"fault nfs.shares-tcp; umount /home", typed + mounted("/home", plainTCP) + mounted("/mnt/a", plainTCP)},
		"NFSv3 shares none": {"fault nfs.tcp-mount; should use RDMA", typed + mounted("/home", plainTCP, "4.2", "3") + mounted("/mnt/a", plainTCP, "4.2", "3")},
		"TCP over RDMA":     {"ok; asked for TCP", "$ mount -o proto=tcp nas:/srv /mnt/a\n$ mount\n" + mounted("/mnt/a", overRDMA)},
		"a tiny rsize":      {"warning nfs.small-rsize; 1,024 bytes", mounted("/mnt/a", overRDMA, "rsize=1048576", "rsize=1024")},
		"an old client":     {"ok", mounted("/mnt/a", overRDMA, "1048576", "32768")},
		"TLS":               {"fault nfs.tls-over-rdma; not encrypted", mounted("/mnt/a", overRDMA+",xprtsec=tls")},
		"soft":              {"ok; is soft", mounted("/mnt/a", overRDMA, "hard", "soft")},
		"soft and hasty":    {"warning nfs.soft-mount; timeo=10", mounted("/mnt/a", overRDMA, "hard", "soft", "timeo=600", "timeo=10")},
		"krb5p":             {"ok; through the CPU", mounted("/mnt/a", overRDMA, "sec=sys", "sec=krb5p")},
		"nconnect":          {"warning nfs.nconnect-ignored; has 1 connection", "$ mount -o rdma,nconnect=4 nas:/srv /mnt/a\n$ cat /proc/self/mountstats\n" + stats("4.2", 9, nil, 0)},
		"the port of TCP":   {"warning rpc.server-other-port; 2049", "$ mount -o rdma,port=2049 nas:/srv /mnt/a\n"},

		"idle closes of NFSv3":        {"ok", stats("3", day, map[int]int{connects: 200}, 0)},
		"NFSv4 is never idle":         {"warning rpc.reconnects; 200 times", strings.Replace(stats("4.2", day, map[int]int{connects: 200}, 0), "400 400", "400 460", 1)},
		"connects that cost no call":  {"ok; 1,000 times", stats("3", day, map[int]int{connects: 1000}, 0)},
		"a connect every few seconds": {"warning rpc.reconnects; 9,000 times", stats("3", day, map[int]int{connects: 9000}, 0)},
		"a storm":                     {"fault rpc.reconnects; 7 times in 30 s", stats("3", 100, nil, 0) + stats("3", 130, map[int]int{connects: 8}, 0)},
		"woken between readings":      {"ok", stats("3", 100, nil, 0) + stats("3", 130, map[int]int{connects: 2}, 0)},
		"old bad replies":             {"warning rpc.protocol-error; since it was mounted", stats("4.2", day, map[int]int{badReplies: 2}, 0)},
		"new bad replies":             {"fault rpc.protocol-error; 2 bad replies", stats("4.2", 10, nil, 0) + stats("4.2", 20, map[int]int{badReplies: 2}, 0)},
		"a few of everything":         {"ok", stats("4.2", day, map[int]int{badXIDs: 30, failedMarshals: 12, recycled: 5}, 1)},
		"waits for regions":           {"ok", stats("4.2", day, map[int]int{failedMarshals: 5000, 6: 3_000_000, 7: 3_000_000}, 0)},
		"unprepared calls":            {"warning rpc.marshal-failures; 5,000", stats("4.2", day, map[int]int{failedMarshals: 5000}, 0)},
		"recovered regions":           {"warning rpc.region-recovery; 5,000", stats("4.2", day, map[int]int{recycled: 5000}, 0)},
		"stray replies":               {"warning rpc.stray-replies; 500", stats("4.2", 10, nil, 0) + stats("4.2", 20, map[int]int{badXIDs: 500}, 0)},
		"failing reads":               {"warning nfs.io-error; 40 of the 400 READ", stats("4.2", day, nil, 40)},
	} {
		hosts, err := parsers.Parse("paste", test.text)
		if err != nil {
			t.Fatal(err)
		}
		wantVerdict(t, name, test.want, hosts...)
	}
}

func TestAMountThatCannotConnect(t *testing.T) {
	connecting := &facts.TransportState{Flags: []string{"CONNECTING", "BOUND"}}
	m := facts.Mount{MountPoint: "/mnt/a", Protocol: "rdma", Transports: []facts.Transport{{State: connecting, EarlierState: connecting}}}
	wantVerdict(t, "twice", "warning rpc.calls-waiting; lost its connection", &facts.Host{Mounts: []facts.Mount{m}})
	m.Transports[0].EarlierState = &facts.TransportState{Flags: []string{"BOUND"}}
	wantVerdict(t, "once", "ok", &facts.Host{Mounts: []facts.Mount{m}})
}

func TestACountSinceMountingOutlastsTheCure(t *testing.T) {
	hosts, err := parsers.Parse("paste", stats("4.2", 600, map[int]int{3: 329}, 0))
	if err != nil {
		t.Fatal(err)
	}
	hosts[0].Run = &facts.Run{Passive: true}
	wantVerdict(t, "live", "ok; 329 times", hosts...)
}

func TestNotesDoNotCrowdOutAFault(t *testing.T) {
	var text strings.Builder
	for i := range mostFindings + 1 {
		text.WriteString(mounted(fmt.Sprint("/home/", i), plainTCP, "4.2", "3"))
	}
	text.WriteString(mounted("/mnt/a", plainTCP) + "nas:/srv /mnt/a nfs rdma 0 0\n")
	hosts, err := parsers.Parse("paste", text.String())
	if err != nil {
		t.Fatal(err)
	}
	wantVerdict(t, "the last of many", "fault nfs.tcp-mount; /mnt/a", hosts...)
}

func TestTheSuggestedCommandIsSafeAndKeepsWhatMatters(t *testing.T) {
	hosts, err := parsers.Parse("paste", `[2001:db8::4]:/srv /mnt/it's\040$HOME nfs4 ro,vers=4.1,proto=tcp6,sec=krb5,addr=2001:db8::4 0 0`)
	if err != nil {
		t.Fatal(err)
	}
	const at = `'/mnt/it'\''s $HOME'`
	want := "umount " + at + " && mount -t nfs -o vers=4.1,proto=rdma6,port=20049,ro,sec=krb5 '[2001:db8::4]:/srv' " + at
	steps := diagnosis.Judge(Checks(), hosts...).Findings[0].Steps
	if got := steps[len(steps)-1].Command; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
