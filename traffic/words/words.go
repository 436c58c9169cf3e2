// Package words describes the traffic tests' facts, alike in progress lines and in findings.
package words

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/outcome"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// Way names a way of connecting.
func Way(noCM bool) string {
	if noCM {
		return "without RDMA CM"
	}
	return "through RDMA CM"
}

// Port writes "mlx5_0 port 1".
func Port(e facts.Endpoint) string {
	if e.Device == "" {
		return "no device"
	}
	return fmt.Sprintf("%s port %d", e.Device, e.Port)
}

// GID writes "3 (::ffff:192.0.2.1)", or as much of it as is known.
func GID(e facts.Endpoint) string {
	if e.GIDIndex == nil {
		return e.GID
	}
	return fmt.Sprintf("%d (%s)", *e.GIDIndex, e.GID)
}

// Endpoint writes all that was selected.
func Endpoint(e facts.Endpoint) string {
	parts := []string{Port(e)}
	if e.Fabric != "" {
		parts = append(parts, e.Fabric)
	}
	if e.GID != "" {
		parts = append(parts, "GID "+GID(e))
	}
	if e.PathMTU > 0 {
		parts = append(parts, fmt.Sprint("MTU ", e.PathMTU))
	}
	return strings.Join(parts, ", ")
}

// Direction says which way a payload travels.
func Direction(toServer bool) string {
	if toServer {
		return "client to server"
	}
	return "server to client"
}

// Transfer writes "Write of 4 KiB, client to server".
func Transfer(t facts.Transfer) string {
	switch t.Purpose {
	case facts.ForLatency:
		return "latency test at " + units.Exact(t.Size)
	case facts.ForBandwidth:
		return fmt.Sprintf("%s bandwidth test at %s, %s", t.Operation, units.Exact(t.Size), Direction(t.ToServer))
	}
	return fmt.Sprintf("%s of %s, %s", t.Operation, units.Bytes(t.Size), Direction(t.ToServer))
}

// Failure names the stage and what happened.
func Failure(f *facts.RDMAFailure) string {
	return "failed in " + f.Stage.Words() + ": " + outcome.Describe(f)
}

// Corruption says where a payload differs.
func Corruption(c *facts.Corruption) string {
	return fmt.Sprintf("%s wrong, the first at offset %s (%#02x for %#02x)",
		units.Bytes(c.Bytes), units.Count(c.Offset), c.Got, c.Want)
}

// Printable keeps a peer's text from steering the terminal.
func Printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return '?'
		}
		return r
	}, text)
}
