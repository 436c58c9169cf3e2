package stack_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/fixture"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/stack/observe"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// replaceFiles removes every regular file under dir, and lets create put something in its place.
func replaceFiles(t *testing.T, dir string, create func(path string) error) {
	t.Helper()
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		must(t, os.Remove(path))
		return create(path)
	}))
}

func holding(text string) func(string) error {
	return func(path string) error { return os.WriteFile(path, []byte(text), 0o644) }
}

// A pipe without a writer blocks its reader, as a file of an adapter with dead firmware does.
func blocking(path string) error   { return syscall.Mkfifo(path, 0o644) }
func unreadable(path string) error { return os.Mkdir(path, 0o755) }

const secondAdapter = "sys/devices/pci0000:00/0000:83:00.0"

func TestAnOddDeviceHidesNoOther(t *testing.T) {
	t.Parallel()
	for name, damage := range map[string]func(string) error{
		"missing": func(string) error { return nil }, "empty": holding(""), "words": holding("N/A (no PMA)\n"),
		"huge numbers": holding("99999999999999999999999\n"), "negative": holding("-1\n"), "unreadable": unreadable, "blocking": blocking,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := fixture.TwoAdapters()
			h.Interface("bond0").Slaves = []string{"ib0"}
			h.Port("mlx4_0", 1).LoseManager()
			root := h.Write(t)
			replaceFiles(t, filepath.Join(root, secondAdapter, "infiniband"), damage)
			report := doctor.Judge(observeTree(t, root))
			if v := report.Verdict; v.Code != "port.no-subnet-manager" || !strings.Contains(v.Summary, "mlx4_0 port 1") {
				t.Errorf("got %+v", v)
			}
		})
	}
}

func TestAnAdapterThatDoesNotAnswer(t *testing.T) {
	t.Parallel()
	for says, damage := range map[string]func(string) error{"mlx4_1 does not answer": blocking, "mlx4_1 answers a query with an error": unreadable} {
		t.Run(says, func(t *testing.T) {
			t.Parallel()
			h := fixture.TwoAdapters()
			h.Interface("bond0").Slaves = []string{"ib2"}
			root := h.Write(t)
			replaceFiles(t, filepath.Join(root, secondAdapter, "infiniband/mlx4_1/ports/1"), damage)
			if v := doctor.Judge(observeTree(t, root)).Verdict; v.Status != diagnosis.StatusFault || !strings.HasPrefix(v.Summary, says) {
				t.Errorf("got %+v", v)
			}
		})
	}
}

func TestLinksStayInsideACopy(t *testing.T) {
	t.Parallel()
	outside := filepath.Join(t.TempDir(), "outside")
	must(t, holding("31337")(outside))
	root := unmounted(fixture.TwoAdapters)().Write(t)
	for _, name := range []string{"fw_ver", "ports/1/counters/symbol_error"} {
		path := filepath.Join(root, secondAdapter, "infiniband/mlx4_1", name)
		must(t, os.Remove(path))
		must(t, os.Symlink(outside, path))
	}
	host := observe.Host(t.Context(), root)
	observe.Counters(t.Context(), root, host)
	if d := host.Device("mlx4_1"); d.Firmware != "" || d.Ports[0].Counters["symbol_error"] != 0 || d.Ports[1].Counters == nil {
		t.Errorf("got %+v", d)
	}
}

func TestReadPortStates(t *testing.T) {
	t.Parallel()
	h := fixture.InfiniBand()
	root := h.Write(t)
	host := observe.Host(t.Context(), root)
	h.Port("mlx5_0", 1).Unplug()
	h.WriteTo(t, root)
	must(t, os.Remove(filepath.Join(root, "sys/class/infiniband/mlx5_1")))
	observe.PortStates(t.Context(), root, host)
	if unplugged, gone := host.Port("mlx5_0", 1), host.Port("mlx5_1", 1); unplugged.PhysicalState != "Polling" || gone.State != "" {
		t.Errorf("got %+v and %+v", unplugged, gone)
	}
}

func TestADeviceWithoutItsPortsMayServeTheRoute(t *testing.T) {
	t.Parallel()
	root := fixture.Intel().Write(t)
	ports, _ := filepath.Glob(filepath.Join(root, "sys/class/infiniband/*/ports"))
	for _, dir := range ports {
		must(t, os.RemoveAll(dir))
	}
	host := observeTree(t, root)
	if v := doctor.Judge(host).Verdict; len(ports) == 0 || v.Status == diagnosis.StatusFault {
		t.Errorf("got %+v", v)
	}
	for i := range host.Devices {
		host.Devices[i].PCIAddress = "0000:ff:00.0"
	}
	host.PCI = nil
	if v := doctor.Judge(host).Verdict; v.Code != "network.route-not-rdma" {
		t.Errorf("with the devices on another adapter: got %+v", v)
	}
}
