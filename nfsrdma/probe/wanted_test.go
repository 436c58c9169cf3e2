package probe

import (
	"slices"
	"testing"
	"time"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfstest"
)

func probeWanted(t *testing.T, options nfstest.Options, version, export string, wanted facts.WantedMount) facts.Probe {
	server := nfstest.Start(t, options)
	config := server.Config(version)
	config.Export = export
	p := &prober{target: &facts.Target{Version: version, Wanted: &wanted}, started: time.Now(), client: nfs.New(config)}
	p.exploreWanted(t.Context(), p.client, p.reachExport(t.Context(), p.client))
	p.close(t.Context(), p.client)
	if server.State() != 0 {
		t.Errorf("the server still holds %d things", server.State())
	}
	return p.result
}

func TestWhichVersionsAreTried(t *testing.T) {
	for name, c := range map[string]struct {
		version, export string
		mounted         bool
		want            []string
	}{
		"none is named":         {"", "/export", false, nfs.Versions},
		"the named one works":   {"4.1", "/export", false, []string{"4.1"}},
		"any NFSv4":             {"4", "/export", false, []string{"4.2"}},
		"the named one fails":   {"4.1", "/absent", false, nfs.Versions},
		"the server is mounted": {"4.1", "/absent", true, []string{"4.1"}},
	} {
		var got []string
		for _, a := range probeWanted(t, nfstest.Options{}, c.version, c.export, facts.WantedMount{ServerMounted: c.mounted}).Versions {
			got = append(got, a.Version)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: tried %v, want %v", name, got, c.want)
		}
	}
}

func TestTheNFSv4PathIsFound(t *testing.T) {
	for export, want := range map[string]string{"/srv/nfs/export/dir": "/export/dir", "/absent": "", "/export": ""} {
		if got := probeWanted(t, nfstest.Options{}, "4.2", export, facts.WantedMount{}).V4Path; got != want {
			t.Errorf("%s: got %q, want %q", export, got, want)
		}
	}
}

func TestFlavoursAreNamed(t *testing.T) {
	options := nfstest.Options{Off: []string{"4"}, Flavours: []uint32{390005, 390003}}
	if got := probeWanted(t, options, "3", "/export", facts.WantedMount{}).Flavours; !slices.Equal(got, []string{"krb5p", "krb5"}) {
		t.Errorf("got %v", got)
	}
}

func TestAHostThatHasMountedStaysInTheServersList(t *testing.T) {
	server := nfstest.Start(t, nfstest.Options{})
	config := server.Config("3")
	config.StayListed = true
	client := nfs.New(config)
	defer client.RPC.Close()
	if err := client.Attach(t.Context()); err != nil || server.State() != 1 {
		t.Errorf("%v, and %d mounts are listed", err, server.State())
	}
}
