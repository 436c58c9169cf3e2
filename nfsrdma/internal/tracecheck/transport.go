package tracecheck

import (
	"fmt"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/codes"
)

func transportChecks() []diagnosis.Check {
	return []diagnosis.Check{{
		Code: "rpc.trace-bad-header", Layer: diagnosis.RPC, Side: diagnosis.UnknownSide,
		Summary: "The two ends disagree about an RPC-over-RDMA message",
		Explanation: "The wire delivered it, and its receiver could not use the header or the chunks in it. A call that gets RDMA_ERROR " +
			"fails with EIO. The cause is a bug in one end's transport, or a server that takes fewer segments than the client offers.",
		Fix: []string{
			"Smaller transfers need fewer segments: add rsize=65536,wsize=65536 to the mount's options, and mount it again.",
			"Bring the client's kernel and the server's software up to date. Until then change the transport to proto=tcp, without port=.",
		},
		CausedBy: []string{"rpc.known-bug"}, Explains: afterLoss("rpc.bad-replies", "traffic.trace-large-lost"), Run: ofIncidents(badHeader),
	}, {
		Code: "rpc.trace-post-failed", Layer: diagnosis.RPC,
		Summary: "The transport could not hand its work to the adapter",
		Explanation: "The driver refused a work request, or the call could not be built. ENOMEM means that the queue is full, and " +
			"EINVAL that the device does not take such a request. After another error it only shows that the connection had failed.",
		Fix: []string{
			"Look for an earlier error, and for the driver's messages:  dmesg",
			"Bring the kernel and the adapter's driver up to date.",
		},
		CausedBy: causedBy("traffic.*"), Explains: afterConnects("rpc.marshal-failures"), Run: ofIncidents(postFailed),
	}, {
		Code: "adapter.trace-dma-mapping", Layer: diagnosis.Adapter,
		Summary:     "Memory could not be mapped for the adapter",
		Explanation: "The IOMMU or the bounce buffers (swiotlb) ran out of room, or the driver could not register the pages.",
		Fix: []string{
			"Look for IOMMU and swiotlb messages:  dmesg | grep -iE 'dmar|amd-vi|iommu|swiotlb'",
			"If the host needs no DMA isolation, boot with iommu=pt.",
		},
		CausedBy: []string{"adapter.*"}, Explains: afterLoss("rpc.marshal-failures"), Run: ofIncidents(mappingFailed),
	}}
}

func badHeader(_ *facts.Trace, in *facts.Incident) diagnosis.Finding {
	if in.Kind != facts.IncidentProtocol {
		return notMine
	}
	return diagnosis.Finding{Title: fmt.Sprintf("The %s got %s", side(in), in.What)}
}

func postFailed(t *facts.Trace, in *facts.Incident) diagnosis.Finding {
	if in.Kind != facts.IncidentPost {
		return notMine
	}
	f := diagnosis.Finding{Title: fmt.Sprintf("The %s could not %s: error %s", side(in), in.What, codes.Errno(in.Code)), Side: side(in), Suspicion: over(in)}
	if in.Count == 1 && in.Recovered && t.Summary.Failed == 0 {
		f.Severity = diagnosis.Info
	}
	return f
}

func mappingFailed(_ *facts.Trace, in *facts.Incident) diagnosis.Finding {
	if in.Kind != facts.IncidentMapping {
		return notMine
	}
	return diagnosis.Finding{Title: fmt.Sprintf("The %s could not map %s for DMA", side(in), in.What), Side: side(in), Suspicion: over(in)}
}
