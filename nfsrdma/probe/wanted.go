package probe

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/builtinclient"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
)

// surveyTimeout bounds the trying of further versions. NFSv3 uses it up where a firewall hides mountd.
const surveyTimeout = 3 * time.Second

// exploreWanted finds out how else a wanted export can be mounted. It uses the connection that client has.
func (p *prober) exploreWanted(ctx context.Context, client *nfs.Client, access *facts.ExportAccess) {
	wanted := p.target.Wanted
	if wanted == nil || access == nil || access.Failure != nil && !access.Failure.Answered() {
		return
	}
	settled := p.target.Version != "" && access.Failure == nil
	busy := access.Failure != nil && nfs.Status(access.Failure.NFSStatus) == nfs.ErrDelay
	if !wanted.ServerMounted && !settled && !busy && !client.LogsRefusals() && time.Since(p.started) < budget {
		tryVersions(ctx, client)
	}

	var versions []facts.ExportAccess
	var lostIn, secured string
	for _, version := range slices.Backward(nfs.Versions) { // The newest one has the last word.
		if !client.Tried(version) {
			continue
		}
		err := client.Try(ctx, version)
		versions = slices.Insert(versions, 0, facts.ExportAccess{Version: version, Failure: builtinclient.Failure(err)})
		if version != "3" && (errors.Is(err, nfs.ErrNoEntry) || errors.Is(err, nfs.ErrNotDirectory)) {
			lostIn = version
		}
		if errors.Is(err, nfs.ErrWrongSec) || err == nil && namesOtherFlavour(wanted) {
			secured = version
		}
	}
	p.record(ctx, func(r *facts.Probe) { r.Versions = versions })

	asking, cancel := context.WithTimeout(ctx, surveyTimeout)
	defer cancel()
	if client.RPC.Transport() == nil {
		return
	}
	if secured != "" {
		flavours := client.Flavours(asking, secured)
		p.record(ctx, func(r *facts.Probe) { r.Flavours = flavours })
	}
	if lostIn != "" {
		path := client.V4Path(asking, lostIn)
		p.record(ctx, func(r *facts.Probe) { r.V4Path = path })
	}
}

func tryVersions(ctx context.Context, client *nfs.Client) {
	ctx, cancel := context.WithTimeout(ctx, surveyTimeout)
	defer cancel()
	for _, version := range nfs.Versions {
		err := client.Try(ctx, version)
		if err != nil && !nfs.Answered(err) {
			return
		}
	}
}

func namesOtherFlavour(wanted *facts.WantedMount) bool {
	sec := wanted.Options["sec"]
	return sec != "" && !slices.Contains(strings.Split(sec, ":"), "sys")
}

// listExports asks mountd what the server exports, if no export was named or some version did not get to it.
func (p *prober) listExports(ctx context.Context, client *nfs.Client) {
	bareServer := p.target.Wanted != nil && p.target.Export == ""
	answers := p.result.Connected() || p.result.TCP.NFS != nil && p.result.TCP.NFS.Arrived()
	worthAsking := bareServer && answers || concernsMountd(p.result.ExportOverRDMA) ||
		concernsMountd(p.result.ExportOverTCP)
	if !worthAsking {
		return
	}
	listCtx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	var exports []nfs.Export
	call := attempt(0, func() (err error) {
		exports, err = client.Exports(listCtx)
		return err
	})
	p.record(ctx, func(r *facts.Probe) { r.Mountd = &call })
	if call.Failure != nil {
		if bareServer {
			p.listRoot(ctx, client)
		}
		return
	}
	if len(exports) > maxExports && !bareServer {
		return
	}
	list := &facts.ExportList{}
	for _, export := range exports {
		list.Exports = append(list.Exports, facts.OfferedExport(export))
	}
	p.record(ctx, func(r *facts.Probe) { r.Offered = list })
}

// concernsMountd reports whether a lookup was refused, put off or left unanswered, all of which mountd can cause.
func concernsMountd(access *facts.ExportAccess) bool {
	if access == nil || access.Failure == nil {
		return false
	}
	f := access.Failure
	if f.Obstacle == "" {
		return f.Answered() || f.TimedOut && !f.Connecting
	}
	return nfs.Status(f.NFSStatus) == nfs.ErrDelay || f.Operation == nfs.OpMount && f.NFSStatus == 0
}

// listRoot stands in for the list of a server that speaks only NFSv4.
func (p *prober) listRoot(ctx context.Context, client *nfs.Client) {
	defer p.close(ctx, client)
	listCtx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	names, all, err := client.Directories(listCtx)
	if err != nil || !all {
		return
	}
	list := &facts.ExportList{FromRoot: true, Exports: []facts.OfferedExport{{Path: "/"}}}
	for _, name := range names {
		list.Exports = append(list.Exports, facts.OfferedExport{Path: "/" + name})
	}
	p.record(ctx, func(r *facts.Probe) { r.Offered = list })
}
