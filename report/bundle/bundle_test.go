package bundle

import (
	"archive/tar"
	"bytes"
	"errors"
	"io"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func sample(t testing.TB) (Bundle, []byte) {
	host := &facts.Host{Name: "n1", Mounts: []facts.Mount{{MountPoint: "/a"}, {MountPoint: "/b", Address: netip.MustParseAddr("192.0.2.1"), RSize: 4096}}}
	host.Targets = []facts.Target{{Name: "/b", Mount: &host.Mounts[1]}}
	b := Bundle{Format: Format, Version: "v1", Hosts: []*facts.Host{host}}
	archive, err := b.Pack(File{"report.txt", []byte("fine\n")})
	if err != nil {
		t.Fatal(err)
	}
	return b, archive
}

func TestWhatIsPackedIsRead(t *testing.T) {
	want, archive := sample(t)
	got, err := Read(bytes.NewReader(archive))
	if err != nil || !reflect.DeepEqual(*got, want) {
		t.Fatalf("got %+v, %v", got, err)
	}
	if host := got.Hosts[0]; host.Targets[0].Mount != &host.Mounts[1] {
		t.Error("the target's mount is not the host's")
	}
}

func TestDamageNeverChangesTheFacts(t *testing.T) {
	want, archive := sample(t)
	for i := range archive {
		if _, err := Read(bytes.NewReader(archive[:i])); !errors.Is(err, ErrDamaged) && !errors.Is(err, ErrNotBundle) {
			t.Errorf("cut at %d: %v", i, err)
		}
		flipped := bytes.Clone(archive)
		flipped[i] ^= 4
		if got, err := Read(bytes.NewReader(flipped)); err == nil && !reflect.DeepEqual(*got, want) {
			t.Errorf("a bit flipped in byte %d gives %+v", i, got.Hosts[0])
		}
	}
}

func TestDecode(t *testing.T) {
	for document, want := range map[string]error{
		`{"nfsrdma_doctor_bundle": 1, "hosts": [{"name": "n1", "added_later": 1}]}`: nil,
		`{"nfsrdma_doctor_bundle": 2, "hosts": {"of": "another shape"}}`:            ErrTooNew,
		`{"nfsrdma_doctor_bundle": 1, "hosts": [null]}`:                             ErrDamaged,
		`{"nfsrdma_doctor_bundle": 1, "hosts": [{"mounts": 1}]}`:                    ErrDamaged,
		`{"nfsrdma_doctor_bundle": 1}`:                                              ErrDamaged,
		`{"hosts": [{}]}`:                                                           ErrDamaged,
	} {
		if _, err := Decode(strings.NewReader(document)); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", document, err, want)
		}
	}
}

func TestSniffLeavesOtherTextWhole(t *testing.T) {
	for _, text := range []string{"", "short", strings.Repeat("a long log\n", 1000), `{"schema": 1}`} {
		b, rest, err := Sniff("log", strings.NewReader(text))
		if got, _ := io.ReadAll(rest); b != nil || err != nil || string(got) != text {
			t.Errorf("%.20q: got %v, %v and %.20q", text, b, err, got)
		}
	}
}

func TestSniffKnowsADocumentByItsNameOrItsStart(t *testing.T) {
	for name, text := range map[string]string{
		"renamed.json":        "\ufeff" + `{"nfsrdma_doctor_bundle": 1, "hosts": [{}]}`,
		"dir/" + DocumentName: `{"hosts": [{}],` + strings.Repeat(" ", headSize) + `"nfsrdma_doctor_bundle": 1}`,
	} {
		if b, _, err := Sniff(name, strings.NewReader(text)); b == nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestRawSourcesAreTheSystemsLinesOnNFS(t *testing.T) {
	const nfsLine = "s:/export /mnt nfs rdma 0 0\n"
	root := fstest.MapFS{}
	for name, content := range map[string]string{
		"etc/fstab":  "//s/share /smb cifs password=secret 0 0\n" + nfsLine,
		"etc/shadow": "secret",
		"sys/class/infiniband/mlx5_0/ports/1/state": "4: ACTIVE\n",
		"sys/class/infiniband/mlx5_1/ports/1/state": "never answers",
	} {
		root[name] = &fstest.MapFile{Data: []byte(content)}
	}
	got := map[string]string{}
	ReadRaw(root, &facts.Host{Devices: []facts.Device{{Name: "mlx5_0"}, {Name: "mlx5_1", Blocked: true}}}, func(f File) { got[f.Name] = string(f.Content) })
	want := map[string]string{"raw/etc/fstab": "s:/export /mnt nfs rdma\n", "raw/sysfs-mlx5_0.txt": "/sys/class/infiniband/mlx5_0/ports/1/state:4: ACTIVE\n"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzRead(f *testing.F) {
	_, archive := sample(f)
	f.Add(archive)
	const document = `{"nfsrdma_doctor_bundle":1,"hosts":[{"mounts":[{}],"targets":[{"mount":{}}]}]}`
	var plain bytes.Buffer
	writer := tar.NewWriter(&plain)
	_ = writer.WriteHeader(&tar.Header{Name: folder + "/" + DocumentName, Size: int64(len(document))})
	_, _ = writer.Write([]byte(document))
	f.Add(plain.Bytes())
	f.Fuzz(func(t *testing.T, data []byte) {
		b, err := Read(bytes.NewReader(data))
		if err == nil && (len(b.Hosts) == 0 || b.Hosts[0] == nil) {
			t.Errorf("accepted %+v", b)
		}
	})
}

// Checks tell "looked, and found none" from "did not look" in these fields.
func TestEmptyStaysApartFromUnobserved(t *testing.T) {
	want := []*facts.Host{{
		Server: &facts.Server{Config: map[string]facts.Setting{}, CounterChanges: facts.Counters{}},
		Verbs:  &facts.Verbs{Nodes: []facts.VerbsNode{}},
		Mounts: []facts.Mount{{Requested: map[string]string{}}},
	}, {Server: &facts.Server{}, Verbs: &facts.Verbs{}, Mounts: []facts.Mount{{}}}}
	archive, err := Bundle{Hosts: want}.Pack()
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Read(bytes.NewReader(archive)); err != nil || !reflect.DeepEqual(got.Hosts, want) {
		t.Errorf("got %+v, %v", got, err)
	}
}
