package doctor

import (
	"compress/gzip"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
)

// recordedHosts returns the facts of a run in the lab. "make lab-iwarp lab-ganesha TESTFLAGS=-record" renews them.
func recordedHosts(t *testing.T, name string) []*facts.Host {
	t.Helper()
	file, err := os.Open("testdata/recordings/" + name + ".json.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	b, err := bundle.Decode(text)
	if err != nil {
		t.Fatal(err)
	}
	return b.Hosts
}

func TestIWARPAndGaneshaAsRecorded(t *testing.T) {
	const ofRoCE, ofNFSD = `4791|\bPFC\b|\bGIDs?\b`, `portlist|nfs\.conf|exportfs|nfs-server`
	for name, c := range map[string]struct {
		maker             facts.Maker
		code, says, never string
	}{
		"iwarp":                  {facts.LinuxNFSD, "", "", ofRoCE},
		"iwarp-no-listener":      {facts.LinuxNFSD, "rpc.no-listener", "portlist", ofRoCE + "|any other"},
		"iwarp-firewall-drops":   {facts.LinuxNFSD, "traffic.no-answer", "TCP port 20049", ofRoCE},
		"iwarp-firewall-rejects": {facts.LinuxNFSD, "traffic.filtered", "TCP port 20049", ofRoCE},
		"ganesha":                {facts.Ganesha, "", "", ofNFSD},
		"ganesha-unmounted":      {facts.Ganesha, "", "", ofNFSD},
		"ganesha-version":        {facts.Ganesha, "nfs.version-unsupported", "NFS_RDMA_Protocol_Versions", ofNFSD},
		"ganesha-no-listener":    {facts.Ganesha, "rpc.no-listener", "restart nfs-ganesha", ofNFSD},
	} {
		hosts := recordedHosts(t, name)
		report := Judge(hosts...)
		maker := hosts[0].Targets[0].Probe.Maker
		if v := report.Verdict; string(v.Code) != c.code || (v.Status.ExitCode() == 0) != (c.code == "") || maker != c.maker {
			t.Errorf("%s: the maker is %q, and the verdict %+v", name, maker, v)
		}
		var advice string
		for _, f := range report.Findings {
			advice += f.Title + "\n" + f.Explanation + "\n" + strings.Join(f.Fix, "\n") + "\n"
		}
		if !strings.Contains(advice, c.says) || regexp.MustCompile(c.never).MatchString(advice) {
			t.Errorf("%s: want %q and never %q in\n%s", name, c.says, c.never, advice)
		}
	}
}
