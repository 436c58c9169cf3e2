package firewall

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"strings"
	"unsafe"

	"github.com/google/nftables"
	"golang.org/x/sys/unix"
)

// legacyRules holds the tables of iptables-legacy, put into the terms of nftables.
type legacyRules struct {
	tables []*nftables.Table
	chains []*nftables.Chain
	rules  map[chainOfTable][]*nftables.Rule
	// err says that some table could not be read.
	err error
}

type chainOfTable struct {
	table *nftables.Table
	chain string
}

func (l *legacyRules) ListTables() ([]*nftables.Table, error) {
	return append([]*nftables.Table{}, l.tables...), l.err
}

func (l *legacyRules) ListChains() ([]*nftables.Chain, error) {
	return append([]*nftables.Chain{}, l.chains...), nil
}

func (l *legacyRules) GetRules(table *nftables.Table, chain *nftables.Chain) ([]*nftables.Rule, error) {
	return l.rules[chainOfTable{table, chain.Name}], nil
}

func (*legacyRules) GetSetByName(*nftables.Table, string) (*nftables.Set, error) {
	return nil, errors.ErrUnsupported
}

func (*legacyRules) GetSetElements(*nftables.Set) ([]nftables.SetElement, error) {
	return nil, errors.ErrUnsupported
}

// readLegacy returns nil if no table is in use. It asks only for those that are, as a question would load another.
func readLegacy() *legacyRules {
	l := &legacyRules{}
	for _, version := range []*ipVersion{&legacyIPv4, &legacyIPv6} {
		names, err := os.ReadFile(version.tableList)
		if !errors.Is(err, fs.ErrNotExist) {
			l.err = errors.Join(l.err, err)
		}
		for name := range strings.FieldsSeq(string(names)) {
			if name == "nat" { // It may not drop.
				continue
			}
			info, entries, err := fetchTable(version, name)
			if err == nil {
				err = l.add(version, name, info, entries)
			}
			l.err = errors.Join(l.err, err)
		}
	}
	if l.tables == nil && l.err == nil {
		return nil
	}
	return l
}

// tableInfo is struct ipt_getinfo. Each hook has the offsets of its first rule and of its policy.
type tableInfo struct {
	Name          [32]byte
	Hooks         uint32
	First, Policy [5]uint32
	Entries, Size uint32
}

func fetchTable(version *ipVersion, name string) (info tableInfo, entries []byte, err error) {
	// The options are IPT_SO_GET_INFO and IPT_SO_GET_ENTRIES, and the header is that of struct ipt_get_entries.
	const getInfo, getEntries, entriesHeader = 64, 65, 40
	socket, err := unix.Socket(version.domain, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return info, nil, err
	}
	defer unix.Close(socket)

	buffer := make([]byte, binary.Size(info))
	copy(buffer[:len(info.Name)-1], name)
	if err := exchangeOption(socket, version.level, getInfo, buffer); err != nil {
		return info, nil, err
	}
	if _, err := binary.Decode(buffer, binary.NativeEndian, &info); err != nil {
		return info, nil, err
	}
	buffer = make([]byte, entriesHeader+info.Size)
	copy(buffer, info.Name[:])
	binary.NativeEndian.PutUint32(buffer[len(info.Name):], info.Size)
	return info, buffer[entriesHeader:], exchangeOption(socket, version.level, getEntries, buffer)
}

// exchangeOption is getsockopt with a buffer that also holds the question, for which package unix has no call.
func exchangeOption(socket, level, option int, buffer []byte) error {
	length := uint32(len(buffer))
	_, _, errno := unix.Syscall6(unix.SYS_GETSOCKOPT, uintptr(socket), uintptr(level), uintptr(option),
		uintptr(unsafe.Pointer(&buffer[0])), uintptr(unsafe.Pointer(&length)), 0)
	if errno != 0 {
		return errno
	}
	return nil
}
