package doctor

import (
	"strings"
	"testing"
)

func TestPastedTextGetsTheStepsOfItsServersMaker(t *testing.T) {
	const (
		mountstats = "device filer:/vol mounted on /mnt/a with fstype nfs4 statvers=1.1\n" +
			"\topts:\trw,vers=4.1,rsize=262144,wsize=262144,hard,proto=rdma,port=20049\n\timpl_id:\t"
		denied = "\n# mount -o rdma filer:/other /mnt/b\nmount.nfs: access denied by server while mounting filer:/other\n"
	)
	for _, c := range []struct{ text, says, never string }{
		{mountstats + "name='NetApp Release 9.14.1',domain='netapp.com',date='1700000000,0'", "export-policy", "exportfs"},
		{mountstats + "name='Linux 6.14.0 #1 SMP x86_64',domain='kernel.org',date='0,0'", "exportfs -v", "any other"},
		{mountstats + "name='FreeBSD 14.1',domain='freebsd.org',date='0,0'", "/other", "exportfs"},
		{mountstats + "name='',domain='',date='0,0'", "any other", "export-policy"},
		{mountstats + "name='Linux 6.14.0 #1", "exportfs -v", "export-policy"},
		{"ganesha.nfsd-812[svc_4] rpc :TIRPC :EVENT :xdr_rdma_add_outbufs_data() buffer_total 1048576", "EXPORT block", "exportfs"},
	} {
		denial := onlyFinding(t, c.text, "nfs.export-denied", hostOfText(t, "paste", c.text+denied))
		if fix := strings.Join(denial.Fix, "\n"); !strings.Contains(fix, c.says) || strings.Contains(fix, c.never) {
			t.Errorf("%s\nwant %q and never %q in\n%s", c.text, c.says, c.never, fix)
		}
	}
}
