package logs

import (
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

var cqeKeywords = []string{"dump error cqe", "got completion with error", "cqe_dump: 00000000:"}

// cqeDump is the hex dump of a failed completion, as mlx5 prints it in the kernel and in user space.
type cqeDump struct {
	header string
	at     facts.Moment
	source facts.Source
	entry  []byte
}

// The layout of struct mlx5_err_cqe.
const (
	cqeSize           = 64
	cqeVendorSyndrome = 54
	cqeSyndrome       = 55
)

// statusOfSyndrome follows mlx5_handle_error_cqe.
var statusOfSyndrome = map[byte]int{
	0x01: 1, 0x02: 2, 0x04: 4, 0x05: 5, 0x06: 6, 0x10: 7, 0x11: 8, 0x12: 9, 0x13: 10, 0x14: 11, 0x15: 12, 0x16: 13, 0x22: 16,
}

func startDump(l *parse.Line) *cqeDump {
	for _, word := range cqeKeywords {
		if strings.Contains(l.Text, word) {
			return &cqeDump{header: l.Text, at: l.At(), source: l.Source(), entry: dumpRow(l.Text)}
		}
	}
	return nil
}

var hexRow = lazy.Regexp(`(?:^|: )((?:[0-9a-f]{2} ){15}[0-9a-f]{2}|(?:[0-9a-f]{8} ){3}[0-9a-f]{8})\b`)

// dumpRow returns the sixteen bytes in the line, or nil.
func dumpRow(text string) []byte {
	match := hexRow().FindStringSubmatch(text)
	if match == nil {
		return nil
	}
	row, _ := hex.DecodeString(strings.ReplaceAll(match[1], " ", "")) // The pattern has checked it.
	return row
}

// feedDump reports whether the line belonged to the dump.
func (p *messageParser) feedDump(l *parse.Line) bool {
	d, row := p.dump, dumpRow(l.Text)
	if d.entry = append(d.entry, row...); row == nil || len(d.entry) == cqeSize {
		p.endDump(l.Source())
	}
	return row != nil
}

// endDump records the status, or only the header if the dump was cut short.
func (p *messageParser) endDump(lastRow facts.Source) {
	d := p.dump
	p.dump = nil
	if len(d.entry) < cqeSize || statusOfSyndrome[d.entry[cqeSyndrome]] == 0 {
		p.addText(d.header, d.at, d.source)
		return
	}
	status, device := statusOfSyndrome[d.entry[cqeSyndrome]], deviceName().FindString(d.header)
	p.addText(fmt.Sprintf("%s error CQE: (%d/%#x)", device, status, d.entry[cqeVendorSyndrome]),
		d.at, d.source, lastRow)
}
