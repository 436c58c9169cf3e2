package verify

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/rpc"
)

// AccessWitness asks the server about permissions and owners, as the calling user. Paths are below the export.
type AccessWitness interface {
	// Access returns what the server grants when the call carries these supplementary groups.
	Access(ctx context.Context, path string, groups []uint32) (facts.Permission, *facts.CallFailure)
	// ReadOnly reports whether a directory lies on an export that takes no writes.
	ReadOnly(ctx context.Context, path string) (bool, *facts.CallFailure)
	// Owners returns the owner and the group as NFSv4 spells them.
	Owners(ctx context.Context, path string) (owner, group string, failure *facts.CallFailure)
}

// mostGroups bounds the calls that are made for one user's groups.
const mostGroups = 16 * facts.SentGroups

func caller() facts.Caller {
	user := rpc.CallingUser()
	return facts.Caller{UID: user.UID, GID: user.GID, Groups: user.Groups}
}

// examineDenial records who was refused what, and what the server itself says. It looks only into a place that the
// user named.
func (e *engine) examineDenial(path string, wanted facts.Permission) error {
	oneOfList := e.list != nil && e.File == "" && path != e.Path
	if e.target.Mount == nil || !e.named || oneOfList {
		return nil
	}
	e.begin("asking why "+path+" is denied", 0)
	found, err := call(e, facts.Operation{Call: facts.CallStat, Path: path}, func() (*facts.Denial, error) {
		return locateDenial(path, wanted)
	})
	if err != nil || found.Errno != 0 {
		return err
	}
	denial := found.value
	below, onMount := e.belowMount(denial.Path)
	if !onMount {
		return nil
	}
	denial.Caller = e.system.caller()
	e.askAbout(denial, below)
	e.result.Denial = denial
	return nil
}

// locateDenial climbs to the nearest file whose attributes can be read. If that is not the path itself, it is the
// directory that bars the way.
func locateDenial(path string, wanted facts.Permission) (*facts.Denial, error) {
	state, err := statPath(path)
	for errnoOf(err) == int(syscall.EACCES) && path != "/" {
		path, wanted = filepath.Dir(path), facts.MaySearch
		state, err = statPath(path)
	}
	if err != nil {
		return nil, err
	}
	path, err = filepath.EvalSymlinks(path)
	return &facts.Denial{Path: path, Wanted: wanted, Owner: state.owner, Group: state.group, Mode: state.mode}, err
}

func (e *engine) askAbout(d *facts.Denial, path string) {
	if strings.HasPrefix(e.target.Mount.Options["sec"], "krb5") {
		d.NotAsked = "the mount uses Kerberos, and this program speaks only sec=sys"
		return
	}
	ctx, cancel := e.clock.helperContext()
	defer cancel()
	for _, witness := range e.accessWitnesses() {
		granted, failure := witness.Access(ctx, path, d.Caller.Groups)
		if failure != nil {
			d.NotAsked = failure.Message
			continue
		}
		d.Granted, d.NotAsked = &granted, ""
		if granted.Has(d.Wanted) {
			return
		}
		d.LaterGroupsHelp = tryLaterGroups(ctx, witness, d, path)
		if d.Wanted.Has(facts.MayWrite) {
			readOnly, failure := witness.ReadOnly(ctx, path)
			if failure == nil {
				d.ReadOnly = &readOnly
			}
		}
		return
	}
}

// tryLaterGroups sends the caller's other groups, so that one which an ACL names is found too.
// It returns nil if there are none, or not all were tried.
func tryLaterGroups(ctx context.Context, witness AccessWitness, d *facts.Denial, path string) *bool {
	groups := d.Caller.Groups
	if len(groups) <= facts.SentGroups {
		return nil
	}
	for batch := range slices.Chunk(groups[facts.SentGroups:min(len(groups), mostGroups)], facts.SentGroups) {
		granted, failure := witness.Access(ctx, path, batch)
		if failure != nil {
			return nil
		}
		if granted.Has(d.Wanted) {
			return new(true)
		}
	}
	if len(groups) > mostGroups {
		return nil
	}
	return new(false)
}

// accessWitnesses puts the mount's own transport first. Over RDMA a user needs no privileged port either.
func (e *engine) accessWitnesses() []AccessWitness {
	witnesses := []Witness{e.TCP}
	if probe := e.probe(); probe != nil && probe.Connected() {
		witnesses = []Witness{e.RDMA, e.TCP}
	}
	var able []AccessWitness
	for _, witness := range witnesses {
		if w, ok := witness.(AccessWitness); ok {
			able = append(able, w)
		}
	}
	return able
}
