package kernel

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

func words(values ...uint16) (data []byte) {
	for _, value := range values {
		data = append(data, byte(value>>8), byte(value))
	}
	return data
}

// The places are those of SFF-8472, SFF-8636 and CMIS. Light is in units of 0.1 µW, and heat in 1/256 °C.
func TestReadOptics(t *testing.T) {
	heat, heatLimits := words(41<<8|128), words(75<<8, 0xfb00, 70<<8, 0)
	receivedLimits, sentLimits := words(30000, 500, 20000, 1000), words(30000, 700, 20000, 1500)
	measured := func(received, sent []float64) *facts.Optics {
		return &facts.Optics{
			Received: received, Sent: sent, LeastReceived: 0.1, MostReceived: 2, LeastSent: 0.15,
			Celsius: 41.5, MostCelsius: 70,
		}
	}
	for name, c := range map[string]struct {
		memory map[place][]byte
		want   *facts.Optics
	}{
		"SFP": {map[place][]byte{
			{0x50, 0, 0}: {0x03}, {0x50, 0, 92}: {0x68}, {0x51, 0, 0}: heatLimits, {0x51, 0, 24}: sentLimits,
			{0x51, 0, 32}: receivedLimits, {0x51, 0, 96}: heat, {0x51, 0, 102}: words(6000), {0x51, 0, 104}: words(5000),
		}, measured([]float64{0.5}, []float64{0.6})},
		"QSFP28": {map[place][]byte{
			{0x50, 0, 0}: {0x11}, {0x50, 0, 220}: {0x0c}, {0x50, 0, 22}: heat,
			{0x50, 0, 34}: words(5000, 5000, 400, 0), {0x50, 0, 50}: words(6000, 6000, 6000, 6000),
			{0x50, 3, 128}: heatLimits, {0x50, 3, 176}: receivedLimits, {0x50, 3, 192}: sentLimits,
		}, measured([]float64{0.5, 0.5, 0.04, 0}, []float64{0.6, 0.6, 0.6, 0.6})},
		"OSFP": {map[place][]byte{
			{0x50, 0, 0}: {0x19}, {0x50, 1, 160}: {0x07}, {0x50, 0, 14}: heat,
			{0x50, 0x11, 154}: words(6000, 0, 0, 0, 0, 0, 0, 0), {0x50, 0x11, 186}: words(5000, 0, 0, 0, 0, 0, 0, 0),
			{0x50, 2, 128}: heatLimits, {0x50, 2, 176}: sentLimits, {0x50, 2, 192}: receivedLimits,
		}, measured([]float64{0.5, 0, 0, 0, 0, 0, 0, 0}, []float64{0.6, 0, 0, 0, 0, 0, 0, 0})},
		"a copper cable": {map[place][]byte{
			{0x50, 0, 0}: {0x11}, {0x50, 0, 147}: {0xa0}, {0x50, 0, 34}: words(0, 0, 0, 0),
		}, nil},
		"an SFP whose numbers need calibrating": {map[place][]byte{
			{0x50, 0, 0}: {0x03}, {0x50, 0, 92}: {0x58}, {0x51, 0, 104}: words(5000),
		}, nil},
		"no module": {},
	} {
		got := readOptics(func(at place, _ int) []byte { return c.memory[at] })
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
	}
}
