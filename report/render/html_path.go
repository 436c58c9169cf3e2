package render

import (
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// pathPicture has a row for each way from a mount to its server.
type pathPicture struct {
	Caption string
	Rows    []pathRow
	Hidden  int
}

type pathRow struct {
	Hops []hop
	// Somewhere is set if the root cause is on this path, and the verdict names no side.
	Somewhere diagnosis.Status
}

type hop struct {
	Kind, Name, Detail string
	// Status is set on the one hop that the root cause points at.
	Status diagnosis.Status
}

// The kinds of hop. The first three are the client's.
const (
	hopMount   = "NFS client"
	hopNetwork = "client's network"
	hopPort    = "RDMA device"
	hopFabric  = "fabric"
	hopServer  = "server"
)

// mostPictures keeps the page short on a host with many mounts, or a mount with many paths.
const mostPictures = 6

func drawPaths(r *diagnosis.Report) []pathPicture {
	var marked, others []pathPicture
	for i := range r.Targets {
		if r.Targets[i].Server == "" {
			continue
		}
		if picture, isMarked := drawPath(r, &r.Targets[i]); isMarked {
			marked = append(marked, picture)
		} else {
			others = append(others, picture)
		}
	}
	all := slices.Concat(marked, others)
	return all[:min(len(all), mostPictures)]
}

// drawPath puts the paths with the root cause first.
func drawPath(r *diagnosis.Report, t *diagnosis.Target) (picture pathPicture, isMarked bool) {
	var marked, others []pathRow
	for i, path := range slices.Concat([][]string{t.Path}, t.OtherPaths) {
		row := pathRow{Hops: hopsOf(t, path)}
		if bearsTheVerdict(r, t, i) {
			row.blame(r.Verdict)
			marked = append(marked, row)
		} else {
			others = append(others, row)
		}
	}
	rows := slices.Concat(marked, others)
	shown := min(len(rows), mostPictures)
	picture = pathPicture{Caption: describeTarget(*t), Rows: rows[:shown], Hidden: len(rows) - shown}
	if t.Host != "" && t.Host != r.Host {
		picture.Caption = t.Host + ": " + picture.Caption
	}
	return picture, marked != nil
}

// bearsTheVerdict holds for another host's fault only if it is not that of a client, and this path suffers from it.
func bearsTheVerdict(r *diagnosis.Report, t *diagnosis.Target, path int) bool {
	root, consequences, _ := rootCause(r)
	if root == nil || root.Layer == diagnosis.Tool {
		return false
	}
	suffers := func(f diagnosis.Finding) bool { return f.IsOn(t, path) }
	return suffers(*root) ||
		root.Host != t.Host && root.Side != diagnosis.Client && slices.ContainsFunc(consequences, suffers)
}

func hopsOf(t *diagnosis.Target, path []string) []hop {
	network, port := hop{Kind: hopNetwork}, hop{Kind: hopPort}
	fabric := hop{Kind: hopFabric, Name: "cables and switches"}
	server := hop{Kind: hopServer, Name: t.Server, Detail: t.Export}
	var interfaces []string
	for i, text := range path {
		switch {
		case i == len(path)-1:
			server.Name = text
		case strings.HasPrefix(text, "router "):
			fabric.Detail = "via " + text
		case strings.Contains(text, " port "):
			port.Name, port.Detail, _ = strings.Cut(strings.TrimSuffix(text, ")"), " (")
		default:
			interfaces = append(interfaces, text)
		}
	}
	network.Name, network.Detail = strings.Join(interfaces, " on "), "routes, ARP, firewall"
	return []hop{{Kind: hopMount, Name: t.Name}, network, port, fabric, server}
}

func (row *pathRow) blame(v diagnosis.Verdict) {
	kind := blamedHop(v)
	if at := slices.IndexFunc(row.Hops, func(h hop) bool { return h.Kind == kind }); at >= 0 {
		row.Hops[at].Status = v.Status
	} else {
		row.Somewhere = v.Status
	}
}

// blamedHop returns "" when the verdict does not say where the fault lies.
func blamedHop(v diagnosis.Verdict) string {
	switch {
	case v.Side == diagnosis.Fabric:
		return hopFabric
	case v.Side == diagnosis.Server:
		return hopServer
	case v.Side != diagnosis.Client:
		return ""
	case v.Layer == diagnosis.Network:
		return hopNetwork
	case v.Layer == diagnosis.RPC, v.Layer == diagnosis.NFS, v.Layer == diagnosis.Data:
		return hopMount
	}
	return hopPort
}
