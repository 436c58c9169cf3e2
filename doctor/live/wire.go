package live

import (
	"encoding/json"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// wireHost carries a host between processes. A target's mount is one of the host's mounts, so it
// travels as an index: that halves the message, and keeps the two the same value.
type wireHost struct{ *facts.Host }

type hostMessage struct {
	Host facts.Host
	// MountOf holds an index into the mounts, or -1, for each target.
	MountOf []int
}

func (w wireHost) message() hostMessage {
	indexOf := map[*facts.Mount]int{}
	for i := range w.Mounts {
		indexOf[&w.Mounts[i]] = i
	}
	m := hostMessage{Host: *w.Host}
	m.Host.Targets = slices.Clone(w.Targets)
	for i := range m.Host.Targets {
		m.MountOf = append(m.MountOf, -1)
		if index, listed := indexOf[m.Host.Targets[i].Mount]; listed {
			m.MountOf[i], m.Host.Targets[i].Mount = index, nil
		}
	}
	return m
}

func (m *hostMessage) host() *facts.Host {
	for i, mount := range m.MountOf {
		if mount >= 0 {
			m.Host.Targets[i].Mount = &m.Host.Mounts[mount]
		}
	}
	return &m.Host
}

func (w wireHost) MarshalJSON() ([]byte, error) { return json.Marshal(w.message()) }

func (w *wireHost) UnmarshalJSON(data []byte) error {
	var m hostMessage
	if err := json.Unmarshal(data, &m); err != nil {
		return err
	}
	w.Host = m.host()
	return nil
}
