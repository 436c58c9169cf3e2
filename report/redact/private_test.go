package redact

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle/bundletest"
)

func encoded(t *testing.T, hosts ...*facts.Host) string {
	t.Helper()
	text, err := json.Marshal(hosts)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestASitesOwnSoftwareIsHidden(t *testing.T) {
	const kernel = "5.15.0-91-wonka7"
	host := New("").Hosts(&facts.Host{
		System: facts.System{
			Kernel: kernel, Distribution: "Wonka Linux 9.3", OFED: "MLNX_OFED_LINUX-5.8-1.0.1.1.wonka",
			KernelSource: facts.Source{Text: "Linux version " + kernel + " (ci@wonka.example)"},
		},
		Modules: &facts.Modules{ByName: map[string]facts.Module{
			"wonka_fs": {Description: "Wonka's file system", Version: "2.0-wonka"},
			"ib_core":  {UsedBy: []string{"rpcrdma", "wonka_fs"}, File: "/home/oompa/ib_core.ko"},
		}},
		PCI:    []facts.PCIDevice{{Driver: new("wonka_nic")}},
		Mounts: []facts.Mount{{Options: map[string]string{"x-wonka": ""}}},
	})[0]
	bundletest.WantNone(t, encoded(t, host), "wonka", "Wonka", "oompa")
	system := host.System
	if !strings.HasPrefix(system.Kernel, "5.15.0-91-") || !strings.Contains(system.KernelSource.Text, system.Kernel) {
		t.Errorf("got %+v", system)
	}
	if users := host.Modules.ByName["ib_core"].UsedBy; len(users) != 2 || users[0] != "rpcrdma" {
		t.Errorf("got %q", users)
	}
}

func TestPublicReleasesStay(t *testing.T) {
	for _, name := range []string{
		"5.14.0-362.24.1.el9_3.x86_64", "6.1.0-18-amd64", "5.15.0-1053-azure", "6.12.43+deb13-cloud-arm64", "6.13.0-rc2",
		"5.14.21-150500.55.65-default", "5.15.0-200.el8uek.aarch64", "Ubuntu 22.04.4 LTS", "MLNX_OFED_LINUX-5.8-1.0.1.1",
	} {
		system := facts.System{Kernel: name}
		if !strings.ContainsAny(name, " M") { // a kernel's name is quoted too
			system.KernelSource.Text = "Linux version " + name
		}
		if got := New("").Hosts(&facts.Host{System: system})[0].System; !reflect.DeepEqual(got, system) {
			t.Errorf("%+v became %+v", system, got)
		}
	}
}

func TestDigitsInRelativePathsAreHidden(t *testing.T) {
	for _, line := range []string{
		"md5sum: loompas/555-77-9811/a.img: Input/output error",
		"cat: 2024/9811: Input/output error",
		"cat: 9811.dat: Stale file handle",
		"dd: error reading 'data/9811': Input/output error",
		"cp: cannot open 'case 898110.pdf': Permission denied",
		"# sha256sum data/9811/file ./9811 loompas/98",
		"# cat 555-77-9811 19000101_9811",
	} {
		bundletest.WantNone(t, New("").Text(line), "98", "loompas")
	}
	for _, line := range []string{
		"mount.nfs: mount(2): Permission denied", "dd: write error: Input/output error", "speed 100000Mb/s, 1024/4096",
	} {
		if got := New("").Text(line); got != line {
			t.Errorf("%s\nbecame\n%s", line, got)
		}
	}
}

func TestArgumentsOfPlainWordsAreHidden(t *testing.T) {
	r := New("")
	r.LearnArguments([]string{"data/server.log", "--save=kernel.txt", "storage"})
	got := r.Text("cannot read data/server.log, kernel.txt or storage: no such file or directory")
	bundletest.WantNone(t, got, "data", "server", "kernel", "storage")
	if !strings.HasSuffix(got, ": no such file or directory") {
		t.Errorf("got %q", got)
	}
}

func TestDropSecrets(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"/etc/fstab", "s:/x /mnt nfs rdma 0 0 # root is hunter2", "s:/x /mnt nfs rdma 0 0"},
		{"paste", "s:/x /mnt nfs4 rdma 0 0#hunter2", "s:/x /mnt nfs4 rdma 0 0"},
		{"paste", "s:/x /mnt nfs password=hunter2,rdma", "s:/x /mnt nfs password=(left-out),rdma"},
		{"paste", "h:~ # mount -o rdma s:/x /mnt # hunter2", "h:~ # mount -o rdma s:/x /mnt"},
		{"paste", "$ API_TOKEN='hunter 2' rping -c", "$ API_TOKEN=(left-out) rping -c"},
		{"/etc/nfs.conf", "rdma=y;hunter2", "rdma=y"},
		{"/etc/rc.local", "echo rdma 20049 >portlist # hunter2", "echo rdma 20049 >portlist"},
		{"dmesg", "Linux version 6.1 #1 SMP; rkey=0x12 bypass=1", "Linux version 6.1 #1 SMP; rkey=0x12 bypass=1"},
	} {
		source := facts.Source{Name: c.name, Text: c.text}
		options := map[string]string{"password": "hunter2", "port": "20049"}
		host := &facts.Host{
			Client: facts.Client{Requests: []facts.MountRequest{{Source: source, Options: options}}},
			Server: &facts.Server{Config: map[string]facts.Setting{"rdma": {Source: source}}},
		}
		DropSecrets(host)
		bundletest.WantNone(t, encoded(t, host), "hunter")
		if got := host.Client.Requests[0]; got.Source.Text != c.want || got.Options["port"] != "20049" {
			t.Errorf("got %+v, want %q", got, c.want)
		}
	}
}

func TestSwitchesProgramsAndFirewallsAreHidden(t *testing.T) {
	hop := func(name, line string) facts.Hop {
		return facts.Hop{Name: name, Source: facts.Source{Text: line}, In: &facts.HopPort{Name: "to-oompa7"}}
	}
	hosts := New("").Hosts(&facts.Host{
		Walks: []facts.Walk{{Out: facts.Way{Hops: []facts.Hop{
			hop("storage mlx5_0", `From ca {0x0002c90300a1b2c0} lid 4-4 "storage mlx5_0"`),
			hop("backup switch 4711", `[3] -> switch port [7] lid 3-3 "backup switch 4711 "`),
			hop("MF0;archive:MQM8700/U1", `[1] -> switch port [7] lid 2-2 "MF0;archive:MQM8700/U1"`),
			hop("spare rack 4712", "spare rack 4712, port to-oompa7"),
		}}}},
		Processes: &facts.Processes{Busy: []facts.BusyProcess{
			{Process: facts.Process{Program: "wonka_sim", User: "backup", JobKind: "job", Job: "4713"}},
			{Process: facts.Process{User: "4714", JobKind: "pod", Job: "storage/archive"}},
		}},
		Targets: []facts.Target{{Path: &facts.Path{Firewall: []facts.FirewallTest{{
			Closed: []facts.FirewallChain{{Table: "wonka", Name: "oompa_in"}},
			Rules:  []facts.Source{{Text: "table inet wonka, chain oompa_in: ip saddr 10.20.30.0/24 @loompas drop"}},
		}}}}},
	})
	bundletest.WantNone(t, encoded(t, hosts...),
		"storage", "backup", "archive", "spare", "4711", "4712", "4713", "4714", "wonka", "oompa", "10.20.30", "a1b2c0")
	if h := hosts[0].Walks[0].Out.Hops[0]; !strings.Contains(h.Source.Text, `"`+h.Name+`"`) {
		t.Errorf("%q does not name %q", h.Source.Text, h.Name)
	}
}
