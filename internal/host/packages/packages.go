// Package packages tells the versions of a host's software from its files, and runs no program.
package packages

import "strings"

// List is dpkg's database, or the lists of packages in a sos archive. RPM's own database needs its library.
type List struct{ status, debs, rpms string }

// Read takes a function that returns the text of a file below the host's root, or "".
func Read(text func(name string) string) List {
	return List{
		status: "\n" + text("/var/lib/dpkg/status"),
		debs:   "\n" + text("/installed-debs"),
		rpms:   "\n" + text("/installed-rpms"),
	}
}

// Version returns the version, as its packager spells it, of the first of the packages that is installed, or "".
func (l List) Version(names ...string) string {
	for _, name := range names {
		for _, find := range []func(string) string{l.inStatus, l.inDebs, l.inRPMs} {
			if version := find(name); version != "" {
				return version
			}
		}
	}
	return ""
}

func (l List) inStatus(name string) string {
	_, entry, _ := strings.Cut(l.status, "\nPackage: "+name+"\n")
	entry, _, _ = strings.Cut(entry, "\n\n")
	if strings.Contains(entry, " config-files\n") { // It was removed, and not purged.
		return ""
	}
	_, version, _ := strings.Cut("\n"+entry, "\nVersion: ")
	return firstWord(version)
}

func (l List) inDebs(name string) string {
	for line := range strings.Lines(l.debs) {
		if !strings.Contains(line, name) {
			continue
		}
		const version = 2
		fields := strings.Fields(line)
		isInstalled := len(fields) > version && (fields[0] == "ii" || fields[0] == "hi")
		if isInstalled && strings.HasPrefix(fields[1]+":", name+":") { // The architecture may follow.
			return fields[version]
		}
	}
	return ""
}

func (l List) inRPMs(name string) string {
	for line := range strings.Lines(l.rpms) {
		rest, found := strings.CutPrefix(line, name+"-")
		if found && rest != "" && rest[0] >= '0' && rest[0] <= '9' { // A letter would go on with a longer name.
			return firstWord(rest)
		}
	}
	return ""
}

func firstWord(text string) string {
	if end := strings.IndexAny(text, " \t\r\n"); end >= 0 {
		text = text[:end]
	}
	return strings.Clone(text)
}
