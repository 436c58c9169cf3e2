package bundle

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func TestRawFilesKeepOnlyFieldsOnNFSAndRDMA(t *testing.T) {
	for name, c := range map[string]struct{ content, want string }{
		"etc/fstab": {
			"# the nfs password is hunter2\n#s:/old /old nfs rdma\n//nfs /smb cifs password=hunter2 0 0 # was nfs once\n" +
				"s:/x /mnt nfs4 rdma,password=hunter2 0 0 # hunter2\n",
			"s:/x /mnt nfs4 rdma,password=(left-out)\n",
		},
		"etc/nfs.conf": {
			"# hunter2\n[environment]\nkey=hunter2\n[nfsd] # hunter2\n; hunter2\n rdma = y # hunter2\n", "[nfsd]\nrdma=y\n",
		},
		"etc/nfsmount.conf": {
			"# hunter2\n[ Server \"s\" ]\n Proto=rdma # hunter2\npassword=hunter2\n",
			"[server \"s\"]\nproto=rdma\npassword=(left-out)\n",
		},
		"sys/kernel/sunrpc/xprt-switches/switch-0/xprt-0-rdma/xprt_info": {
			"last_used=1\ncur_cong=0\n\x00",
			"/sys/kernel/sunrpc/xprt-switches/switch-0/xprt-0-rdma/xprt_info:last_used=1\n" +
				"/sys/kernel/sunrpc/xprt-switches/switch-0/xprt-0-rdma/xprt_info:cur_cong=0\n",
		},
		"proc/modules": {
			"wonka 1 0 - Live 0xffff1 (O)\nrpcrdma 2 0 - Live 0xffff2 (OE)\n", "rpcrdma 2 0 - Live (OE)\n",
		},
		"proc/self/mountstats": {
			"device //s/x mounted on /smb with fstype cifs\n\thunter2\ndevice s:/x mounted on /m with fstype nfs4 v\n\tage: 1\n",
			"device s:/x mounted on /m with fstype nfs4 v\n\tage: 1\n",
		},
	} {
		got := ""
		ReadRaw(fstest.MapFS{name: {Data: []byte(c.content)}}, &facts.Host{}, func(f File) { got += string(f.Content) })
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestTheKernelLogIsKeptByWhoLogged(t *testing.T) {
	const kept = `4,1,10,-;nfs: server s not responding, still trying
6,2,11,-;mlx5_core 0000:af:00.1 ens1: Link down
6,3,12,-;bond7: (slave ens1): link status definitely down
4,4,13,-; rpc_wait_bit_killable+0x1e/0xa0 [sunrpc]
`
	const others = `5,5,14,-;Kernel command line: nfsroot=s:/x rdma: rd.iscsi.pw=hunter2
6,6,15,-;Command line: nfs hunter2
5,7,16,-;Unknown kernel command line parameters "nfs: hunter2", will be passed to user space.
5,8,17,-;audit: type=1400 audit(1.2:3): comm="mount.nfs" nfs: hunter2
5,9,18,-;CIFS: nfs: hunter2
14,10,19,-;nfs: a script says hunter2
 DEVICE=hunter2
`
	host := &facts.Host{Network: facts.Network{Interfaces: []facts.Interface{{Name: "bond7"}}}}
	if diff := cmp.Diff(kept, string(KernelLog(strings.NewReader(others+kept), host).Content)); diff != "" {
		t.Error(diff)
	}
}
