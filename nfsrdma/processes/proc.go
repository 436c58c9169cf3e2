package processes

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// procFiles reads below /proc into one buffer, since a scan reads thousands of files. prometheus/procfs takes
// several times as long, and lacks a thread's state, stack and system call.
type procFiles struct {
	// dir starts each name, and at is the descriptor that a relative name starts from.
	dir    string
	at     int
	mounts *hosttree.Table
	buffer []byte
}

func openProc(tree *hosttree.Tree) procFiles {
	dir, _ := tree.Resolve("/proc") // Without it nothing is found.
	return procFiles{dir: dir + "/", at: unix.AT_FDCWD, mounts: tree.Mounts}
}

func (p *procFiles) open(name string) (int, error) {
	return unix.Openat(p.at, p.dir+name, unix.O_RDONLY|unix.O_CLOEXEC|unix.O_NOFOLLOW, 0)
}

const usualSize = 8 << 10

// read returns nothing for a file that cannot be read. The bytes last until the next read.
func (p *procFiles) read(name string) []byte {
	const largest = 16 << 20
	fd, err := p.open(name)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	// The kernel hands out a table a page at a time, and the other files whole.
	isTable := strings.HasSuffix(name, "/mountinfo")
	p.buffer = p.buffer[:0]
	for len(p.buffer) < largest {
		p.buffer = slices.Grow(p.buffer, usualSize)
		room := p.buffer[len(p.buffer):cap(p.buffer)]
		n, err := unix.Read(fd, room)
		if errors.Is(err, unix.EINTR) {
			continue
		}
		p.buffer = p.buffer[:len(p.buffer)+max(n, 0)]
		if n <= 0 || n < len(room) && !isTable {
			break
		}
	}
	return p.buffer
}

// numbers returns the entries of a directory that are numbers.
func (p *procFiles) numbers(dir string) []int {
	fd, err := p.open(dir)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	var names []string
	room := slices.Grow(p.buffer[:0], usualSize)[:usualSize]
	for {
		n, err := unix.ReadDirent(fd, room)
		if n <= 0 || err != nil { // A process may end meanwhile.
			break
		}
		_, _, names = unix.ParseDirent(room[:n], -1, names)
	}
	numbers := make([]int, 0, len(names))
	for _, name := range names {
		if n, err := strconv.Atoi(name); err == nil {
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// field returns the first word after a label.
func field(text []byte, label string) []byte {
	_, rest, _ := bytes.Cut(text, []byte(label))
	rest = bytes.TrimLeft(rest, " \t")
	if end := bytes.IndexAny(rest, " \t\n"); end >= 0 {
		return rest[:end]
	}
	return rest
}

func number(text []byte, label string, base int) uint64 {
	n, _ := strconv.ParseUint(string(field(text, label)), base, 64) // A line that is missing counts as 0.
	return n
}

// status is what a thread's file of that name says. The kernel takes no lock for it that a hung task could hold.
type status struct {
	name                           string
	state                          byte
	parent, uid, threads, switches uint64
	hasMemory, killed              bool
}

func (p *procFiles) status(dir string) (s status, exists bool) {
	name, text, _ := bytes.Cut(p.read(dir+"/status"), []byte("\n")) // The name could pass for a label.
	state := field(text, "State:")
	if len(state) == 0 {
		return s, false
	}
	name = bytes.TrimPrefix(name, []byte("Name:\t"))
	s = status{
		name: string(name), state: state[0], parent: number(text, "PPid:", 10), uid: number(text, "Uid:", 10),
		threads: number(text, "Threads:", 10), hasMemory: len(field(text, "VmSize:")) > 0,
	}
	s.switches = number(text, "voluntary_ctxt_switches:", 10) // It comes before nonvoluntary_ctxt_switches.
	if s.state == 'D' {
		const sigkill = 1 << (9 - 1)
		s.killed = (number(text, "SigPnd:", 16)|number(text, "ShdPnd:", 16))&sigkill != 0
	}
	return s, true
}

// inKernel goes by kthreadd's ID, which an ordinary process has in a container.
func (s status) inKernel(pid int) bool {
	const kthreadd = 2
	return !s.hasMemory && (pid == kthreadd || s.parent == kthreadd)
}

// count brings the bytes of a tally up to date. They leave out what the page cache served.
func (p *procFiles) count(dir string, t tally) tally {
	text := p.read(dir + "/io")
	return tally{
		Switches: t.Switches, Counted: len(text) > 0,
		Read: number(text, "\nread_bytes:", 10), Written: number(text, "\nwrite_bytes:", 10),
	}
}
