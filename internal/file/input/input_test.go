package input

import (
	"archive/tar"
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
)

const text = "nfs: server nas OK\n"

// bzipped is the text as bzip2 packs it. Go has no writer for that format.
const bzipped = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x8d\x2c\xde\x4c\x00\x00\x06\x5d\x80\x00\x10\x40\x00\x00\x10\x00\x08\xa3\x01\x19" +
	"\x00\x20\x00\x22\x00\x4c\xf5\x21\x03\x40\xd0\x80\xa7\xbb\x3a\x5e\x30\x43\xa4\xf8\xbb\x92\x29\xc2\x84\x84\x69\x66\xf2\x60"

func packed[W io.WriteCloser](open func(io.Writer) W, plain string) string {
	var b strings.Builder
	w := open(&b)
	_, _ = io.WriteString(w, plain) // A Builder does not fail.
	w.Close()
	return b.String()
}

func gzipped(plain string) string { return packed(gzip.NewWriter, plain) }

func inZstd(plain string) string {
	return packed(func(w io.Writer) *zstd.Encoder { e, _ := zstd.NewWriter(w); return e }, plain)
}

func inXZ(plain string) string {
	return packed(func(w io.Writer) *xz.Writer { x, _ := xz.NewWriter(w); return x }, plain)
}

func inTar(name, content string) string {
	return packed(func(w io.Writer) *tar.Writer {
		archive := tar.NewWriter(w)
		_ = archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(content))})
		return archive
	}, content)
}

// walk returns "name=content" for each file, and "name!reason" for each that was skipped.
func walk(t testing.TB, argument, stdin string) (seen []string, err error) {
	w := Walker{
		Stdin: strings.NewReader(stdin),
		Visit: func(f File) error {
			var start bytes.Buffer
			_, err := io.Copy(io.Discard, io.MultiReader(io.TeeReader(io.LimitReader(f, 100), &start), f))
			seen = append(seen, filepath.Base(f.Name)+"="+start.String())
			return err
		},
		Skipped: func(name string, reason error) { seen = append(seen, filepath.Base(name)+"!"+reason.Error()) },
	}
	err = w.Walk(t.Context(), argument)
	return seen, err
}

func TestPackedInputReadsAsPlain(t *testing.T) {
	for name, data := range map[string]string{
		"plain": text, "gzip": gzipped(text), "xz": inXZ(text), "zstd": inZstd(text), "bzip2": bzipped,
		"gzip in two members": gzipped(text[:5]) + gzipped(text[5:]), "gzip in xz": inXZ(gzipped(text)),
	} {
		if seen, err := walk(t, Stdin, data); err != nil || !cmp.Equal(seen, []string{"stdin=" + text}) {
			t.Errorf("%s: got %q, %v", name, seen, err)
		}
	}
}

func TestAFolderIsReadPastABadFile(t *testing.T) {
	folder := t.TempDir()
	err := os.CopyFS(folder, fstest.MapFS{
		"a.zip": {Data: []byte("PK\x03\x04")}, "b/c.tgz": {Data: []byte(gzipped(inTar("../log.1.gz", gzipped(text))))}, "d": {Data: []byte(text)},
	})
	if err != nil {
		t.Fatal(err)
	}
	seen, err := walk(t, folder, "")
	if diff := cmp.Diff([]string{"a.zip!" + errZip.Error(), "c.tgz:log.1.gz=" + text, "d=" + text}, seen); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestRefusals(t *testing.T) {
	nested := text
	for range maxNesting + 1 {
		nested = gzipped(nested)
	}
	whole := gzipped(strings.Repeat(text, 100))
	for want, data := range map[error]string{
		errNesting:   nested,
		errName:      inTar(strings.Repeat("a/", maxNameDepth+1)+"log", text),
		errWindow:    withHugeDictionary(inXZ(text)),
		ErrDamaged:   whole[:len(whole)-6],
		errExpansion: strings.Repeat(inZstd(strings.Repeat("a", 4<<20)), 1000),
	} {
		if _, err := walk(t, Stdin, data); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
}

// withHugeDictionary makes the first block of an xz file ask for 4 GiB.
func withHugeDictionary(packed string) string {
	const streamHeader, checksum = 12, 4
	data := []byte(packed)
	header := data[streamHeader : streamHeader+(int(data[streamHeader])+1)*4]
	header[bytes.Index(header, []byte("\x21\x01"))+2] = 40
	fields := header[:len(header)-checksum]
	binary.LittleEndian.PutUint32(header[len(fields):], crc32.ChecksumIEEE(fields))
	return string(data)
}

func TestTheBudgetIsForTheWholeRun(t *testing.T) {
	member := inZstd(strings.Repeat(inZstd(strings.Repeat("a", 4<<20)), 25)) // 100 MiB, which alone is accepted
	folder := t.TempDir()
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(member), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if seen, err := walk(t, folder, ""); !errors.Is(err, ErrOverBudget) || len(seen) != 3 {
		t.Errorf("got %v after %d files", err, len(seen))
	}
}

func TestArchivesThatAreWhole(t *testing.T) {
	for name, data := range map[string]string{
		"one after another":        inTar("a", "") + inTar("b", text),
		"padded after compressing": gzipped(inTar("a", "")+inTar("b", text)) + strings.Repeat("\x00", 1000),
	} {
		if seen, err := walk(t, Stdin, data); err != nil || !cmp.Equal(seen, []string{"stdin:a=", "stdin:b=" + text}) {
			t.Errorf("%s: got %q, %v", name, seen, err)
		}
	}
}

// silentPipe ends the context once it is read, and then yields nothing until the test is over.
type silentPipe struct {
	cancel func()
	over   <-chan struct{}
}

func (s silentPipe) Read([]byte) (int, error) {
	s.cancel()
	<-s.over
	return 0, io.EOF
}

func TestASilentPipeEndsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	w := Walker{Stdin: silentPipe{cancel, t.Context().Done()}}
	if err := w.Walk(ctx, Stdin); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestUnpackingEndsWithTheContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	visits := 0
	w := Walker{Stdin: strings.NewReader(gzipped(strings.Repeat(inTar("a", text), 10)))} // one read takes it all
	w.Visit = func(File) error {
		visits++
		cancel()
		return nil
	}
	if err := w.Walk(ctx, Stdin); !errors.Is(err, context.Canceled) || visits != 1 {
		t.Errorf("got %v after %d files", err, visits)
	}
}

func FuzzWalk(f *testing.F) {
	for _, seed := range []string{gzipped(inTar("a", text)), inXZ(text), inZstd(text), bzipped} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data string) {
		if _, err := walk(t, Stdin, data); err != nil && !strings.HasPrefix(err.Error(), "cannot read standard input: ") {
			t.Errorf("the refusal does not name the input: %v", err)
		}
	})
}
