package mounts

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/host/nfstext"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/hosttree"
)

const nfsmountConf = "/etc/nfsmount.conf"

// section is a heading of nfsmount.conf, in lower case: "server" and a name, for instance.
type section struct{ kind, name string }

// Defaults are the settings of nfsmount.conf, which mount.nfs adds to the options that it is given.
type Defaults map[section]map[string]facts.Setting

// ReadDefaults reads nfsmount.conf and its drop-ins.
func ReadDefaults(tree *hosttree.Tree) Defaults {
	defaults := Defaults{}
	for _, file := range append([]string{nfsmountConf}, tree.List(nfsmountConf+".d", "[^.]*.conf")...) {
		lines, _ := tree.Lines(file)
		var current section
		for _, line := range hosttree.JoinContinued(lines) {
			if heading, ok := nfstext.ConfSection(line.Text); ok {
				kind, name, _ := strings.Cut(heading, `"`)
				current = section{strings.TrimSpace(kind), strings.TrimSuffix(name, `"`)}
				continue
			}
			key, value, ok := nfstext.ConfSetting(line.Text)
			if !ok || value == "" {
				continue
			}
			if defaults[current] == nil {
				defaults[current] = map[string]facts.Setting{}
			}
			defaults[current][key] = facts.Setting{Value: value, Source: line}
		}
	}
	return defaults
}

// Apply adds what the request leaves open: first from its mount point's section, then its server's, then the
// global one.
func (d Defaults) Apply(r *facts.MountRequest) {
	if len(d) == 0 {
		return
	}
	r.Options = maps.Clone(r.Options)
	var firstVersion facts.Setting
	for _, s := range []section{
		{"mountpoint", strings.ToLower(r.MountPoint)}, {"server", strings.ToLower(r.Server)}, {"nfsmount_global_options", ""},
	} {
		for _, key := range slices.Sorted(maps.Keys(d[s])) {
			setting := d[s][key]
			name, value := asOption(key, setting.Value)
			switch {
			case key == "defaultvers":
				firstVersion = cmp.Or(firstVersion, setting)
			case !strings.HasPrefix(key, "default") && !decided(r.Options, name, value):
				r.Options[name] = value
				r.Defaults = append(r.Defaults, setting.Source)
			}
		}
	}
	// Defaultvers is where the negotiation starts, and it never goes upwards.
	if firstVersion.Value == "3" && nfstext.Version(r.Options) == "" {
		r.Options["vers"] = "3"
		r.Defaults = append(r.Defaults, firstVersion.Source)
	}
}

// asOption turns "Soft=True" into the flag soft, and "Rsize=32k" into rsize=32768.
func asOption(key, value string) (name, converted string) {
	name = cmp.Or(map[string]string{"background": "bg", "foreground": "fg"}[key], key)
	lower := strings.ToLower(value)
	switch lower {
	case "true":
		return name, ""
	case "false":
		return cmp.Or(map[string]string{"bg": "fg", "fg": "bg"}[name], "no"+name), ""
	}
	last := len(lower) - 1
	number, err := strconv.ParseUint(lower[:last], 0, 32)
	if power := strings.IndexByte("kmg", lower[last]) + 1; power > 0 && err == nil {
		return name, strconv.FormatUint(number<<(10*power), 10)
	}
	if name == "proto" || name == "sec" {
		return name, lower
	}
	return name, value
}

// decided reports whether the options already settle what this one would.
func decided(options map[string]string, name, value string) bool {
	alone := map[string]string{name: value}
	return has(options, name) || contradicts(options, name) ||
		nfstext.Version(alone) != "" && nfstext.Version(options) != "" ||
		nfstext.Protocol(alone) != "" && nfstext.Protocol(options) != ""
}
