// Package nfs parses what describes NFS mounts and servers: mount tables, mountstats, mount
// commands, and the server's listeners, exports and configuration.
package nfs

import (
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// mostKept bounds each list of facts about a host.
const mostKept = 32768

// hasRoom reports whether a list of that length may grow, and records on the host that it may not.
func hasRoom(host *facts.Host, what string, length int) bool {
	if length >= mostKept {
		parse.NoteLimit(host, what, mostKept)
	}
	return length < mostKept
}

// Formats returns the kinds of text that this package reads.
func Formats() []parse.Format {
	return []parse.Format{{
		Name: "NFS mounts",
		Keywords: []string{
			" nfs ", " nfs4 ", "\tnfs\t", "\tnfs4\t", " nfs\t", "\tnfs ", " nfs4\t", "\tnfs4 ", "type nfs", "fstype", "xprt:", "proto=", ",rdma", "o rdma",
			"Flags:", "Stats for ", "Transport protocol: ", "text-based options", "ATTRS=",
		},
		Commands: []string{"mount", "mount.nfs", "mount.nfs4", "nfsstat", "mountstats", "findmnt"},
		New:      func(h *facts.Host) parse.Parser { return &mountParser{host: h} },
	}, {
		Name: "NFS server",
		Keywords: []string{
			"rdma 1", "rdma 2", "rdma 3", "rdma 4", "rdma 5", "tcp 2049", "udp 2049", "tcp:[", "tcp:0.", "[nfsd]", "rdma=", "rdma-port",
			"rdma:[", "rdma:0.", "rdma:1", "rdma:2", "rdma:3", "rdma:4", "rdma:5", "rdma:6", "rdma:7", "rdma:8", "rdma:9",
			"(rw)", "(rw,", "(ro)", "(ro,", "(sync", "(async", "subtree_check", "root_squash", "nfs-utils-", "nfs-kernel-server",
		},
		Commands: []string{"exportfs", "nfsconf", "nfsdctl"},
		New:      func(h *facts.Host) parse.Parser { return &serverParser{host: h} },
	}, {
		Name:     "nfsiostat",
		Keywords: []string{" mounted on /", "avg RTT"},
		New:      func(h *facts.Host) parse.Parser { return &iostatParser{host: h, byMount: map[string]*reports{}} },
	}, {
		Name:     "rpcinfo",
		Keywords: []string{"program vers"},
		Commands: []string{"rpcinfo"},
		New:      func(h *facts.Host) parse.Parser { return &rpcinfoParser{host: h} },
	}}
}

// whole gives a reader of nfstext all of a text, where Line.Source would shorten it.
func whole(text string) facts.Source { return facts.Source{Text: text} }
