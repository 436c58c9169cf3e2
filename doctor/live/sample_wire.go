package live

import (
	"encoding/binary"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// sampleMessage carries the mounts' counters packed. As JSON objects, those of 500 mounts cost a quarter of a sample.
type sampleMessage struct {
	Host  hostMessage
	Names []string
	// Counters has varints for each set: its size plus 1, or 0 for nil, and then an index into Names and a value
	// for each counter.
	Counters []byte
}

func eachCounterSet(mounts []facts.Mount, visit func(*facts.Counters)) {
	for i := range mounts {
		visit(&mounts[i].Counters)
		for j := range mounts[i].Transports {
			visit(&mounts[i].Transports[j].Counters)
		}
	}
}

func packSample(host *facts.Host) sampleMessage {
	m := sampleMessage{Host: wireHost{host}.message()}
	mounts := slices.Clone(host.Mounts)
	for i := range mounts {
		mounts[i].Transports = slices.Clone(mounts[i].Transports)
	}
	m.Host.Host.Mounts = mounts
	indexOf := map[string]uint64{}
	eachCounterSet(mounts, func(set *facts.Counters) {
		size := uint64(len(*set))
		if *set != nil {
			size++
		}
		m.Counters = binary.AppendUvarint(m.Counters, size)
		for name, value := range *set {
			index, known := indexOf[name]
			if !known {
				index = uint64(len(m.Names))
				indexOf[name], m.Names = index, append(m.Names, name)
			}
			m.Counters = binary.AppendUvarint(binary.AppendUvarint(m.Counters, index), value)
		}
		*set = nil
	})
	return m
}

func (m *sampleMessage) unpack() *facts.Host {
	rest := m.Counters
	next := func() uint64 {
		value, length := binary.Uvarint(rest)
		rest = rest[length:]
		return value
	}
	eachCounterSet(m.Host.Host.Mounts, func(set *facts.Counters) {
		size := next()
		if size == 0 {
			return
		}
		*set = make(facts.Counters, size-1)
		for range size - 1 {
			name := m.Names[next()]
			(*set)[name] = next()
		}
	})
	return m.Host.host()
}
