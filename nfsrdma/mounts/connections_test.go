package mounts

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
)

// connection is what the kernel shows of one: its replies so far, its flags and its queue.
type connection struct {
	peer, flags    string
	replies, calls int
}

// readConnections observes a mount of 198.51.100.4. In /sys its connections are numbered from the last to the first.
func readConnections(t *testing.T, age int, connections ...connection) *facts.Mount {
	t.Helper()
	files, queue := map[string]string{"/proc/self/mountinfo": oneMount}, 0
	statistics := fmt.Sprintf("device nas:/srv mounted on /mnt/a with fstype nfs4 statvers=1.1\n\tage:\t%d\n", age)
	for i, c := range connections {
		if c.flags != "OFFLINE" {
			statistics += fmt.Sprintf("\txprt:\trdma 0 0 %d 0 0 %d %d 0 0 0\n", min(c.replies, 1), c.replies+c.calls, c.replies)
		}
		dir := fmt.Sprintf("%s/switch-0/xprt-%d-rdma/", switchesDir, len(connections)-i)
		maps.Copy(files, map[string]string{
			dir + "dstaddr": c.peer, dir + "xprt_state": "state=" + c.flags, dir + "xprt_info": fmt.Sprint("tasks_queuelen=", c.calls),
		})
		queue += c.calls
	}
	files[mountstats], files[switchesDir+"/switch-0/xprt_switch_info"] = statistics, fmt.Sprint("queue_len=", queue)
	return &observe(t, files)[0]
}

func TestOneConnectionOfSeveral(t *testing.T) {
	const own, second = "198.51.100.4", "198.51.100.5"
	for name, c := range map[string]struct {
		before, after connection
		want          string
	}{
		"busy":         {connection{second, "CONNECTED", 50, 3}, connection{second, "CONNECTED", 70, 3}, ""},
		"idle":         {connection{second, "CONNECTED", 50, 0}, connection{second, "CONNECTED", 50, 0}, ""},
		"closed, idle": {connection{second, "BOUND", 50, 0}, connection{second, "BOUND", 50, 0}, ""},
		"never used":   {connection{second, "BOUND", 0, 0}, connection{second, "BOUND", 0, 0}, ""},
		"offline":      {connection{second, "OFFLINE", 50, 0}, connection{second, "OFFLINE", 50, 0}, ""},
		"stuck":        {connection{second, "CONNECTED", 50, 3}, connection{second, "CONNECTED", 50, 3}, "warning"},
		"reconnecting": {connection{second, "CONNECTING", 50, 3}, connection{second, "BOUND", 50, 3}, "fault"},
	} {
		earlier := readConnections(t, 100, connection{own, "CONNECTED", 500, 8}, c.before)
		later := readConnections(t, 105, connection{own, "CONNECTED", 900, 8}, c.after)
		nfstext.NoteChanges(earlier, later)
		if later.Transports[0].State == nil || later.Transports[0].State.Peer.String() != own {
			t.Fatalf("%s: the first connection has the state %+v", name, later.Transports[0].State)
		}
		f := stuckConnections(later, false)
		switch {
		case f == nil && c.want == "":
		case f == nil || string(f.Severity) != c.want || !strings.Contains(f.Title, "2 (to "+second):
			t.Errorf("%s: got %+v, want %q", name, f, c.want)
		}
		if remotes, _ := Remotes(later); (len(remotes) == 1) != (name == "never used" || name == "offline") {
			t.Errorf("%s: the addresses in use are %v", name, remotes)
		}
	}
}

func TestNoConnectionIsBlamedWhenNoneAnswers(t *testing.T) {
	silent := []connection{{"198.51.100.4", "CONNECTED", 500, 0}, {"198.51.100.5", "CONNECTING", 50, 1}}
	earlier, later := readConnections(t, 100, silent...), readConnections(t, 105, silent...)
	nfstext.NoteChanges(earlier, later)
	if f := stuckConnections(later, true); f != nil {
		t.Errorf("got %+v", f)
	}
}
