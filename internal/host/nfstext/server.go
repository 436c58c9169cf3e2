package nfstext

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// PortlistLine reads a line of /proc/fs/nfsd/portlist, such as "rdma 20049".
func PortlistLine(seen facts.Source) (facts.Listener, bool) {
	protocol, rest, _ := strings.Cut(strings.TrimSpace(seen.Text), " ")
	port := number(strings.TrimSpace(rest))
	if transportFields[protocol] == nil || port == 0 || port > 65535 {
		return facts.Listener{}, false
	}
	return facts.Listener{Protocol: protocol, Port: port, Source: seen}, true
}

// ExportsLine reads a line of /etc/exports, etab or exportfs -v: a path and its clients.
func ExportsLine(seen facts.Source) []facts.Export {
	path, fields := splitExportsLine(seen.Text)
	if path == "" {
		return nil
	}
	var exports []facts.Export
	var defaults string
	for _, field := range fields {
		if options, ok := strings.CutPrefix(field, "-"); ok {
			defaults = options
			continue
		}
		client, options, _ := strings.Cut(strings.TrimSuffix(field, ")"), "(")
		if client == "" || client == "<world>" {
			client = "*"
		}
		exports = append(exports, facts.Export{
			Path: path, Clients: client, Options: splitExportOptions(defaults + "," + options), Source: seen,
		})
	}
	if exports == nil {
		return []facts.Export{{Path: path, Clients: "*", Options: splitExportOptions(defaults), Source: seen}}
	}
	return exports
}

// SpacedExports returns what was meant by each "CLIENT (OPTIONS)" of a line of /etc/exports.
// exportfs reads that as two entries: the client with the defaults, and every host with the options.
func SpacedExports(seen facts.Source) []facts.Export {
	path, fields := splitExportsLine(seen.Text)
	var meant []facts.Export
	for i := 1; i < len(fields); i++ {
		client := fields[i-1]
		if fields[i][0] == '(' && client[0] != '-' && !strings.Contains(client, "(") {
			options := splitExportOptions(strings.Trim(fields[i], "()"))
			meant = append(meant, facts.Export{Path: path, Clients: client, Options: options, Source: seen})
		}
	}
	return meant
}

// splitExportsLine returns nothing for a line that does not start with a path.
func splitExportsLine(text string) (path string, fields []string) {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "#")
	var clients string
	if quoted, ok := strings.CutPrefix(line, `"`); ok {
		path, clients, _ = strings.Cut(quoted, `"`)
	} else if end := strings.IndexAny(line, " \t"); end > 0 {
		path, clients = line[:end], line[end:]
	} else {
		path = line
	}
	if !strings.HasPrefix(path, "/") {
		return "", nil
	}
	return Unescape(path), strings.Fields(clients)
}

func splitExportOptions(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

// ConfSection reads a heading of nfs.conf, such as "[nfsd]", in lower case.
func ConfSection(line string) (string, bool) {
	inner, ok := strings.CutPrefix(strings.TrimSpace(line), "[")
	name, _, closed := strings.Cut(inner, "]")
	return strings.ToLower(strings.TrimSpace(name)), ok && closed
}

// ConfSetting reads an assignment of nfs.conf as nfs-utils does. The key is in lower case.
func ConfSetting(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(line, "=")
	key, value = strings.ToLower(strings.TrimSpace(key)), strings.TrimSpace(value)
	if !ok || key == "" || strings.Trim(key, "abcdefghijklmnopqrstuvwxyz0123456789._-") != "" {
		return "", "", false
	}
	if value != "" && (value[0] == '"' || value[0] == '\'') {
		value, _, ok = strings.Cut(value[1:], value[:1])
		return key, value, ok
	}
	if comment := strings.IndexAny(value, "#;"); comment >= 0 {
		value = strings.TrimSpace(value[:comment])
	}
	return key, value, true
}
