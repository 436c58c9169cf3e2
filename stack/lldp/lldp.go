// Package lldp finds the switch that an interface is cabled to. It never sends: a switch may reconfigure its port
// by what it hears.
package lldp

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/units"
)

// Neighbour is a switch or a router, in its own words.
type Neighbour struct {
	Name, Chassis, Port string
	// Sender is the hardware address that its frame came from, if that is known.
	Sender string
	facts.Announcement
	// Origin is "LLDP" or "lldpd".
	Origin string
}

// Find asks a running lldpd, and otherwise listens for as long as patience allows. The error says why there is no
// neighbour, which proves nothing: switches speak every 30 s, and some adapters keep their frames to themselves.
func Find(ctx context.Context, iface string, patience time.Duration) (Neighbour, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if n, found := askDaemon(ctx, iface); found {
		return n, nil
	}
	n, err := listen(ctx, iface)
	switch {
	case errors.Is(err, os.ErrPermission):
		return n, errors.New("listening for LLDP takes root")
	case err != nil && ctx.Err() != nil:
		return n, fmt.Errorf("none spoke LLDP within %s", units.Duration(patience))
	}
	return n, err
}

// portName prefers a description to a hardware address, by which nobody finds a port.
func portName(id string, isAddress bool, description string) string {
	if isAddress && description != "" {
		return description
	}
	return id
}

// tidy makes text of a peer's bytes. Renderers take care of control characters, but two spaces after a
// colon would pass for the start of a step's command.
func tidy(text string) string {
	return strings.Join(strings.Fields(strings.ToValidUTF8(strings.TrimRight(text, "\x00"), "?")), " ")
}
