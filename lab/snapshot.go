package lab

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/lab/internal/qemu"
)

var (
	//go:embed recipe/image.sh
	imageScript []byte
	//go:embed recipe/initramfs.sh
	initramfsScript []byte
	//go:embed recipe/init.sh
	initScript []byte
	//go:embed recipe/library.sh
	library string

	// Whatever shapes a saved lab; a change to any of it makes a new one.
	//go:embed recipe snapshot.go internal/agent internal/wire/wire.go internal/qemu/machine.go
	snapshotSources embed.FS
)

// bootLimit is generous, for a host with many other things to do.
const bootLimit = 8 * time.Minute

// snapshot is the directory of a saved, healthy lab.
type snapshot string

// Prepare builds the guests' disk and saves a booted lab, unless the cache has them.
// Start does so too; this is for callers that want the wait out of the way.
func Prepare(ctx context.Context, kernel string) error {
	_, err := findSnapshot(ctx, kernel)
	return err
}

func findSnapshot(ctx context.Context, kernel string) (snapshot, error) {
	if !slices.Contains(Kernels, kernel) {
		return "", fmt.Errorf("the lab has no kernel %q, only %s", kernel, strings.Join(Kernels, " and "))
	}
	ingredients, err := snapshotIngredients(ctx)
	if err != nil {
		return "", err
	}
	image, err := cached("image", imageScript, func(dir string) error { return buildImage(ctx, dir) })
	if err != nil {
		return "", err
	}
	// An image that was built anew has other blocks than the one that a saved guest remembers.
	disk, err := os.Stat(filepath.Join(image, "root.img"))
	if err != nil {
		return "", err
	}
	ingredients = fmt.Append(ingredients, image, disk.ModTime().Unix())
	dir, err := cached("snapshot-"+kernel, ingredients, func(dir string) error {
		return snapshot(dir).build(ctx, image, kernel)
	})
	return snapshot(dir), err
}

// snapshotIngredients includes the host's CPU, because a saved guest knows the rate of its clock.
func snapshotIngredients(ctx context.Context) ([]byte, error) {
	all, err := output(exec.CommandContext(ctx, qemu.Program, "--version"))
	if err != nil {
		return nil, err
	}
	cpuinfo, _ := os.ReadFile("/proc/cpuinfo")
	all = fmt.Append(all, qemu.Processor(), regexp.MustCompile(`model name.*`).Find(cpuinfo))
	err = fs.WalkDir(snapshotSources, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		source, err := snapshotSources.ReadFile(path)
		all = append(all, source...)
		return err
	})
	return all, err
}

func buildImage(ctx context.Context, dir string) error {
	script := filepath.Join(dir, "image.sh")
	if err := os.WriteFile(script, imageScript, 0o644); err != nil {
		return err
	}
	// In a mount namespace of its own, an interrupted build leaves nothing mounted.
	command := []string{"unshare", "--mount", "bash", script, dir}
	if os.Geteuid() != 0 {
		command = slices.Insert(command, 0, "sudo")
	}
	_, err := output(exec.CommandContext(ctx, command[0], command[1:]...))
	return err
}

func (s snapshot) path(name string) string { return filepath.Join(string(s), name) }

func (s snapshot) spec(guest, mac string, cable *os.File) qemu.Spec {
	spec := qemu.Spec{
		Kernel: s.path("vmlinuz"), Initrd: s.path("initrd"),
		Disks: []string{s.path(guest + ".qcow2")}, State: s.path(guest), MAC: mac, Cable: cable,
	}
	if guest == serverName {
		spec.Disks = append(spec.Disks, s.path("export.qcow2"))
	}
	return spec
}

// build boots both guests, sets them up, mounts the export and saves them.
func (s snapshot) build(ctx context.Context, image, kernel string) error {
	ctx, cancel := context.WithTimeout(ctx, bootLimit)
	defer cancel()
	if err := s.makeBootFiles(ctx, filepath.Join(image, kernel)); err != nil {
		return err
	}
	if err := s.makeDisks(ctx, filepath.Join(image, "root.img")); err != nil {
		return err
	}
	l, err := s.launch(kernel, qemu.Boot)
	if err != nil {
		return err
	}
	defer l.Close()
	for _, stage := range []func(*Guest) error{
		func(g *Guest) error { return g.wake(ctx) },
		func(g *Guest) error { return g.administer(ctx, "set_up_guest "+g.Name) },
		func(g *Guest) error { return g.administer(ctx, `[ $HOSTNAME = server ] || settle_client; sync`) },
		func(g *Guest) error { return g.machine.Pause() },
		func(g *Guest) error { return g.machine.Save(ctx) },
	} {
		if err := l.each(stage); err != nil {
			return fmt.Errorf("%w\n%s", err, l.Consoles())
		}
	}
	return nil
}

// makeBootFiles adds the agent and the init scripts to the image's initramfs,
// so that a change to them costs a boot and no new image.
func (s snapshot) makeBootFiles(ctx context.Context, kernelDir string) error {
	agent, err := Compile(ctx, false, "build", Module+"/lab/internal/agent")
	if err != nil {
		return err
	}
	var names string
	for name, content := range map[string][]byte{"init": initramfsScript, "lab-init": initScript, "lab-agent": agent} {
		if err := os.WriteFile(s.path(name), content, 0o755); err != nil {
			return err
		}
		names += name + "\n"
	}
	cpio := exec.CommandContext(ctx, "cpio", "--quiet", "--create", "--format=newc", "--owner=0:0")
	cpio.Dir, cpio.Stdin = string(s), strings.NewReader(names)
	ours, err := output(cpio)
	if err != nil {
		return err
	}
	drivers, err := os.ReadFile(filepath.Join(kernelDir, "drivers.cpio"))
	if err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(s.path("initrd"), append(drivers, ours...), 0o644),
		os.Symlink(filepath.Join(kernelDir, "vmlinuz"), s.path("vmlinuz")),
	)
}

func (s snapshot) makeDisks(ctx context.Context, root string) error {
	for _, args := range [][]string{
		{"-F", "raw", "-b", root, s.path(serverName + ".qcow2")},
		{"-F", "raw", "-b", root, s.path(clientName + ".qcow2")},
		{s.path("export.qcow2"), "3G"},
	} {
		if _, err := output(exec.CommandContext(ctx, "qemu-img", append([]string{"create", "-f", "qcow2"}, args...)...)); err != nil {
			return err
		}
	}
	return nil
}
