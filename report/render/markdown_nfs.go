package render

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func (m *markdown) mounts(mounts []*facts.Mount) {
	var rows [][]string
	for _, mount := range mounts {
		name := fmt.Sprintf("%s:%s on %s", mount.Server, mount.Export, mount.MountPoint)
		if address := mount.Address.String(); mount.Address.IsValid() && strings.Trim(mount.Server, "[]") != address {
			name += " (" + address + ")"
		}
		rows = append(rows,
			[]string{name, string(mount.Maker), spellOptions(mount.Options), spellOptions(mount.Requested)})
	}
	m.titledTable("Mounts", []string{"Mount", "Server", "Options in effect", "Asked for"}, m.foldAlike(rows))
}

// spellOptions puts a space after each comma, so that a table's cell can wrap. It leaves out the addresses, which
// stand beside it and would keep the rows from folding.
func spellOptions(options map[string]string) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(options)) {
		if name != "addr" && name != "clientaddr" && name != "mountaddr" {
			all = append(all, strings.TrimSuffix(name+"="+options[name], "="))
		}
	}
	return known(all...)
}

func (m *markdown) server(s *facts.Server) {
	if s == nil {
		return
	}
	var listeners, settings []string
	for _, l := range s.Listeners {
		listeners = append(listeners, fmt.Sprint(l.Protocol, " ", l.Port))
	}
	if listeners == nil && s.ListenerList != nil {
		listeners = []string{"none"}
	}
	slices.Sort(listeners)
	for _, key := range slices.Sorted(maps.Keys(s.Config)) {
		settings = append(settings, key+"="+s.Config[key].Value)
	}
	threads := ""
	if s.Threads != nil {
		threads = strconv.Itoa(*s.Threads)
	}
	m.paragraph("#### NFS server")
	m.items([][2]string{
		{"Threads", threads},
		{"Listeners", known(slices.Compact(listeners)...)},
		{"nfs.conf", known(settings...)},
		{"svcrdma", spellCounters(s.Settings, "")},
		{"NFSv4 clients", labelled("%d", len(s.Clients))},
	})
	var rows [][]string
	for _, export := range s.Exports {
		rows = append(rows, []string{export.Path + " to " + export.Clients, strings.Join(export.Options, ", ")})
	}
	m.table([]string{"Export", "Options"}, m.foldAlike(rows))
}
