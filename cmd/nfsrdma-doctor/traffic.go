package main

import (
	"errors"
	"math"

	"github.com/spf13/cobra"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func init() { commands = append(commands, newTrafficCommand) }

func newTrafficCommand() *cobra.Command {
	group := asGroup(&cobra.Command{
		Use:   "traffic",
		Short: "Test RDMA between two hosts, without NFS",
		Example: `  nfsrdma-doctor traffic serve            # on one host
  nfsrdma-doctor traffic run 192.0.2.1    # on the other`,
	})
	group.AddCommand(newTrafficServeCommand(), newTrafficRunCommand())
	return group
}

// addPortFlags adds the flags that name a port, and returns the function that reads them.
func addPortFlags(cmd *cobra.Command) func() (facts.PortChoice, error) {
	flags := cmd.Flags()
	device := flags.String("device", "",
		"the RDMA `device` that the route should select; with --no-cm on the client, the one to use")
	port := flags.Uint("port", 0, "the `number` of the device's port, taken as --device is")
	gidIndex := flags.Uint8("gid-index", 0, "the `index` of the port's GID, taken as --device is")
	return func() (facts.PortChoice, error) {
		choice := facts.PortChoice{Device: *device, Port: int(*port)}
		if flags.Changed("port") && (*port == 0 || *port > math.MaxUint8) {
			return choice, usageError(cmd, errors.New("--port counts from 1 and names a port of the RDMA device; a TCP port goes in HOST:PORT, or in --listen"))
		}
		if flags.Changed("gid-index") {
			choice.GIDIndex = new(int(*gidIndex))
		}
		return choice, nil
	}
}
