package expect

import "github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"

const orCorrectTheFile = "If the host is right, correct the --expect file."

// Checks compares hosts with the expectations. Their findings are symptoms, so that a cause that
// another check finds becomes the verdict.
func (e *Expectations) Checks() []diagnosis.Check {
	return []diagnosis.Check{{
		Code: "adapter.expected-device", Layer: diagnosis.Adapter, Confidence: diagnosis.Certain, Symptom: true, PerHost: true,
		Summary:     "A device that the site expects is absent",
		Explanation: "The adapter has failed, its driver is not loaded, or it has another name on this host.",
		Fix:         []string{"See whether the adapter is on the bus and has a driver:  lspci -k", orCorrectTheFile},
		CausedBy:    []string{"adapter.*", "modules.*"},
		Run:         e.eachPortRule(missingDevice),
	}, {
		Code: "adapter.expected-firmware", Layer: diagnosis.Adapter, Severity: diagnosis.Warning, Confidence: diagnosis.Certain, Symptom: true, PerHost: true,
		Summary:     "An adapter's firmware is not the one that the site expects",
		Explanation: "A replaced card, or an update that waits for a power cycle, leaves a host on other firmware than its neighbours.",
		Fix:         []string{"Install the site's firmware with the vendor's tool, and reset the adapter.", orCorrectTheFile},
		Run:         e.eachPort(otherFirmware),
	}, {
		Code: "port.expected-active", Layer: diagnosis.Port, Confidence: diagnosis.Certain, Symptom: true, PerHost: true,
		Summary:     "A port that the site expects is not active",
		Explanation: "The site names this port as one that must work, whether or not a mount uses it now.",
		Fix:         []string{"Check its cable and its switch port, and look at its state:  rdma link", orCorrectTheFile},
		CausedBy:    []string{"adapter.*", "port.*"},
		Run:         e.eachPortRule(noActivePort),
	}, {
		Code: "port.expected-rate", Layer: diagnosis.Port, Severity: diagnosis.Warning, Confidence: diagnosis.Certain, Symptom: true, PerHost: true,
		Summary:     "A link is slower than the site expects",
		Explanation: "A link trains down when a cable or a connector is bad, or when the switch port is set to a lower speed.",
		Fix:         []string{"Reseat or replace the cable, and compare the switch port's speed.", orCorrectTheFile},
		Run:         e.eachPort(lowerRate),
	}, {
		Code: "network.expected-mtu", Layer: diagnosis.Network, Severity: diagnosis.Warning, Confidence: diagnosis.Certain, Symptom: true, PerHost: true,
		Summary:     "An MTU is not the one that the site expects",
		Explanation: "On RoCE, hosts that disagree about the MTU lose large messages while small ones arrive.",
		Fix:         []string{"Set the site's MTU in the interface's permanent configuration, then mount again.", orCorrectTheFile},
		Run:         e.eachPort(otherMTU),
	}, {
		Code: "nfs.expected-mount", Layer: diagnosis.NFS, Confidence: diagnosis.Certain, Symptom: true, PerHost: true,
		Summary:     "A mount that the site expects is absent",
		Explanation: "Programs that use the path see the bare directory. An automounted path is absent until it is used.",
		Fix:         []string{"Find out why it does not mount:  nfsrdma-doctor diagnose SERVER:/EXPORT", orCorrectTheFile},
		CausedBy:    []string{"adapter.*", "modules.*", "port.*", "network.*", "traffic.*", "rpc.*"},
		Run:         e.missingMounts,
	}, {
		Code: "nfs.expected-options", Layer: diagnosis.NFS, Severity: diagnosis.Warning, Confidence: diagnosis.Certain, Symptom: true, PerHost: true,
		Summary:     "A mount's options are not those that the site expects",
		Explanation: "These are the options in effect. The server can lower rsize and wsize, and a mount inherits the transport of an earlier one.",
		Fix:         []string{"Correct the options in fstab or the automounter's map, and mount again.", orCorrectTheFile},
		Run:         e.otherOptions,
	}, {
		Code: "data.expected-bandwidth", Layer: diagnosis.Data, Severity: diagnosis.Warning, Confidence: diagnosis.Possible, Side: diagnosis.UnknownSide, Symptom: true,
		Summary:     "A mount reads more slowly than the site expects",
		Explanation: "The link, the server's storage or other load may limit it, and a short read understates a fast mount.",
		Fix: []string{
			"Measure over a larger file:  nfsrdma-doctor verify PATH",
			"Measure the wire alone, with 'nfsrdma-doctor traffic serve' on the server:  nfsrdma-doctor traffic run SERVER",
		},
		CausedBy: []string{"adapter.*", "port.*", "network.*", "traffic.*", "port.expected-rate"},
		Run:      e.lowerBandwidth,
	}}
}
