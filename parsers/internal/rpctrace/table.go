package rpctrace

import "strings"

const (
	// mostTasks bounds the records of all hosts together, at about 6 KiB each.
	mostTasks = 4096
	// recentTasks is how many ended tasks stay in the table. Late lines still find them, and those
	// that are there at the end are the last ones of the timeline.
	recentTasks = 60
	// farthestSearch bounds the search for the task of a tag.
	farthestSearch = 512
	mostNames      = 512
	// unnamed stands for a name that is too long or finds no room.
	unnamed = "?"
)

// pool holds what the hosts share.
type pool struct {
	free []*task
	// used counts the tasks that are in a table, and kept those in a timeline.
	used, kept int
	names      map[string]string
}

func newPool() *pool { return &pool{names: map[string]string{}} }

func (p *pool) exhausted() bool { return p.used >= mostTasks }

func (p *pool) get() *task {
	p.used++
	if len(p.free) == 0 {
		return &task{}
	}
	t := p.free[len(p.free)-1]
	p.free = p.free[:len(p.free)-1]
	t.call, t.steps, t.tags = call{}, t.steps[:0], t.tags[:0]
	return t
}

func (p *pool) put(t *task) {
	p.used--
	p.free = append(p.free, t)
}

// name returns a word in memory of its own, so that it does not keep the input alive.
func (p *pool) name(word string) string {
	const longest = 32
	name, known := p.names[word]
	switch {
	case known:
	case len(p.names) >= mostNames || len(word) > longest:
		name = unnamed
	default:
		name = strings.Clone(strings.ToValidUTF8(word, "?"))
		p.names[strings.Clone(word)] = name
	}
	return name
}

// table holds a host's tasks, by key and in the order of their starts.
type table struct {
	byKey          map[key]*task
	oldest, newest *task
	// ended lists the tasks that have ended, the oldest first.
	ended []*task
}

func (tb *table) find(k key) *task {
	if tb.newest != nil && tb.newest.key == k {
		return tb.newest
	}
	return tb.byKey[k]
}

// add makes t the task of its key. One that had the key stays in the table, out of reach by it.
func (tb *table) add(t *task) {
	tb.byKey[t.key] = t
	t.older = tb.newest
	if t.older != nil {
		t.older.newer = t
	} else {
		tb.oldest = t
	}
	tb.newest = t
}

func (tb *table) remove(t *task) {
	if tb.byKey[t.key] == t {
		delete(tb.byKey, t.key)
	}
	if t.older != nil {
		t.older.newer = t.newer
	} else {
		tb.oldest = t.newer
	}
	if t.newer != nil {
		t.newer.older = t.older
	} else {
		tb.newest = t.older
	}
	for i, ended := range tb.ended {
		if ended == t {
			tb.ended = tb.ended[:i+copy(tb.ended[i:], tb.ended[i+1:])]
			break
		}
	}
}

// search returns the newest task that fits.
func (tb *table) search(fits func(*task) bool) *task {
	for t, n := tb.newest, 0; t != nil && n < farthestSearch; t, n = t.older, n+1 {
		if fits(t) {
			return t
		}
	}
	return nil
}

// tagged returns the newest task with that value under one of the kinds from first to last.
func (tb *table) tagged(first, last tagKind, value uint64) (found *task, kind tagKind) {
	found = tb.search(func(t *task) bool {
		for _, has := range t.tags {
			if has.value == value && first <= has.kind && has.kind <= last {
				kind = has.kind
				return true
			}
		}
		return false
	})
	return found, kind
}
