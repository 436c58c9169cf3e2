package stream

// fileHosts is what the names of files have said of their hosts. One name alone tells nothing apart, and may be a
// ticket's as well as a host's. So the first stands for the unnamed host, until a second one or the text confirms it.
type fileHosts struct {
	first string
	// pending is the unnamed host while it stands in for the first name.
	pending *host
	// mixed says that a file without a host in its name was read too, so that the unnamed host must stay unnamed.
	mixed bool
}

// ofFile returns the host for the lines of a file that name none. The name is that in its path, and may be empty.
func (t *hostTable) ofFile(name string) *host {
	f := &t.files
	switch {
	case name == "":
		f.mixed = true
	case f.first == "" && t.byName[name] == nil:
		f.first, f.pending = name, t.named("")
		return f.pending
	case name == f.first && f.pending != nil:
		return f.pending
	default:
		t.confirmFirstFile()
	}
	return t.named(name)
}

func (t *hostTable) confirmFirstFile() {
	f := &t.files
	if f.pending == nil || f.mixed {
		return
	}
	f.pending.facts.Name = f.first
	if role := roleOfName(f.first); role != "" {
		f.pending.facts.Role = role
	}
	delete(t.byName, "")
	t.byName[f.first], f.pending = f.pending, nil
}
