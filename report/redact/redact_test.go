package redact

import (
	"encoding/json"
	"math/bits"
	"math/rand/v2"
	"net/netip"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle/bundletest"
)

// plant puts a secret into every string, map key and address that a value of this type can hold.
func plant(t *testing.T, v reflect.Value, tag kind) {
	secret := netip.MustParseAddr("10.77.88.5")
	switch v.Interface().(type) {
	case *facts.Host: // an incident's sample, which would nest without end
		v.Set(reflect.ValueOf(&facts.Host{Name: "zanzibar"}))
		return
	case netip.Addr:
		v.Set(reflect.ValueOf(secret))
		return
	case netip.Prefix:
		v.Set(reflect.ValueOf(netip.PrefixFrom(secret, 24)))
		return
	case netip.AddrPort:
		v.Set(reflect.ValueOf(netip.AddrPortFrom(secret, 20049)))
		return
	}
	switch v.Kind() {
	case reflect.String:
		if tag != public {
			v.SetString("zanzibar.corp.example:/srv/zanzibar 10.77.88.5")
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		plant(t, v.Elem(), tag)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		plant(t, v.Index(0), tag)
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		plant(t, key, tag.of("keys"))
		plant(t, value, "")
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for f, value := range v.Fields() {
			tag := f.Tag.Get("redact")
			syntax := `^(place|file|release|owner|code|quote|public)?$`
			if f.Type.Kind() == reflect.Map {
				syntax = `^((keys|\[\w+\])=(place|file|release|public),?)*$`
			}
			if !regexp.MustCompile(syntax).MatchString(tag) {
				t.Errorf("%s.%s has the unknown tag %q", v.Type(), f.Name, tag)
			}
			if f.IsExported() {
				plant(t, value, kind(tag))
			}
		}
	}
}

func TestNoFieldKeepsASecret(t *testing.T) {
	host := &facts.Host{}
	plant(t, reflect.ValueOf(host).Elem(), "")
	encoded, err := json.Marshal(New("").Hosts(host))
	if err != nil {
		t.Fatal(err)
	}
	bundletest.WantNone(t, string(encoded), "zanzibar", "corp", "10.77.88")
	if !strings.Contains(host.Name, "zanzibar") {
		t.Error("the original was changed")
	}
}

func TestWhatCannotBeLookedIntoIsLeftOut(t *testing.T) {
	type novel struct {
		Bytes  []byte
		Array  [2]byte
		Any    any
		Number int
	}
	var got novel
	c := copier{text: New("").rewrite, copied: map[original]reflect.Value{}}
	c.copy(reflect.ValueOf(&got).Elem(), reflect.ValueOf(novel{[]byte("x"), [2]byte{1, 2}, "x", 7}), "")
	if !reflect.DeepEqual(got, novel{Number: 7}) {
		t.Errorf("got %+v", got)
	}
}

func commonPrefix(a, b netip.Addr) int {
	for i, x := range a.AsSlice() {
		if differ := x ^ b.AsSlice()[i]; differ != 0 {
			return 8*i + bits.LeadingZeros8(differ)
		}
	}
	return a.BitLen()
}

func TestAddressesKeepTheirSubnetsAndTheirKind(t *testing.T) {
	r, random := New("a phrase"), rand.New(rand.NewPCG(1, 2))
	near := func(a netip.Addr) netip.Addr {
		raw := a.AsSlice()
		for i := random.IntN(len(raw)); i < len(raw); i++ {
			raw[i] ^= byte(random.Uint() >> (56 + random.IntN(8)))
		}
		a, _ = netip.AddrFromSlice(raw)
		return a
	}
	class := func(a netip.Addr) [4]bool {
		return [4]bool{a.IsPrivate(), a.IsLinkLocalUnicast(), a.IsLoopback(), a.IsMulticast()}
	}
	for _, start := range []string{"10.1.2.3", "172.16.0.1", "192.168.1.1", "192.0.2.1", "169.254.3.4", "2001:db8::1", "fd00:1::5", "fe80::5054:ff:fe00:1"} {
		a := netip.MustParseAddr(start)
		if r.address(a) == a {
			t.Errorf("%v stands in for itself", a)
		}
		for range 500 {
			b := near(a)
			if x, y := r.address(a), r.address(b); commonPrefix(x, y) != commonPrefix(a, b) || class(y) != class(b) {
				t.Fatalf("%v and %v became %v and %v", a, b, x, y)
			}
		}
	}
}

func TestTextHides(t *testing.T) {
	r := New("")
	r.Learn(&facts.Host{Name: "Backup.Wonka.example", Mounts: []facts.Mount{{Server: "rdma", MountPoint: "/var/log/shared data"}}})
	for line, secrets := range map[string][]string{
		"Dec 25 08:00:01 backup kernel: nfs: server rdma not responding":                 {"backup", "rdma"},
		"nfs: server filer7.wonka.example not responding":                                {"filer7", "wonka"},
		"[alice@gpu-node-17 oompa]$ mount storage_müller:/data /mnt/ib":                  {"alice", "node-17", "oompa", "müller", "/data", "/mnt"},
		"rpcrdma: connection to 10.20.30.40:20049 on mlx5_0":                             {"10.20.30"},
		"addr=10.20.30.40.78.81,clientaddr=::ffff:10.20.30.41":                           {"10.20.30"},
		"connection to 2001:db8:5::1:20049 closed: [2001:db8:5::2]:1":                    {"db8:5"},
		"peer 2001:0db8:0005:0000:0000:0000:0000:0001:20049":                             {"db8:0005", "db8:5"},
		"inet6 fe80::a288:c2ff:fe12:3456/64 scope link":                                  {"a288", "3456"},
		"enxa088c2123456: link/ether A0:88:C2:12:34:56":                                  {"a088c2", "88:c2:12"},
		"Port GUID: 0xa088c20300123456, node a088:c203:0012:3457":                        {"a088", "c203"},
		"guid 0x2c90300a1b2c3 and 0002c90300a1b2c3":                                      {"c90300a1"},
		"GID: 00:00:00:00:00:00:00:00:00:00:255:255:10:20:30:40":                         {"10:20:30"},
		"GID 00:00:00:00:00:00:00:00:00:00:ff:ff:0a:14:1e:28":                            {"0a:14:1e"},
		"link/infiniband 00:00:10:49:fe:80:00:00:00:00:00:00:a0:88:c2:03:00:12:34:56":    {"c2:03:00:12"},
		`/var/log/shared\040data/report type nfs4 fsid=8d3f0a9c11e24b7d9a0c5e6f7a8b9c0d`: {"shared", "data", "report", "8d3f0a9c"},
		"/export 10.20.30.0/255.255.255.0(rw) @wonka(ro)":                                {"export", "10.20.30", "wonka"},
	} {
		bundletest.WantNone(t, r.Text(line), secrets...)
	}
}

func TestTextKeeps(t *testing.T) {
	r := New("")
	r.Learn(&facts.Host{Devices: []facts.Device{{Firmware: "226.0.145.1"}, {Firmware: "20.31.10.14"}}})
	for _, line := range []string{
		"Dec 25 08:00:01 kernel: mlx5_core 0000:af:00.1 ens1f1np1: Link down",
		"/sys/class/infiniband/rocep23s0f0/ports/1/rate: 100 Gb/sec (4X EDR)",
		"2026-12-25T08:00:01.123+01:00 [ 12.345678] status 12, vendor error 0x81",
		"rw,relatime,vers=4.2,rsize=1048576,namlen=255,hard,proto=rdma,port=20049",
		"firmware 20.31.10.14, IB/RoCE v1, 127.0.0.1, ::1, 0.0.0.0/0, ::/0, 255.255.255.0",
		"0000:0000:0000:0000 00:00:00:00:00:00 ff:ff:ff:ff:ff:ff 1234567890123456 bytes 0x0000000000010083 ff12:401b:ffff::1",
	} {
		if got := r.Text(line); got != line {
			t.Errorf("%s\nbecame\n%s", line, got)
		}
	}
}

func TestEverySpellingOfAThingAgrees(t *testing.T) {
	r := New("")
	host := r.Hosts(&facts.Host{
		Name: "node1.wonka.example",
		Mounts: []facts.Mount{{
			Server: "NODE1", Export: "/vol/a", MountPoint: "/vol/a/b", Address: netip.MustParseAddr("10.20.30.40"),
			Source: facts.Source{Text: "NODE1:/vol/a /vol/a/b nfs addr=10.20.30.40"},
		}},
		Targets: []facts.Target{{Name: "node1:/vol/a"}, {Name: "[fd00::1]:/vol/a"}},
		Server:  &facts.Server{Exports: []facts.Export{{Clients: "10.20.0.0/16"}, {Clients: "*.wonka.example"}, {Clients: "*"}}},
	})[0]
	m, exports := host.Mounts[0], host.Server.Exports
	_, domain, _ := strings.Cut(host.Name, ".")
	guid := strings.TrimPrefix(r.Text("0xa088c20300123456"), "0x")
	digits := func(s string) string { return strings.ReplaceAll(r.Text(s), ":", "") }
	for _, pair := range [][2]string{
		{m.Source.Text, m.Server + ":" + m.Export + " " + m.MountPoint + " nfs addr=" + m.Address.String()},
		{host.Name, m.Server + "." + domain},
		{host.Targets[0].Name, m.Server + ":" + m.Export},
		{host.Targets[1].Name, "[" + r.Text("fd00::1") + "]:" + m.Export},
		{m.MountPoint[:len(m.Export)], m.Export},
		{exports[0].Clients, netip.PrefixFrom(m.Address, 16).Masked().String()},
		{exports[1].Clients + " " + exports[2].Clients, "*." + domain + " *"},
		{netip.MustParseAddr(r.Text("0000:0000:0000:0000:0000:ffff:0a14:1e28")).Unmap().String(), m.Address.String()},
		{digits("a088:c203:0012:3456"), guid},
		{digits("fe80:0000:0000:0000:a088:c203:0012:3456"), "fe80000000000000" + guid},
		{digits("00:00:10:49:fe:80:00:00:00:00:00:00:a0:88:c2:03:00:12:34:56"), "00001049fe80000000000000" + guid},
	} {
		if pair[0] != pair[1] {
			t.Errorf("got %q, want %q", pair[0], pair[1])
		}
	}
}

func TestOnlyTheSamePhraseAgrees(t *testing.T) {
	view := func(phrase string) string { r := New(phrase); return r.KeyID() + r.Text(" /srv/x 10.20.30.40") }
	if one := view("one"); one != view("one") || one == view("two") {
		t.Error("the stand-ins do not follow the phrase")
	}
	if first, second := view(""), view(""); first == second {
		t.Error("two runs without a phrase agree")
	}
}

func FuzzText(f *testing.F) {
	f.Add("nfs: server ", " not responding")
	f.Add("fe80::1/64 0x", ":/a/b 00:11:22:33:44:55")
	f.Add("/proc/", "::ffff:1.2.3.4/")
	apart := regexp.MustCompile(`zanzibar|10\.77\.88\.5`)
	f.Fuzz(func(t *testing.T, before, after string) {
		line := before + " zanzibar 10.77.88.5 " + after
		r := New("")
		got := r.Text(line) + r.place(line)
		if apart.MatchString(got) && !apart.MatchString(before+after) {
			t.Errorf("%q became %q", line, got)
		}
	})
}
