package facts

// ReadFault is a part of a file that gave an error or wrong bytes.
type ReadFault struct {
	// Offset and Length span the bad bytes or, with SmallestSize, the read that fails.
	Offset int64 `json:"offset"`
	Length int64 `json:"length"`
	// Buffered says that the fault was met through the page cache, after direct reads had passed.
	Buffered bool `json:"buffered,omitempty"`
	// Errno is 0 for wrong bytes.
	Errno int `json:"errno,omitempty"`
	// SmallestSize is set when the size of a read makes it fail, and not the bytes that it covers.
	SmallestSize int `json:"smallest_size,omitempty"`
	// Damage details the first of the wrong bytes.
	Damage []Damage `json:"damage,omitempty"`
	// Failures of Tries went wrong, the first read included.
	Tries    int `json:"tries"`
	Failures int `json:"failures"`
	// TCP and RDMA are the built-in client's reads of the same bytes.
	TCP  Reading `json:"tcp,omitzero"`
	RDMA Reading `json:"rdma,omitzero"`
}

// End is the offset after the last bad byte.
func (f *ReadFault) End() int64 { return f.Offset + f.Length }

// Steady reports whether the read failed each time.
func (f *ReadFault) Steady() bool { return f.Failures == f.Tries }

// Reading is the built-in client's attempt at what went wrong through the mount.
type Reading struct {
	Outcome Outcome `json:"outcome,omitempty"`
	// Failure goes with ReadFailed, and Reason with NotTried.
	Failure *CallFailure `json:"failure,omitempty"`
	Reason  string       `json:"reason,omitempty"`
}

// Outcome is how a Reading went.
type Outcome string

// The outcomes.
const (
	NotTried   Outcome = ""
	ReadWell   Outcome = "good"
	ReadFailed Outcome = "failed"
	// SameWrongBytes are those that the mount returned.
	SameWrongBytes  Outcome = "same wrong bytes"
	OtherWrongBytes Outcome = "other wrong bytes"
)

// Wrong reports whether the read succeeded with wrong bytes.
func (r Reading) Wrong() bool { return r.Outcome == SameWrongBytes || r.Outcome == OtherWrongBytes }

// Damage is a run of wrong bytes with one explanation.
type Damage struct {
	Kind   DamageKind `json:"kind"`
	Offset int64      `json:"offset"`
	Length int64      `json:"length"`
	// Bits counts the flipped bits.
	Bits int `json:"bits,omitempty"`
	// Shift is how far after their proper place shifted, misplaced or stale bytes arrived.
	Shift int64 `json:"shift,omitempty"`
}

// End is the offset after the last damaged byte.
func (d Damage) End() int64 { return d.Offset + d.Length }

// DamageKind says what became of the bytes.
type DamageKind string

// The kinds of damage.
const (
	FlippedBits DamageKind = "flipped bits"
	Zeroed      DamageKind = "zeroed"
	// Undelivered bytes were reported as read, but the buffer still held what it held before.
	Undelivered DamageKind = "undelivered"
	// Shifted bytes are off by a part of a sector, and Misplaced ones by whole sectors.
	Shifted   DamageKind = "shifted"
	Misplaced DamageKind = "misplaced"
	// Stale bytes belong to another pattern file, such as an earlier one of the same name.
	Stale     DamageKind = "stale"
	Garbled   DamageKind = "garbled"
	Truncated DamageKind = "truncated"
	Appended  DamageKind = "appended"
)
