package records

import "slices"

// batchSize bounds the bytes that wait to be put in order. A longer export is turned round piece by piece.
const batchSize = 16 << 20

// orderer turns round records that come newest first. It does not sort, since a clock that was set back would
// then mix up a log that is in order.
type orderer struct {
	use   func(Record)
	batch []Record
	size  int
}

func (o *orderer) add(r Record) {
	const overhead = 256
	if r.Plain {
		o.flush()
		o.use(r)
		return
	}
	o.batch = append(o.batch, r)
	o.size += overhead + len(r.Message) + len(r.Host) + len(r.Program) + len(r.Boot) + len(r.Uptime)
	if o.size > batchSize {
		o.flush()
	}
}

func (o *orderer) flush() {
	if isNewestFirst(o.batch) {
		slices.Reverse(o.batch)
	}
	for _, r := range o.batch {
		o.use(r)
	}
	o.batch, o.size = o.batch[:0], 0
}

// isNewestFirst compares each record with the one before it of the same host, since an export may be grouped by host.
func isNewestFirst(batch []Record) bool {
	last := map[string]*Record{}
	sameHost, anyHost := 0, 0
	for i := range batch {
		r := &batch[i]
		sameHost += step(last[r.Host], r)
		last[r.Host] = r
		anyHost += step(&batch[max(i-1, 0)], r)
	}
	return sameHost < 0 || sameHost == 0 && anyHost < 0
}

// step is 1 if time went forward, -1 if it went back, and otherwise 0.
func step(from, to *Record) int {
	if from == nil || from.Time.IsZero() || to.Time.IsZero() {
		return 0
	}
	return to.Time.Compare(from.Time)
}
