package render

import (
	"testing"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

func TestANameCannotBecomeTheCommandOfAStep(t *testing.T) {
	const name = "/mnt/a:  reboot"
	words, command := splitStep("Unmount " + name + ":  umount " + diagnosis.Shell(name))
	if words != "Unmount /mnt/a:  reboot:" || command != `umount '/mnt/a:''  reboot'` {
		t.Errorf("got the words %q and the command %q", words, command)
	}
}
