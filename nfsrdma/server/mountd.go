package server

import (
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/pause"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// mountdPatience is longer than a working name service takes.
const mountdPatience = 3 * time.Second

// findMountd returns nil where processes are hidden, as in a container or by hidepid.
func findMountd(tree *hosttree.Tree) *facts.Mountd {
	if tree.Value("/proc/2/comm") != "kthreadd" {
		return nil
	}
	found := &facts.Mountd{
		State: facts.MountdGone, Source: facts.Source{Name: "/proc", Text: "no process is rpc.mountd or nfsv4.exportd"},
	}
	// It may have several processes, of which the worst off counts.
	worstLast := []facts.MountdState{facts.MountdGone, facts.MountdRunning, facts.MountdBlocked, facts.MountdStopped}
	for _, dir := range tree.List("/proc", "[1-9]*") {
		name := tree.Value(dir + "/comm")
		if name != "rpc.mountd" && name != "mountd" && name != "nfsv4.exportd" {
			continue
		}
		_, letter, _ := strings.Cut(tree.Value(dir+"/stat"), ") ")
		letter, _, _ = strings.Cut(letter, " ")
		state := facts.MountdRunning
		switch letter {
		case "", "Z", "X":
			state = facts.MountdGone
		case "T":
			state = facts.MountdStopped
		case "D":
			state = facts.MountdBlocked
		}
		if slices.Index(worstLast, state) > slices.Index(worstLast, found.State) {
			found = &facts.Mountd{
				State: state, Source: facts.Source{Name: dir + "/stat", Text: name + " in state " + letter},
			}
		}
	}
	return found
}

// mountdWaits returns what mountd has yet to do. A second reader of the kernel's requests takes none away from it.
// Those about file handles are left out, since mountd leaves some of them unanswered on purpose.
func mountdWaits(tree *hosttree.Tree) []facts.Source {
	switch mountd := findMountd(tree); {
	case mountd == nil, mountd.State == facts.MountdGone:
		return nil
	case mountd.State != facts.MountdRunning: // it may hold the lock that a reader of the requests needs
		return []facts.Source{mountd.Source}
	}
	var requests []facts.Source
	for _, cache := range []string{"auth.unix.ip", "nfsd.export"} {
		lines, _ := tree.Lines("/proc/net/rpc/" + cache + "/channel")
		for _, line := range lines {
			requests = append(requests, facts.Source{Name: line.Name, Text: line.Text})
		}
	}
	return requests
}

// lastingMountdWaits returns the waits that outlast the patience, and returns at once if there are none.
func lastingMountdWaits(ctx context.Context, tree *hosttree.Tree, patience time.Duration) []facts.Source {
	const looks = 10
	waits := firstFew(mountdWaits(tree))
	for look := 0; look < looks && len(waits) > 0; look++ {
		if !pause.For(ctx, patience/looks) {
			return nil
		}
		waits = inBoth(mountdWaits(tree), waits)
	}
	return waits
}

// cachedAnswers returns the lines of the kernel's cache of addresses, such as "nfsd 192.0.2.7 @nodes,*.example.org".
func cachedAnswers(tree *hosttree.Tree) []string {
	return strings.Split(tree.Value("/proc/net/rpc/auth.unix.ip/content"), "\n")
}

// mountdAnswers takes two readings of the cache, since a question that is open looks like a refusal.
func mountdAnswers(earlier, later []string) []facts.MountdAnswer {
	var answers []facts.MountdAnswer
	for _, line := range inBoth(earlier, later) {
		entry, invalid := strings.CutPrefix(line, "# ")
		fields := strings.Fields(entry)
		if len(fields) != 3 {
			continue
		}
		address, err := netip.ParseAddr(fields[1])
		switch clients := fields[2]; {
		case err != nil:
		case clients == "-no-domain-":
			answers = append(answers, facts.MountdAnswer{Address: address})
		case !invalid && clients != "DEFAULT" && clients[0] != '$': // with many clients, mountd only repeats the address
			answers = append(answers, facts.MountdAnswer{Address: address, Clients: strings.Split(clients, ",")})
		}
	}
	return answers
}

func checkMountd(p *diagnosis.Pass, s *facts.Server) {
	if s.Mountd == nil {
		return
	}
	host, waits := hostName(p.Host), inspection(s).MountdWaits
	f := diagnosis.Sighting{Condition: condition.MountdHangs, Evidence: []facts.Source{s.Mountd.Source}}
	switch {
	case s.Mountd.State == facts.MountdGone:
		f.Condition, f.Title = condition.MountdGone, "nfsd runs on "+host+", but rpc.mountd does not"
	case s.Mountd.State == facts.MountdStopped:
		f.Title, f.Confidence = "rpc.mountd on "+host+" was stopped by a signal", diagnosis.Certain
	case len(waits) > 0:
		f.Title = fmt.Sprintf("rpc.mountd on %s has kept nfsd waiting for %.0f s or more", host,
			mountdPatience.Seconds())
		f.Evidence = waits
	default:
		p.Clear("mountd runs")
		return
	}
	report(p, s, f)
}
