package probe

import (
	"errors"
	"net/netip"
	"testing"
)

func TestLoopbackAnswersAnEcho(t *testing.T) {
	err := echo(t.Context(), netip.MustParseAddr("127.0.0.1"))
	if errors.Is(err, errNoEcho) {
		t.Skip(err)
	}
	if err != nil {
		t.Error(err)
	}
}
