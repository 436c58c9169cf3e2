package cmid

import "testing"

func TestPacketsSince(t *testing.T) {
	earlier := Sequences{receive: 0xfffff0, send: 5000}
	for later, want := range map[Sequences]uint64{
		{0xfffff0, 5000}: 0,
		{0x000010, 5100}: 132, // The first has come round.
		{0xfffff1, 4990}: 1,   // The second has gone back.
	} {
		if got := later.PacketsSince(earlier); got != want {
			t.Errorf("%+v: got %d, want %d", later, got, want)
		}
	}
}
