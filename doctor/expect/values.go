package expect

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"
	"go.yaml.in/yaml/v3"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/file/yamlfile"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// words is a list, or one value that stands for a list of one.
type words []string

func (w *words) UnmarshalYAML(node *yaml.Node) error {
	if node.Kind == yaml.ScalarNode {
		*w = words{node.Value}
		return nil
	}
	return node.Decode((*[]string)(w))
}

// options are mount options, in a list or joined by commas as in fstab. They are kept in the
// spelling of /proc/mounts.
type options []option

type option struct{ name, value string }

func (o option) String() string { return strings.TrimSuffix(o.name+"="+o.value, "=") }

func (o options) String() string {
	var all []string
	for _, one := range o {
		all = append(all, one.String())
	}
	return strings.Join(all, ",")
}

func (o options) MarshalYAML() (any, error) { return o.String(), nil }

func (o *options) UnmarshalYAML(node *yaml.Node) error {
	var entries words
	if err := node.Decode(&entries); err != nil {
		return err
	}
	for text := range strings.FieldsSeq(strings.ReplaceAll(strings.Join(entries, " "), ",", " ")) {
		name, value, _ := strings.Cut(text, "=")
		switch name {
		case "rdma", "tcp", "udp":
			name, value = "proto", name
		case "nfsvers":
			name = "vers"
		case "rsize", "wsize":
			var size units.Size
			if err := size.Set(value); err != nil {
				return yamlfile.Invalid(node, "%s: %v", text, err)
			}
			value = strconv.FormatInt(int64(size), 10)
		case "defaults", "_netdev", "nofail", "noauto", "auto", "bg", "fg", "retry", "actimeo", "intr", "nointr":
			return yamlfile.Invalid(node, "the kernel does not show %s; write the options as /proc/mounts does", name)
		}
		*o = append(*o, option{name, value})
	}
	return nil
}

// linkRate is in Gb/s, the unit of ibstat, which a bare number means too.
type linkRate float64

func (r linkRate) MarshalYAML() (any, error) { return fmt.Sprintf("%g Gb/s", r), nil }

func (r *linkRate) UnmarshalYAML(node *yaml.Node) error {
	syntax := regexp.MustCompile(`^(\d+(?:\.\d+)?) ?(?:G|Gb|GbE|Gbit|Gbps|Gb/s|Gb/sec|Gbit/s)?$`)
	match := syntax.FindStringSubmatch(node.Value)
	if match == nil {
		return yamlfile.Invalid(node, "%q is no link rate; write it as 100 or 100 Gb/s", node.Value)
	}
	rate, err := strconv.ParseFloat(match[1], 64)
	*r = linkRate(rate)
	return err
}

// bandwidth is in bytes a second. It needs a unit, since bits and bytes are both usual.
type bandwidth float64

func (b bandwidth) MarshalYAML() (any, error) {
	const leastWithAPrefix = 1000
	return units.ByteRate(max(float64(b), leastWithAPrefix)), nil
}

func (b *bandwidth) UnmarshalYAML(node *yaml.Node) error {
	match := regexp.MustCompile(`^(\d+(?:\.\d+)? ?[kKMGT]i?)(B|b|bit)(?:/s|/sec|ps)$`).FindStringSubmatch(node.Value)
	if match == nil {
		return yamlfile.Invalid(node, "%q is no bandwidth; write it as 2 GB/s, 500 MiB/s or 16 Gb/s", node.Value)
	}
	amount, err := humanize.ParseBytes(match[1] + "B")
	if err != nil {
		return yamlfile.Invalid(node, "%q is too large", node.Value)
	}
	*b = bandwidth(amount)
	if match[2] != "B" {
		*b /= 8
	}
	return nil
}
