package mounts

import (
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

func TestARemountChangesOnlyWhatIsWrong(t *testing.T) {
	const (
		tcp  = "rw,vers=4.2,proto=tcp,clientaddr=198.51.100.9,addr=198.51.100.4"
		rdma = "-o vers=4.2,proto=rdma,port=20049"
	)
	for name, test := range map[string]struct{ text, want string }{
		"flags": {
			mounted("/mnt/a", tcp+",nosuid,nodev,noexec,noac,nconnect=8"), rdma + ",nconnect=8,noac,nodev,noexec,nosuid nas:/srv",
		},
		"TLS ends":        {mounted("/mnt/a", tcp+",xprtsec=mtls"), "encryption"},
		"TLS is left out": {mounted("/mnt/a", tcp+",xprtsec=mtls"), rdma + " nas:/srv"},
		"a context":       {mounted("/mnt/a", tcp+`,context="u:r:t:s0:c1,c2"`), `,context="u:r:t:s0:c1,c2"' nas:/srv`},
		"one small size":  {mounted("/mnt/a", overRDMA, "rsize=1048576", "rsize=1024"), rdma + ",hard,sec=sys,timeo=600,wsize=1048576 "},
		"fstab's own": {
			mounted("/mnt/a", tcp+",hard") + "nas:/srv /mnt/a nfs rdma,port=20050,soft,_netdev 0 0\n", "port=20050,_netdev,hard nas:/srv",
		},
		"the server's other name": {
			mounted("/home", tcp) + mounted("/mnt/a", tcp) + "nas-ib:/srv /mnt/a nfs rdma 0 0\n", rdma + " nas-ib:/srv /mnt/a",
		},
		"mountstats hides flags": {
			"device nas:/srv mounted on /mnt/a with fstype nfs4 statvers=1.1\n\topts:\t" + tcp + "\n", "findmnt /mnt/a",
		},
	} {
		hosts, err := parsers.Parse("paste", test.text)
		if err != nil {
			t.Fatal(err)
		}
		fix := strings.Join(diagnosis.Judge(Checks(), hosts...).Findings[0].Fix, "\n")
		if !strings.Contains(fix, test.want) {
			t.Errorf("%s: no %q in\n%s", name, test.want, fix)
		}
	}
}
