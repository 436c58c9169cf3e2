package kernel

import (
	"encoding/binary"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// place is an I2C address, a page and an offset in a module's memory.
type place struct {
	address, page uint8
	offset        int
}

const (
	mainMemory    = 0x50
	sfpDiagnostic = 0x51
)

// moduleMemory returns nil for what cannot be read. Only the bytes needed are asked for: the bus is slow, and
// reading a module's alarm flags clears them.
type moduleMemory func(at place, length int) []byte

// moduleLayout says where a kind of module keeps its measurements. Each set of limits is four numbers: the high and
// low alarm, then the high and low warning.
type moduleLayout struct {
	lanes                                     int
	celsius, received, sent                   place
	celsiusLimits, receivedLimits, sentLimits place
	// measures reports whether the module measures the light that it receives, and that it sends.
	measures func(moduleMemory) (received, sent bool)
}

// sfpLayout is SFF-8472.
var sfpLayout = moduleLayout{
	lanes:   1,
	celsius: place{sfpDiagnostic, 0, 96}, celsiusLimits: place{sfpDiagnostic, 0, 0},
	received: place{sfpDiagnostic, 0, 104}, receivedLimits: place{sfpDiagnostic, 0, 32},
	sent: place{sfpDiagnostic, 0, 102}, sentLimits: place{sfpDiagnostic, 0, 24},
	measures: func(m moduleMemory) (received, sent bool) {
		const monitors, calibrated, needsAddressChange = 1 << 6, 1 << 5, 1 << 2
		usable := m.byteAt(0, 92)&(monitors|calibrated|needsAddressChange) == monitors|calibrated
		return usable, usable
	},
}

// qsfpLayout is SFF-8636.
var qsfpLayout = moduleLayout{
	lanes:   4,
	celsius: place{mainMemory, 0, 22}, celsiusLimits: place{mainMemory, 3, 128},
	received: place{mainMemory, 0, 34}, receivedLimits: place{mainMemory, 3, 176},
	sent: place{mainMemory, 0, 50}, sentLimits: place{mainMemory, 3, 192},
	measures: func(m moduleMemory) (received, sent bool) {
		const noPages, firstCopper, measuresSent = 1 << 2, 0xa, 1 << 2
		if m.byteAt(0, 2)&noPages != 0 || m.byteAt(0, 147)>>4 >= firstCopper {
			return false, false
		}
		return true, m.byteAt(0, 220)&measuresSent != 0
	},
}

// cmisLayout is that of QSFP-DD, OSFP and QSFP112.
var cmisLayout = moduleLayout{
	lanes:   8,
	celsius: place{mainMemory, 0, 14}, celsiusLimits: place{mainMemory, 2, 128},
	received: place{mainMemory, 0x11, 186}, receivedLimits: place{mainMemory, 2, 192},
	sent: place{mainMemory, 0x11, 154}, sentLimits: place{mainMemory, 2, 176},
	measures: func(m moduleMemory) (received, sent bool) {
		const noPages, measuresReceived, measuresSent = 1 << 7, 1 << 2, 1 << 1
		if m.byteAt(0, 2)&noPages != 0 {
			return false, false
		}
		monitors := m.byteAt(1, 160)
		return monitors&measuresReceived != 0, monitors&measuresSent != 0
	},
}

// moduleLayouts goes by the identifiers of SFF-8024.
var moduleLayouts = map[byte]*moduleLayout{
	0x03: &sfpLayout,
	0x0c: &qsfpLayout, 0x0d: &qsfpLayout, 0x11: &qsfpLayout,
	0x18: &cmisLayout, 0x19: &cmisLayout, 0x1e: &cmisLayout,
}

func readOptics(m moduleMemory) *facts.Optics {
	layout := moduleLayouts[m.byteAt(0, 0)]
	if layout == nil {
		return nil
	}
	received, sent := layout.measures(m)
	if !received {
		return nil
	}
	const highWarning, lowWarning = 2, 3
	optics := &facts.Optics{Received: m.numbers(layout.received, layout.lanes, milliwatts)}
	if optics.Received == nil {
		return nil
	}
	if limits := m.numbers(layout.receivedLimits, 4, milliwatts); limits != nil {
		optics.MostReceived, optics.LeastReceived = limits[highWarning], limits[lowWarning]
	}
	if now := m.numbers(layout.celsius, 1, celsius); now != nil {
		optics.Celsius = now[0]
	}
	if limits := m.numbers(layout.celsiusLimits, 4, celsius); limits != nil {
		optics.MostCelsius = limits[highWarning]
	}
	if !sent {
		return optics
	}
	optics.Sent = m.numbers(layout.sent, layout.lanes, milliwatts)
	if limits := m.numbers(layout.sentLimits, 4, milliwatts); limits != nil {
		optics.LeastSent = limits[lowWarning]
	}
	return optics
}

func milliwatts(raw uint16) float64 { return float64(raw) / 10_000 }

func celsius(raw uint16) float64 { return float64(int16(raw)) / 256 }

// byteAt returns 0 for a byte that cannot be read.
func (m moduleMemory) byteAt(page uint8, offset int) byte {
	if data := m(place{mainMemory, page, offset}, 1); len(data) == 1 {
		return data[0]
	}
	return 0
}

func (m moduleMemory) numbers(at place, count int, convert func(uint16) float64) []float64 {
	data := m(at, 2*count)
	if len(data) != 2*count {
		return nil
	}
	values := make([]float64, count)
	for i := range values {
		values[i] = convert(binary.BigEndian.Uint16(data[2*i:]))
	}
	return values
}
