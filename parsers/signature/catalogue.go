package signature

import (
	"cmp"
	"embed"
	"errors"
	"slices"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/crash"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/keyword"
)

//go:embed data/*.yaml
var data embed.FS

// BuiltIn returns the records in data/.
var BuiltIn = sync.OnceValue(func() []*Record {
	files, _ := data.ReadDir("data")
	records, mistakes := make([][]*Record, len(files)), make([]error, len(files))
	var decoding sync.WaitGroup // This is half the time of a short run.
	for i, file := range files {
		decoding.Go(func() {
			defer crash.Guard()
			text, _ := data.ReadFile("data/" + file.Name())
			records[i], mistakes[i] = decode(file.Name(), text)
		})
	}
	decoding.Wait()
	if err := errors.Join(mistakes...); err != nil {
		panic(err) // A test loads these files.
	}
	return slices.Concat(records...)
})

// Catalogue is the built-in records and a site's own.
type Catalogue struct {
	Records []*Record
	// Signatures is in the order in which they are tried.
	Signatures []*Signature
	byID       map[string]*Signature
}

// NewCatalogue puts a site's records first, so that they win over the built-in ones.
func NewCatalogue(site []*Record) *Catalogue {
	c := &Catalogue{Records: slices.Concat(site, BuiltIn()), byID: map[string]*Signature{}}
	siteCount := 0
	for i, record := range c.Records {
		c.Signatures = append(c.Signatures, record.Messages...)
		if i < len(site) {
			siteCount = len(c.Signatures)
		}
	}
	for _, part := range [][]*Signature{c.Signatures[:siteCount], c.Signatures[siteCount:]} {
		slices.SortStableFunc(part, func(a, b *Signature) int { return cmp.Compare(b.Priority, a.Priority) })
	}
	for _, s := range slices.Backward(c.Signatures) {
		c.byID[s.ID] = s
		c.byID[cmp.Or(s.standIn, s.ID)] = s
	}
	return c
}

// ByID also takes an identifier that was stored under a retired code. It returns nil for an unknown one.
func (c *Catalogue) ByID(id string) *Signature {
	if s := c.byID[id]; s != nil {
		return s
	}
	for _, now := range renamed(id) {
		if s := c.byID[now]; s != nil {
			return s
		}
	}
	return nil
}

// Matcher finds the signature of a line. It is not safe for concurrent use.
type Matcher struct {
	// Keywords has, for every pattern, a string that each of its matches contains.
	Keywords []string

	signatures []*Signature
	set        *keyword.Set
	// owners gives, for each keyword, the indexes of its signatures.
	owners     [][]int
	found      []keyword.Match
	candidates []int
}

// NewMatcher derives the keywords from the patterns.
func (c *Catalogue) NewMatcher() *Matcher {
	m := &Matcher{signatures: c.Signatures}
	indexes := map[string]int{}
	for i, s := range c.Signatures {
		for _, word := range s.keywords {
			if _, known := indexes[word]; !known {
				indexes[word] = len(m.Keywords)
				m.Keywords, m.owners = append(m.Keywords, word), append(m.owners, nil)
			}
			m.owners[indexes[word]] = append(m.owners[indexes[word]], i)
		}
	}
	m.set = keyword.NewSet(m.Keywords, nil)
	return m
}

// Line returns the first signature that matches the text, or its longer form wrapped.
func (m *Matcher) Line(text, wrapped string, context Context) (*Signature, map[string]string) {
	m.found, m.candidates = m.set.Find(m.found[:0], []byte(wrapped)), m.candidates[:0]
	for _, match := range m.found {
		m.candidates = append(m.candidates, m.owners[match.Index]...)
	}
	slices.Sort(m.candidates)
	for _, i := range slices.Compact(m.candidates) {
		s := m.signatures[i]
		fields, ok := s.match(text, len(text), context)
		if !ok && len(wrapped) > len(text) {
			fields, ok = s.match(wrapped, len(text), context)
		}
		if ok {
			return s, fields
		}
	}
	return nil, nil
}

// Trace returns the first signature that matches a stack, written innermost frame first as
// "function [module] function ...". What the trace told joins the captured fields.
func (m *Matcher) Trace(frames string, told map[string]string) (*Signature, map[string]string) {
	for _, s := range m.signatures {
		if s.Frames == "" {
			continue
		}
		fields := s.capture(frames, len(frames))
		if fields == nil {
			continue
		}
		for name, value := range told {
			if value != "" && fields[name] == "" {
				fields[name] = value
			}
		}
		if s.Accepts(fields, Context{}) {
			return s, fields
		}
	}
	return nil, nil
}
