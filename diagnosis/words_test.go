package diagnosis

import (
	"os/exec"
	"testing"
)

func TestShellWordsReachTheCommandUnchanged(t *testing.T) {
	for _, word := range []string{"eth0", "/mnt/my data", "$(id)", "a'b", "`id`;id", "", "*", "~root", "ü", "a:  id"} {
		got, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '<%s>' "+Shell(word)).Output()
		if err != nil || string(got) != "<"+word+">" {
			t.Errorf("%q quoted as %s gave %q, %v", word, Shell(word), got, err)
		}
	}
	if got := Shell("a\nreboot"); got != "'a?reboot'" {
		t.Errorf("a line break gave %s", got)
	}
}
