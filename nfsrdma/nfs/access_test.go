package nfs_test

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfs"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/nfsrdma/nfstest"
)

func openDirectory(t *testing.T, version string, options nfstest.Options) *nfs.File {
	server := nfstest.Start(t, options)
	directory, err := connect(t, server, server.Config(version)).Open(t.Context(), "dir")
	if err != nil {
		t.Fatal(err)
	}
	return directory
}

func TestAReadOnlyExportIsToldFromADeniedUser(t *testing.T) {
	const look, statusAccess, statusReadOnly = nfs.AccessRead | nfs.AccessLookup, 13, 30
	for name, c := range map[string]struct {
		options nfstest.Options
		want    bool
	}{
		"read-only": {nfstest.Options{Granted: look, RemoveStatus: statusReadOnly}, true},
		"denied":    {nfstest.Options{Granted: look, RemoveStatus: statusAccess}, false},
		// The status would show if a REMOVE were sent.
		"may delete": {nfstest.Options{Granted: look | nfs.AccessDelete, RemoveStatus: statusReadOnly}, false},
	} {
		for _, version := range nfs.Versions {
			t.Run(name+"/"+version, func(t *testing.T) {
				directory := openDirectory(t, version, c.options)
				granted, err := directory.Access(t.Context())
				if err != nil || granted != c.options.Granted {
					t.Errorf("Access = %#x, %v", granted, err)
				}
				readOnly, err := directory.OnReadOnlyExport(t.Context())
				if err != nil || readOnly != c.want {
					t.Errorf("OnReadOnlyExport = %t, %v", readOnly, err)
				}
			})
		}
	}
}

func TestOwnersComeAsTheServerSpellsThem(t *testing.T) {
	owner, group, err := openDirectory(t, "4.2", nfstest.Options{}).Owners(t.Context())
	if owner != "alice@example.org" || group != "3020" || err != nil {
		t.Errorf("Owners = %q, %q, %v", owner, group, err)
	}
}
