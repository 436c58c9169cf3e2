package diagnosis

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// topics says what decides a case, by what its lines are about. A line counts for the first that fits.
var topics = []struct {
	pattern string
	ask     Step
}{
	{`ganesha`, Step{
		Host: Server, Text: "Collect NFS-Ganesha's log since its start, and its RDMA settings",
		Command: "journalctl -b -u nfs-ganesha; grep -ri rdma /etc/ganesha; rdma link",
	}},
	{`nvidia-fs`, Step{
		Host: Client, Text: "Collect what GPUDirect Storage supports, and how the export is mounted",
		Command: "gdscheck -p; nfsstat -m",
	}},
	{`nfsd|nfs-server|svc_?rdma|mountd|exportfs`, Step{
		Host: Server, Text: "Collect the listeners, the exports and the log",
		Command: "cat /proc/fs/nfsd/portlist; exportfs -v; journalctl -b -u nfs-server; dmesg; uname -r",
	}},
	{`mount\.nfs`, Step{
		Host: Client, Text: "Repeat the mount with -v, and collect its output with the kernel's log",
		Command: "dmesg; rdma link; uname -r",
	}},
	{`nfs|rpc|xprtrdma|lockd`, Step{
		Host: Client, Text: "Collect the mounts, their counters and the log",
		Command: "nfsstat -m; cat /proc/self/mountstats; dmesg; uname -r",
	}},
	{`hfi1`, Step{Text: "Collect the state of the ports, and the driver's lines", Command: "opainfo; dmesg"}},
	{`opensm|ipoib`, Step{
		Text: "Collect the state of the ports, the subnet manager and the interfaces", Command: "ibstat; sminfo; ip addr",
	}},
	{`ibv_|verbs`, Step{
		Text:    "Collect the devices as programs see them, and the limit of locked memory",
		Command: "ibv_devinfo; ulimit -l; dmesg",
	}},
	{`rdma_|roce`, Step{
		Host: Both, Text: "Collect the ports, their addresses and the routes", Command: "rdma link; ip addr; ip route",
	}},
	{`mlx|bnxt|qedr|cxgb|rxe|siw|rdma|ib_|infiniband`, Step{
		Text:    "Collect the state of the adapter, its firmware, and the driver's lines since boot",
		Command: "rdma link; ibv_devinfo; dmesg; uname -r",
	}},
}

const askForEverything = "On the client and on the server, collect the failing command with its output, and:  " +
	"dmesg; uname -r; ibstat; ibv_devinfo; rdma link; ip addr; nfsstat -m; " +
	"cat /proc/self/mountstats /proc/fs/nfsd/portlist"

// whatToCollect words the verdict on text in which nothing could be judged, a paragraph a line.
func whatToCollect(hosts []*facts.Host) string {
	const nothingTells = "Nothing in this input tells how NFS over RDMA is doing. "
	var quotes, asks []string
	for _, host := range hosts {
		for _, line := range host.Unread {
			text := strings.Join(strings.Fields(line.Text), " ")
			quotes = append(quotes, fmt.Sprintf("| %s:%d: %s", line.Name, line.Line, text))
			if ask := askAbout(text); !slices.Contains(asks, ask) {
				asks = append(asks, ask)
			}
		}
	}
	if quotes == nil {
		return nothingTells + askForEverything
	}
	heading := []string{nothingTells + "These lines are about it, and were not understood:"}
	return strings.Join(slices.Concat(heading, quotes, asks), "\n")
}

func askAbout(line string) string {
	for _, topic := range topics {
		if regexp.MustCompile(`(?i)` + topic.pattern).MatchString(line) {
			return topic.ask.String()
		}
	}
	return askForEverything
}
