package hostcopy

import (
	"reflect"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// merge fills in a host from those parsed from its own texts, and returns the ones that are other hosts.
func merge(host *facts.Host, parsed []*facts.Host) (others []*facts.Host) {
	for _, p := range parsed {
		short, _, _ := strings.Cut(host.Name, ".")
		if p.Name != "" && p.Name != "localhost" && host.Name != "" && !strings.EqualFold(p.Name, short) {
			others = append(others, p)
			continue
		}
		fillByKey(&host.Devices, p.Devices, func(d facts.Device) string { return d.Name })
		fillByKey(&host.PCI, p.PCI, func(d facts.PCIDevice) string { return strings.TrimPrefix(d.Address, "0000:") })
		// The commands show kinds and addresses outright, where a partial /sys leaves them to be guessed.
		fillByKey(&p.Network.Interfaces, host.Network.Interfaces, func(i facts.Interface) string { return i.Name })
		host.Network.Interfaces = p.Network.Interfaces
		addLog(&host.Log, p.Log)
		host.Gaps = append(host.Gaps, p.Gaps...)
		p.Log.Events, p.Log.Boots, p.Log.End = nil, nil, facts.Moment{}
		fill(reflect.ValueOf(host).Elem(), reflect.ValueOf(p).Elem())
	}
	return others
}

func fillByKey[T any](list *[]T, more []T, key func(T) string) {
	for _, item := range more {
		if i := slices.IndexFunc(*list, func(known T) bool { return key(known) == key(item) }); i >= 0 {
			fill(reflect.ValueOf(&(*list)[i]).Elem(), reflect.ValueOf(item))
		} else {
			*list = append(*list, item)
		}
	}
}

// fill gives what was not observed its value in other. It rests on facts using zero for "not observed".
func fill(value, other reflect.Value) {
	switch {
	case value.IsZero():
		value.Set(other)
	case other.IsZero(), value.Type() == reflect.TypeFor[facts.Source]():
	case value.Kind() == reflect.Pointer && value.Elem().Kind() == reflect.Struct:
		fill(value.Elem(), other.Elem())
	case value.Kind() == reflect.Struct:
		for i := range value.NumField() {
			if value.Field(i).CanSet() {
				fill(value.Field(i), other.Field(i))
			}
		}
	}
}
