package render

import (
	"cmp"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// pathPicture is the way from a mount to its server.
type pathPicture struct {
	Caption string
	Hops    []hop
}

type hop struct {
	Kind, Name, Detail string
	// Status is set on the one hop that the root cause points at.
	Status diagnosis.Status
}

// The kinds of hop.
const (
	hopMount     = "mount"
	hopInterface = "interface"
	hopPort      = "RDMA port"
	hopFabric    = "fabric"
	hopServer    = "server"
)

// mostPictures keeps the page short on a host with many mounts.
const mostPictures = 6

func drawPaths(r *diagnosis.Report) []pathPicture {
	root, _, _ := rootCause(r)
	var marked, others []pathPicture
	for _, t := range r.Targets {
		if t.Server == "" {
			continue
		}
		picture := pathPicture{describeTarget(t), hopsOf(t)}
		if root == nil || root.Host == t.Host && len(root.Targets) > 0 && !slices.Contains(root.Targets, t.Name) {
			others = append(others, picture)
			continue
		}
		kind := blamedHop(r.Verdict)
		if at := slices.IndexFunc(picture.Hops, func(h hop) bool { return h.Kind == kind }); at >= 0 {
			picture.Hops[at].Status = r.Verdict.Status
		}
		marked = append(marked, picture)
	}
	all := slices.Concat(marked, others)
	return all[:min(len(all), mostPictures)]
}

func hopsOf(t diagnosis.Target) []hop {
	hops := []hop{{Kind: hopMount, Name: t.Name}}
	fabric, server := hop{Kind: hopFabric, Name: "cables and switches"}, hop{Kind: hopServer, Name: t.Server, Detail: t.Export}
	for i, text := range t.Path {
		name, detail, _ := strings.Cut(strings.TrimSuffix(text, ")"), " (")
		switch {
		case i == len(t.Path)-1:
			server.Name = text
		case strings.HasPrefix(text, "router "):
			fabric.Detail = text
		case strings.Contains(text, " port "):
			hops = append(hops, hop{Kind: hopPort, Name: name, Detail: detail})
		default:
			hops = append(hops, hop{Kind: hopInterface, Name: text})
		}
	}
	return append(hops, fabric, server)
}

// blamedHop returns "" when the verdict does not say where the fault lies.
func blamedHop(v diagnosis.Verdict) string {
	onClient := cmp.Or(map[diagnosis.Layer]string{
		diagnosis.Network: hopInterface, diagnosis.RPC: hopMount, diagnosis.NFS: hopMount, diagnosis.Data: hopMount,
	}[v.Layer], hopPort)
	return map[diagnosis.Side]string{diagnosis.Client: onClient, diagnosis.Fabric: hopFabric, diagnosis.Server: hopServer}[v.Side]
}
