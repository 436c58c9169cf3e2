package processes

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

// owners names users and jobs from the host's own files, each read at most once. It asks no name service:
// that would send a query, and can hang with the network.
type owners struct {
	tree *hosttree.Tree
	// users are by number, and pods by UID.
	users, pods map[string]string
}

func (o *owners) describe(proc *procFiles, pid int, leader status) facts.Process {
	p := facts.Process{PID: pid, Program: leader.name, User: o.user(strconv.FormatUint(leader.uid, 10))}
	p.JobKind, p.Job = jobOf(string(proc.read(strconv.Itoa(pid) + "/cgroup")))
	if p.JobKind == "pod" {
		p.Job = o.pod(strings.ReplaceAll(p.Job, "_", "-"))
	}
	return p
}

func (o *owners) user(uid string) string {
	if o.users == nil {
		o.users = map[string]string{}
		for line := range strings.Lines(o.tree.Value("/etc/passwd")) {
			if fields := strings.SplitN(line, ":", 4); len(fields) == 4 {
				o.users[fields[2]] = cmp.Or(o.users[fields[2]], fields[0])
			}
		}
	}
	return cmp.Or(o.users[uid], uid)
}

// pod returns NAMESPACE/NAME, by the kubelet's folders of logs, or else the UID.
func (o *owners) pod(uid string) string {
	if o.pods == nil {
		o.pods = map[string]string{}
		for _, dir := range o.tree.List("/var/log/pods", "*") {
			if parts := strings.Split(path.Base(dir), "_"); len(parts) == 3 {
				o.pods[parts[2]] = parts[0] + "/" + parts[1]
			}
		}
	}
	return cmp.Or(o.pods[uid], uid)
}

type jobPattern struct {
	kind    string
	pattern *regexp.Regexp
}

// jobPatterns fit both versions of cgroups, with and without systemd. A job comes before the container in it.
var jobPatterns = sync.OnceValue(func() []jobPattern {
	return []jobPattern{
		{"job", regexp.MustCompile(`slurm.*/job_(\d+)`)},
		{"pod", regexp.MustCompile(`[/-]pod([0-9a-f]{8}[0-9a-f_-]{24,28})`)},
		{"container", regexp.MustCompile(`(?:docker|libpod|containerd|crio|nerdctl)[/-]([0-9a-f]{12})[0-9a-f]{52}`)},
		{"container", regexp.MustCompile(`/lxc(?:\.payload\.|/)([^/\n]+)`)},
		{"service", regexp.MustCompile(`/system\.slice/(?:[^/\n]+\.slice/)*([^/\n]+)\.service`)},
	}
})

func jobOf(cgroups string) (kind, name string) {
	for _, job := range jobPatterns() {
		if match := job.pattern.FindStringSubmatch(cgroups); match != nil {
			return job.kind, match[1]
		}
	}
	return "", ""
}
