package userfile

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/doctor/worker"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/atomicfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/report/bundle"
)

// Kind is a kind of file that this program writes. Each replaces only its own kind, or an empty file.
type Kind string

// The kinds.
const (
	Bundle   Kind = "a bundle of nfsrdma-doctor"
	Textfile Kind = "a file of nfsrdma-doctor's metrics"
)

var errInUse = errors.New("this run also uses it as an input or for other output; choose another name")

// Destination is the file that a bundle or a textfile is to be written to.
type Destination struct {
	// Name is as the user gave it, and Path is absolute, with no links before an NFS mount.
	Name, Path string
	// Mount is the NFS mount that it lies on, if any.
	Mount *facts.Mount
	// Earlier is the status of the verdict in the bundle that was there before the run, if any.
	Earlier string
}

// Wish describes the file that a run is to write.
type Wish struct {
	Name string
	Kind Kind
	// Inputs are the other files that the run names, which must survive it. "-" is standard input.
	Inputs []string
	// Offline says that the run reads the folders among its inputs whole, and suspects no mount.
	Offline bool
}

// destinationJob takes a wish whose names are all absolute.
var destinationJob = worker.Define("destination", func(_ context.Context, w Wish, publish func(Destination)) error {
	parent, name := filepath.Split(w.Name)
	dir, at, err := Locate("/", parent, false)
	if err != nil {
		return cmp.Or(errors.Unwrap(err), err)
	}
	d := Destination{Path: filepath.Join(dir, name), Mount: at.Mount}
	publish(d)
	mayLook := w.Offline || at.Mount == nil && at.FileSystem != "autofs"
	if slices.ContainsFunc(w.Inputs, func(input string) bool { return w.uses(input, d.Path, mayLook) }) {
		return errInUse
	}
	if !mayLook {
		return nil
	}
	d.Earlier, err = w.Kind.checkReplaceable(d.Path)
	publish(d)
	return err
})

// FindDestination refuses a file that cannot or must not be written, before a run spends its time.
// Unless the run is offline it touches no NFS mount, and a file there is examined when it is written.
func FindDestination(ctx context.Context, wish Wish) (*Destination, error) {
	path, err := Absolute(wish.Name)
	if err != nil {
		return nil, err
	}
	request := Wish{Name: path, Kind: wish.Kind, Offline: wish.Offline}
	for _, input := range wish.Inputs {
		request.Inputs = append(request.Inputs, pathForWorker(input))
	}
	outcome := runSaveStep(ctx, destinationJob, request, "", saveStep)
	if outcome.Err != nil && !outcome.Abandoned {
		return nil, fmt.Errorf("cannot save to %s: %w", wish.Name, outcome.Err)
	}
	d := cmp.Or(outcome.State, &Destination{Path: path})
	d.Name = wish.Name
	return d, nil
}

// pathForWorker names the file behind a descriptor, since a worker has other descriptors.
func pathForWorker(name string) string {
	if name == "-" || name == "/dev/stdin" {
		name = "/dev/fd/0"
	}
	if isInherited(name) {
		name, _ = os.Readlink(name)
	}
	path, _ := Absolute(name) // an input that cannot be found cannot be replaced either
	return path
}

// uses reports whether the input is the file at path, or a folder from which that file would be read.
func (w Wish) uses(input, path string, mayLook bool) bool {
	resolved, at, err := Locate("/", input, true)
	switch {
	case err != nil:
		return false
	case resolved == path:
		return true
	case !mayLook, !w.Offline && (at.Mount != nil || at.FileSystem == "autofs"):
		return false
	}
	existing, err := os.Stat(path)
	if err != nil || existing.Size() == 0 {
		return false
	}
	if w.Offline && strings.HasPrefix(path, resolved+"/") {
		return true
	}
	named, err := os.Stat(resolved)
	return err == nil && os.SameFile(named, existing)
}

// checkReplaceable returns the status of the verdict in the file, if it is a bundle.
func (k Kind) checkReplaceable(path string) (status string, err error) {
	if err := atomicfile.Check(path); err != nil {
		return "", err
	}
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", fmt.Errorf("it exists and cannot be read: %w", errors.Unwrap(err))
	}
	defer file.Close()
	content := bufio.NewReader(file)
	_, err = content.Peek(1)
	if errors.Is(err, io.EOF) || k == Textfile && holdsOnlyOurMetrics(content) {
		return "", nil
	}
	if k == Bundle {
		status, err = bundle.SavedStatus(content)
		if err == nil {
			return status, nil
		}
	}
	return "", fmt.Errorf("it exists and is not %s; choose another name, or remove it", k)
}

// holdsOnlyOurMetrics allows for a last line that a full disk has cut.
func holdsOnlyOurMetrics(content io.Reader) bool {
	starts := []string{"nfsrdma_doctor_", "# HELP nfsrdma_doctor_", "# TYPE nfsrdma_doctor_"}
	lines := bufio.NewScanner(content)
	count := 0
	for lines.Scan() {
		line := lines.Text()
		if !slices.ContainsFunc(starts, func(s string) bool { return strings.HasPrefix(line, s) }) {
			isCut := slices.ContainsFunc(starts, func(s string) bool { return strings.HasPrefix(s, line) })
			return count > 0 && isCut && !lines.Scan()
		}
		count++
	}
	return count > 0 && lines.Err() == nil
}
