package bundle

import (
	"archive/tar"
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/input"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/text"
)

// maxArchive bounds what is read behind the document.
const maxArchive = 1 << 30

// headSize is that of the name in a tar header.
const headSize = 100

// The reasons to refuse a file.
var (
	ErrNotBundle = errors.New("it is not a bundle that --save wrote")
	ErrDamaged   = errors.New("the bundle is damaged or cut short; copy it again")
	ErrTooNew    = errors.New("the bundle needs a newer nfsrdma-doctor")
)

// Starts reports whether these first bytes of an uncompressed stream are a bundle's.
func Starts(head []byte) bool {
	return bytes.HasPrefix(head, []byte(path.Join(folder, DocumentName)+"\x00"))
}

// Beside reports whether a file is one of those that an unpacked bundle holds beside its document.
func Beside(name string) bool {
	return slices.Contains(strings.FieldsFunc(path.Dir(name), isSeparator), folder) && path.Base(name) != DocumentName
}

func isSeparator(c rune) bool { return c == '/' || c == ':' } // a colon follows an archive's name

// Sniff reads an uncompressed stream if it is a bundle, or the document from one. Otherwise it
// returns no bundle, and a reader with the whole stream still in it.
func Sniff(name string, from io.Reader) (b *Bundle, rest io.Reader, err error) {
	stream := bufio.NewReader(from)
	head, err := stream.Peek(2 * headSize) // UTF-16 takes twice the room
	decoded, _ := text.Decode(head)
	switch {
	case Starts(head):
		b, err = Read(stream)
	case path.Base(name) == DocumentName, bytes.Contains(decoded, []byte(`"nfsrdma_doctor_bundle":`)):
		b, err = Decode(stream)
	case len(head) > 0, errors.Is(err, io.EOF): // the stream fails again after what it still holds
		err = nil
	}
	return b, stream, err
}

// Read reads a bundle's archive, compressed as it was saved or not at all.
func Read(from io.Reader) (*Bundle, error) {
	stream := bufio.NewReader(from)
	if magic, _ := stream.Peek(2); string(magic) == "\x1f\x8b" {
		plain, err := gzip.NewReader(stream)
		if err != nil {
			return nil, damaged(err)
		}
		stream = bufio.NewReader(plain)
	}
	if head, _ := stream.Peek(headSize); !Starts(head) {
		return nil, ErrNotBundle
	}
	archive := tar.NewReader(stream)
	if _, err := archive.Next(); err != nil {
		return nil, damaged(err)
	}
	b, err := Decode(archive)
	if err != nil {
		return nil, err
	}
	// Only the checksum at the very end shows a flipped digit, which could change the verdict.
	if _, err := io.Copy(io.Discard, io.LimitReader(stream, maxArchive)); err != nil {
		return nil, damaged(err)
	}
	return b, nil
}

// Decode reads a bundle's document. Fields that a later release has added are passed over.
func Decode(from io.Reader) (*Bundle, error) {
	document, err := io.ReadAll(io.LimitReader(text.NewReader(from), maxDocument+1))
	if err != nil {
		return nil, damaged(err)
	}
	if err := cmp.Or(text.Check(document), checkSize(document)); err != nil {
		return nil, err
	}
	b := &Bundle{}
	err = json.Unmarshal(document, b) // it goes on after a field of another type, so Format is known
	switch {
	case b.Format > Format:
		return nil, fmt.Errorf("%w: it has format %d, and this release reads up to %d", ErrTooNew, b.Format, Format)
	case err != nil:
		return nil, damaged(err)
	case b.Format < 1 || len(b.Hosts) == 0 || slices.Contains(b.Hosts, nil):
		return nil, damaged(errors.New("it names no format or no host"))
	}
	for _, host := range b.Hosts {
		shareMounts(host)
	}
	return b, nil
}

// shareMounts makes each target's mount one of the host's again, as it is in a live run.
func shareMounts(host *facts.Host) {
	if host.Watch != nil {
		for _, incident := range host.Watch.Incidents {
			if incident.Sample != nil {
				shareMounts(incident.Sample)
			}
		}
	}
	for i := range host.Targets {
		target := &host.Targets[i]
		for j := range host.Mounts {
			if m := &host.Mounts[j]; target.Mount != nil && m.MountPoint == target.Mount.MountPoint &&
				reflect.DeepEqual(m, target.Mount) {
				target.Mount = m
				break
			}
		}
	}
}

func damaged(cause error) error {
	if errors.Is(cause, input.ErrOverBudget) {
		return cause
	}
	if cause == input.ErrDamaged { //nolint:errorlint // Bare, it says no more than ErrDamaged.
		return ErrDamaged
	}
	return fmt.Errorf("%w (%v)", ErrDamaged, cause) //nolint:errorlint // An unexpected EOF must not pass for the end.
}
