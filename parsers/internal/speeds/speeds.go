// Package speeds parses the speeds that dd and fio print.
package speeds

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

const mostTransfers = 4096

// Formats returns the kinds of text that this package reads.
func Formats() []parse.Format {
	return []parse.Format{{
		Name: "dd",
		Keywords: []string{
			"dd if=", "dd of=", "dd bs=", " if=/", " of=/", "+0 records out", " copied, ", " kB/s", " MB/s", " GB/s", "B/秒",
		},
		New: func(h *facts.Host) parse.Parser { return &ddParser{host: h} },
	}, {
		Name: "fio",
		Keywords: []string{
			"fio -", "--filename", "--direct", "--rate", "sync=1", "direct=1", "directory=/", "filename=/",
			"rate=", "rate_iops=", "thinktime=",
			"): rw=", "iodepth=", ": IOPS=", ", iops=", ": bw=", "aggrb=",
		},
		New: func(h *facts.Host) parse.Parser { return &fioParser{host: h} },
	}}
}

func keep(host *facts.Host, t facts.FileTransfer) {
	if len(host.Tools.Transfers) == mostTransfers {
		parse.NoteLimit(host, "runs of dd and fio", mostTransfers)
		return
	}
	host.Tools.Transfers = append(host.Tools.Transfers, t)
}
