package parsers_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

func onlyHost(t *testing.T, text string) *facts.Host {
	t.Helper()
	hosts, err := parsers.Parse("input", text)
	if err != nil || len(hosts) != 1 {
		t.Fatalf("%q: got %d hosts and the error %v", text, len(hosts), err)
	}
	return hosts[0]
}

func TestErrnoInOtherLanguages(t *testing.T) {
	const start = "cat: /mnt/ib/big: "
	want := onlyHost(t, start+"Input/output error").Log.Events[0].Signature
	for _, text := range []string{"Eingabe-/Ausgabefehler", "Erreur d’entrée/sortie", "输入/输出错误"} {
		event := onlyHost(t, start+text).Log.Events[0]
		if event.Signature != want {
			t.Errorf("%s: got %s, want %s", text, event.Signature, want)
		}
	}
}

func TestBlankInAnExport(t *testing.T) {
	for _, text := range []string{
		"mount.nfs: mounting nas:/a b c failed, reason given by server: No such file or directory",
		"mount.nfs: access denied by server while mounting nas:/a b c",
	} {
		if got := onlyHost(t, text).Log.Events[0].Fields["export"]; got != "nas:/a b c" {
			t.Errorf("%q: got the export %q", text, got)
		}
	}
}

func TestMountsThatAreListed(t *testing.T) {
	const stats = "device nas:/a mounted on /a with fstype nfs statvers=1.1\n\topts:\trw,vers=3,proto=rdma,mountaddr="
	for text, want := range map[string][]string{
		"nas:/a b on /a c type nfs4 (rw,vers=4.2,proto=rdma)": {"/a b|/a c"},
		"17 21 0:4 / /proc rw,nosuid,nodev,noexec,relatime shared:12 - proc proc rw\n" +
			"90 21 0:42 / /a rw shared:44 - nfs4 nas:/a rw,vers=4.2,proto=tcp": {"/a|/a"},
		"proc on /proc type proc (rw,nosuid,nodev,noexec,relatime,hidepid=2)\n" +
			"nas:/a on /a type nfs4 (rw,vers=4.2,proto=rdma)": {"/a|/a"},
		stats + "192.0.2.1\n\n" + stats + "192.0.2.2\n": {"/a|/a", "/a|/a"},
		stats + "192.0.2.1\n\n" + stats + "192.0.2.1\n": {"/a|/a"},
	} {
		var got []string
		for _, m := range onlyHost(t, text).Mounts {
			got = append(got, m.Export+"|"+m.MountPoint)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func TestBlankInATypedMount(t *testing.T) {
	for _, paths := range []string{`"nas:/a b" "/mnt/c d"`, `nas:'/a b' '/mnt/c d'`, `nas:/a\ b /mnt/c\ d`} {
		got := onlyHost(t, "# mount -o rdma "+paths+"\n").Client.Requests
		if len(got) != 1 || got[0].Export != "/a b" || got[0].MountPoint != "/mnt/c d" {
			t.Errorf("%s: got %+v", paths, got)
		}
	}
}
