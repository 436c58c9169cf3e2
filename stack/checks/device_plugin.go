package checks

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
)

var devicePluginChecks = []diagnosis.Check{devicePlugin}

var devicePlugin = diagnosis.Check{
	For: condition.NoDeviceForPods, PerHost: true,
	Run: func(p *diagnosis.Pass) {
		plugin := p.Host.Tools.DevicePlugin
		if plugin == nil {
			return
		}
		f := diagnosis.Sighting{
			Title:    "Kubernetes' RDMA device plugin offers no device",
			Evidence: evidence(plugin.MissingSource, plugin.OfferedSource), Confidence: diagnosis.Likely,
		}
		switch {
		case plugin.Offered == nil:
			f.Title = fmt.Sprintf("Kubernetes' RDMA device plugin passes over an adapter that has no %s file",
				plugin.Missing)
			f.Detail = "That is harmless if the adapter is not meant for RDMA."
			f.Confidence = diagnosis.Possible
		case *plugin.Offered > 0:
			p.Vouch("Kubernetes' device plugin offers RDMA devices to pods")
			return
		case plugin.Missing != "":
			f.Title += fmt.Sprintf(": it finds no %s file for the adapters", plugin.Missing)
		}
		p.Report(f)
	},
}
