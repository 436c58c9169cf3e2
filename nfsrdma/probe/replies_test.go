package probe

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfstest"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/xdr"
)

// probeMount does what the probe does after connecting, for a mount of the version and the export.
func probeMount(t *testing.T, options nfstest.Options, version, export string) facts.Probe {
	config := nfstest.Start(t, options).Config(version)
	config.Export = export
	p := &prober{
		target: &facts.Target{Mount: &facts.Mount{Version: version}}, started: time.Now(),
		client: nfs.New(config), inlineToServer: 4096, inlineToClient: 4096,
	}
	defer p.close(t.Context(), p.client)
	p.result.ExportOverRDMA = p.reachExport(t.Context(), p.client)
	if p.climbToServer(t.Context()) {
		p.climbFromServer(t.Context())
	}
	return p.result
}

// versionOf returns "" for a NULL call, and for one that is not NFS.
func versionOf(call []byte) string {
	d := xdr.NewDecoder(call)
	d.Skip(3)
	program, version, procedure := d.Uint32(), d.Uint32(), d.Uint32()
	if program != nfs.Program || procedure == 0 {
		return ""
	}
	if version == 3 {
		return "3"
	}
	for range 2 { // The credentials and the verifier.
		d.Skip(1)
		d.Opaque(len(call))
	}
	d.Opaque(len(call)) // The tag.
	return fmt.Sprint("4.", d.Uint32())
}

func TestOnlyTheMountsVersionIsSpoken(t *testing.T) {
	for _, version := range nfs.Versions {
		for _, off := range [][]string{nil, {version}} {
			var mutex sync.Mutex
			others := map[string]bool{}
			probeMount(t, nfstest.Options{Off: off, Tamper: func(call, reply []byte) []byte {
				mutex.Lock()
				defer mutex.Unlock()
				if spoken := versionOf(call); spoken != "" && spoken != version {
					others[spoken] = true
				}
				return reply
			}}, version, "/export")
			if len(others) > 0 {
				t.Errorf("a mount of %s, with %v off: spoke %v", version, off, slices.Sorted(maps.Keys(others)))
			}
		}
	}
}

func TestTheFileThatWasReadIsNamed(t *testing.T) {
	if got := probeMount(t, nfstest.Options{}, "3", "/export").FromServer; got.File != "big" || got.Method != "READ" {
		t.Errorf("%s of %q", got.Method, got.File)
	}
}

func TestAReadNeedsNoFinalPadding(t *testing.T) {
	oneByte := xdr.Encoder{}.Bool(false).Opaque(nfstest.Big[:1])
	for _, version := range []string{"3", "4.0"} {
		result := probeMount(t, nfstest.Options{Tamper: func(_, reply []byte) []byte {
			if bytes.HasSuffix(reply, oneByte) {
				return reply[:len(reply)-3]
			}
			return reply
		}}, version, "/export")
		if result.ProvenFromServer != nfstest.MaxRead {
			t.Errorf("version %s: proved %d bytes: %s", version, result.ProvenFromServer, result.FromServer.Stopped)
		}
	}
}

func TestListingsProveTheWayBackWhereNoFileMayBeRead(t *testing.T) {
	sound := probeMount(t, nfstest.Options{}, "4.0", "/export/archive")
	if got := sound.FromServer; got.File != "" || got.Method != "READDIR" || sound.ProvenFromServer <= fullPacket {
		t.Errorf("proved %d bytes by %s of %q", sound.ProvenFromServer, got.Method, got.File)
	}
	smallMTU := loseIf(func(_, reply []byte) bool { return len(reply) > 1500 })
	if got := probeMount(t, smallMTU, "4.0", "/export/archive").FromServer; got.Lost != 2048 {
		t.Errorf("lost %d bytes: %s", got.Lost, got.Stopped)
	}
	short := probeMount(t, nfstest.Options{}, "4.0", "/export/dir")
	if short.ProvenFromServer != 0 || !strings.Contains(short.FromServer.Stopped, "no large file") {
		t.Errorf("a short directory proved %d bytes: %q", short.ProvenFromServer, short.FromServer.Stopped)
	}
}
