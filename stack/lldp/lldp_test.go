package lldp

import (
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func tlv(kind int, value string) []byte {
	return append([]byte{byte(kind<<1 | len(value)>>8), byte(len(value))}, value...)
}

func frame(tlvs ...[]byte) []byte {
	return slices.Concat([]byte("\x01\x80\xc2\x00\x00\x0e\x02\x00\x00\x00\x00\x07\x88\xcc"), slices.Concat(tlvs...), tlv(0, ""))
}

var (
	chassis = tlv(1, "\x04\x02\x00\x00\x00\x00\x01")
	port    = tlv(2, "\x05swp7")
	life    = tlv(3, "\x00\x78")
)

func TestParse(t *testing.T) {
	got, valid := parse(frame(chassis, tlv(2, "\x03\x02\x00\x00\x00\x00\x07"), life, tlv(4, "uplink:  \n7"), tlv(5, "leaf\xff3\x00"),
		tlv(7, "\x00\x94\x00\x04"), tlv(127, "\x00\x12\x0f\x04\x24\x00"), tlv(127, "\x00\x80\xc2\x0b\x88\x18")))
	want := Neighbour{
		Name: "leaf?3", Chassis: "02:00:00:00:00:01", Port: "uplink: 7", Sender: "02:00:00:00:00:07", Origin: "LLDP",
		Announcement: facts.Announcement{MaxFrame: 9216, PFC: new(uint8(0x18))},
	}
	if diff := cmp.Diff(want, got); diff != "" || !valid {
		t.Errorf("valid: %t\n%s", valid, diff)
	}
}

func TestWhatNamesNoSwitch(t *testing.T) {
	for name, data := range map[string][]byte{
		"a farewell":        frame(chassis, port, tlv(3, "\x00\x00")),
		"a host":            frame(chassis, port, life, tlv(7, "\x00\x94\x00\x80")),
		"no port":           frame(chassis, life),
		"cut short":         frame(chassis, port, life, tlv(5, "leaf3"))[:38],
		"to another bridge": append([]byte("\x01\x80\xc2\x00\x00\x00"), frame(chassis, port, life)[6:]...),
	} {
		if n, valid := parse(data); valid {
			t.Errorf("%s: %+v", name, n)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(frame(chassis, port, life, tlv(127, "\x00\x80\xc2\x0b\x88\x18")))
	f.Fuzz(func(t *testing.T, data []byte) {
		if n, valid := parse(data); valid && n.Sender == "" {
			t.Errorf("%+v", n)
		}
	})
}

// The listing is lldpd 1.0.16's, in the lab.
func TestParseListing(t *testing.T) {
	listing, err := os.ReadFile("testdata/lldpcli.json")
	if err != nil {
		t.Fatal(err)
	}
	got, _ := parseListing(listing, "eth0")
	want := Neighbour{
		Name: "r1", Chassis: "52:54:00:00:00:01", Port: "Ethernet1/7", Origin: "lldpd",
		Announcement: facts.Announcement{MaxFrame: 9216, PFC: new(uint8(0x08))},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if n, found := parseListing(listing, "eth1"); found {
		t.Errorf("on another interface: %+v", n)
	}
}
