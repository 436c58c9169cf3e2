package lab

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// cached returns the cache's directory for what is made from the ingredients, and has build fill it
// if it is new. Of several processes that need it, one builds and the others wait.
func cached(name string, ingredients []byte, build func(dir string) error) (string, error) {
	root, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(ingredients)
	dir := filepath.Join(root, "nfsrdma-doctor-lab", fmt.Sprintf("%s-%x", name, sum[:8]))
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	lock, err := os.Create(dir + ".lock")
	if err != nil {
		return "", err
	}
	defer lock.Close()
	if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX); err != nil {
		return "", err
	}
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}

	draft := dir + ".draft" // one may be left from an interrupted build
	if err := errors.Join(os.RemoveAll(draft), os.Mkdir(draft, 0o755)); err != nil {
		return "", err
	}
	fmt.Fprintf(os.Stderr, "lab: making %s, once\n", dir)
	began := time.Now()
	if err := build(draft); err != nil {
		return "", errors.Join(fmt.Errorf("making the lab's %s: %w", name, err), os.RemoveAll(draft))
	}
	fmt.Fprintf(os.Stderr, "lab: made the %s in %.0f s\n", name, time.Since(began).Seconds())
	return dir, os.Rename(draft, dir)
}

// output runs a command on the host. An error holds what the command complained of.
func output(cmd *exec.Cmd) ([]byte, error) {
	var complaints bytes.Buffer
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, fmt.Errorf("%w (scripts/install-tools lab installs what the lab needs)", err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s", cmd, err, complaints.Bytes())
	}
	return out, nil
}

// Module is the import path of the project.
const Module = "github.com/nfsrdma-doctor/nfsrdma-doctor"

// Product is the package of the program under test.
const Product = Module + "/cmd/nfsrdma-doctor"

// Compile makes a program for the guests and returns it. The arguments are those of the go command,
// such as "build", PACKAGE or "test", "-c", "-race", PACKAGE. The working directory must lie in the module.
func Compile(ctx context.Context, cgo bool, args ...string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "lab-compile-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "program")
	// Without its debugging information a program reaches a guest a third sooner.
	cmd := exec.CommandContext(ctx, "go", append([]string{args[0], "-o", program, "-ldflags=-w"}, args[1:]...)...)
	cmd.Env = append(os.Environ(), "GOOS=linux", "GOARCH=amd64", "CGO_ENABLED=0")
	if cgo {
		cmd.Env = append(cmd.Env, "CGO_ENABLED=1")
	}
	if _, err := output(cmd); err != nil {
		return nil, err
	}
	return os.ReadFile(program)
}
