//go:build !linux

package kernel

import (
	"errors"
	"net/netip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// This file stands in for the Linux files, which hold the documentation.

func Interfaces() ([]facts.Interface, []facts.Neighbour, error) {
	return nil, nil, errors.ErrUnsupported
}
func RouteTo(netip.Addr) (Route, error)    { return Route{}, errors.ErrUnsupported }
func QP1State(string, int) string          { return "" }
func Health(string) []facts.HealthReporter { return nil }

func (Ethernet) Statistics(string) facts.Counters     { return nil }
func (Ethernet) FlowControl(string) facts.FlowControl { return facts.FlowControl{} }
func (Ethernet) LinkStatus(string) facts.LinkStatus   { return facts.LinkStatus{} }
func (Ethernet) Optics(string) *facts.Optics          { return nil }
