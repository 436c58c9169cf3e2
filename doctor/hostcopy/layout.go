package hostcopy

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
)

// Paths here lead from the root of a copy, with no slash at either end.

const (
	sosCommands = "sos_commands"
	sosDmesg    = sosCommands + "/kernel/dmesg"
)

// marks are what makes a folder a copy of a host. Any one will do.
var marks = []string{sosCommands, "sys/class", "proc/modules", "proc/mounts", "proc/self/mountinfo", "proc/fs/nfsd"}

func isCopy(dir string) bool {
	return slices.ContainsFunc(marks, func(mark string) bool { return has(dir, mark) })
}

func isThisHost(dir string) bool {
	root, _ := os.Stat("/")
	info, err := os.Stat(dir)
	return err == nil && os.SameFile(root, info)
}

func has(dir, name string) bool { return lstat(dir, name) != nil }

// lstat follows no link out of the folder. It returns nil for what is not there.
func lstat(dir, name string) os.FileInfo {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil
	}
	defer root.Close()
	info, _ := root.Lstat(name)
	return info
}

type layout struct {
	// observed matches what the observers may read, and bulk the large parts of that which they never do.
	observed, bulk *regexp.Regexp
	// commands matches the outputs in a sos archive that are parsed. It leaves out repeats such as
	// "dmesg -T", and ibswitches, which sos runs on RoCE hosts too, where it can only fail.
	commands *regexp.Regexp
	// logs matches the system's logs of this boot, and history those that reach further back.
	// Its group is the name that the rotated files of a log share.
	logs, history *regexp.Regexp
}

var paths = sync.OnceValue(func() layout {
	return layout{
		observed: regexp.MustCompile(`^(?:proc|sys|etc|lib$|(?:usr/)?(?:lib/(?:modules|modprobe\.d|systemd)|sbin)|usr/etc|` +
			`run/(?:mount|systemd|modprobe\.d)|dev/infiniband|var/lib/(?:nfs|dpkg/status)|installed-(?:rpms|debs)$|` +
			`sos_commands/(?:rpm/(?:sh_-c_)?rpm_.*-qa.*|dpkg/dpkg_-l|nfs/nfsconf_-d)$)(?:/|$)`),
		bulk: regexp.MustCompile(`^(?:sys/(?:fs|firmware|block|kernel/(?:debug|slab|tracing)|devices/system)|` +
			`proc/(?:irq|kallsyms|kcore|\d+/(?:task|fd|s?maps))|etc/(?:ssl|pki|selinux))(?:/|$)`),
		commands: regexp.MustCompile(`^sos_commands/(?:infiniband/(?:ibstat|ibv_dev|iblinkinfo|perfquery)|kernel/(?:dmesg|uname_-a)$|` +
			`pci/lspci_-nnvv$|nfs/nfsdctl_listener$|networking/ip_(?:-d_address|-s_-s_neigh_show)$)`),
		logs: regexp.MustCompile(`^sos_commands/logs/journalctl_.*--boot$`),
		history: regexp.MustCompile(`^(var/log/(?:messages|syslog|kern\.log)|sos_commands/logs/journalctl_--no-pager)` +
			`(?:[.-]\d+(?:\.gz|\.xz)?)?$`),
	}
})

// untailed returns the usual name of a text that was past sos's size limit. sos puts the end of such
// a text in sos_strings, and a link in its place. Any other name comes back as it is.
func untailed(name string) string {
	moved, inStrings := strings.CutPrefix(name, "sos_strings/")
	moved, tailed := strings.CutSuffix(moved, ".tailed")
	if !inStrings || !tailed {
		return name
	}
	if _, log, isLogFile := strings.Cut(moved, "/var.log."); isLogFile {
		return "var/log/" + log
	}
	return sosCommands + "/" + moved
}

// splitMember finds where the root of a copy could lie in the name of an archive's member.
func splitMember(name string) (root, path string, isSos, found bool) {
	names := strings.Split(name, "/")
	if i := slices.IndexFunc(names, func(n string) bool { return strings.HasPrefix(n, "sosreport-") }); i >= 0 &&
		i < len(names)-1 {
		return strings.Join(names[:i+1], "/"), strings.Join(names[i+1:], "/"), true, true
	}
	for i := range names {
		path, isSos := strings.Join(names[i:], "/"), names[i] == sosCommands || names[i] == "sos_strings"
		if isSos || paths().observed.MatchString(path) {
			return strings.Join(names[:i], "/"), path, isSos, true
		}
	}
	return "", "", false, false
}

// dayOfSos reads the date in the name of a sos archive's top folder. It is zero for any other copy.
func dayOfSos(prefix string) (day time.Time) {
	if match := regexp.MustCompile(`sosreport-[^/:]*-(\d{4}-\d\d-\d\d)[^/:]*/$`).FindStringSubmatch(prefix); match != nil {
		day, _ = time.Parse(time.DateOnly, match[1]) // What is no date gives none.
	}
	return day
}
