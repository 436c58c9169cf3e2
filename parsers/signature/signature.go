// Package signature holds what is known about log messages, as data: data/ has one file for each
// layer, and a site adds its own in the same format. docs/site.md describes the format.
package signature

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Record is a group of messages that show one condition. A record with a single message may be that
// message itself. A site's record can also declare a condition, with a summary, a meaning and a fix.
type Record struct {
	// Code is as the file has it. A site's may be retired, and still names its messages in stored bundles.
	Code     string   `yaml:"code"`
	Summary  string   `yaml:"summary"`
	Symptom  bool     `yaml:"symptom"`
	CausedBy []string `yaml:"caused_by"`
	Explains []string `yaml:"explains"`

	Defaults Signature    `yaml:",inline"`
	Messages []*Signature `yaml:"messages"`
	// Condition is the one that has the code. Declared says that the record itself declares it.
	Condition *diagnosis.Condition `yaml:"-"`
	Declared  bool                 `yaml:"-"`
	// inline is the message that the record itself is, if any.
	inline *Signature
}

// Signature is one message. It is recognised by Pattern in a line, by Frames in a stack trace, or
// derived From other signatures' events.
type Signature struct {
	Name    string `yaml:"name"`
	Pattern string `yaml:"pattern"`
	Frames  string `yaml:"frames"`
	// From lists identifiers or codes.
	From []string `yaml:"from"`
	// Unless is a pattern that the line must not match.
	Unless string `yaml:"unless"`
	// Where holds patterns that fields must match.
	Where map[string]string `yaml:"where"`
	// Priority decides between signatures that match one line. A negative one is a catch-all.
	Priority int    `yaml:"priority"`
	Example  string `yaml:"example"`

	// Rapid, AlongWith and Kernels restrict a derived signature to a message that repeats quickly, to
	// one that comes at about the time of one of these others, and to the kernels that have a bug.
	AlongWith []string `yaml:"along_with"`
	Rapid     int      `yaml:"rapid"`
	Kernels   *Kernels `yaml:"kernels"`
	// RecoveredBy is the signature that ends this condition, for the same device or server.
	RecoveredBy string `yaml:"recovered_by"`
	// Routine marks a condition that is harmless if it recovers, or if it is that of a spare device.
	Routine bool `yaml:"routine"`
	// AnyDevice marks a message that other PCI devices cause too.
	AnyDevice bool `yaml:"any_device"`
	// IfServing marks a message that matters only on an NFS server.
	IfServing bool `yaml:"if_serving"`
	// OfflineOnly leaves the message out of a live run, which sees the matter directly or causes it.
	OfflineOnly bool `yaml:"offline_only"`
	// Role is that of the host that prints the message.
	Role facts.Role `yaml:"role"`

	// Variant names the form of the condition that the message shows, and Detail says what it tells.
	Variant    string               `yaml:"variant"`
	Detail     string               `yaml:"detail"`
	Title      string               `yaml:"title"`
	Severity   diagnosis.Severity   `yaml:"severity"`
	Confidence diagnosis.Confidence `yaml:"confidence"`
	Side       diagnosis.Side       `yaml:"side"`
	// Meaning, Fix and Links are a site's advice. Built-in messages leave advice to their condition.
	Meaning string   `yaml:"meaning"`
	Fix     []string `yaml:"fix"`
	Links   []string `yaml:"links"`

	// ID is the record's code, followed by a slash and the name if there is one.
	ID     string  `yaml:"-"`
	Record *Record `yaml:"-"`
	// Condition is the record's, in the form that this message shows.
	Condition *diagnosis.Condition `yaml:"-"`

	// disguise is set by Conceal, and standIn is then the identifier that redacted events have.
	disguise Disguise
	standIn  string

	keywords []string
	// compiled is lazy: a run meets few of the messages.
	compiled func() *patterns
}

type patterns struct {
	main, unless *regexp.Regexp
	where        map[string]*regexp.Regexp
}

// inherit fills in what the message leaves to its record.
func (s *Signature) inherit(r *Record) {
	d := r.Defaults
	s.Record, s.ID = r, strings.TrimSuffix(r.Code+"/"+s.Name, "/")
	s.Variant = cmp.Or(s.Variant, d.Variant)
	s.Detail = cmp.Or(s.Detail, d.Detail)
	s.Meaning = cmp.Or(s.Meaning, d.Meaning)
	s.Role = cmp.Or(s.Role, d.Role)
	s.Priority = cmp.Or(s.Priority, d.Priority)
	s.RecoveredBy = cmp.Or(s.RecoveredBy, d.RecoveredBy)
	s.Routine = s.Routine || d.Routine
	s.AnyDevice = s.AnyDevice || d.AnyDevice
	s.OfflineOnly = s.OfflineOnly || d.OfflineOnly
	s.IfServing = s.IfServing || d.IfServing
	if s.Fix == nil {
		s.Fix = d.Fix
	}
	if s.Links == nil {
		s.Links = d.Links
	}
	s.Condition = s.form()
	s.Title = cmp.Or(s.Title, d.Title, r.Summary, s.Condition.Summary)
	s.Severity = cmp.Or(s.Severity, d.Severity, s.Condition.Severity, diagnosis.Fault)
	s.Confidence = cmp.Or(s.Confidence, d.Confidence, s.Condition.Confidence, diagnosis.Likely)
	s.Side = cmp.Or(s.Side, d.Side)
	s.compiled = sync.OnceValue(func() *patterns {
		p := &patterns{main: regexp.MustCompile(expand(s.Pattern + s.Frames)), where: map[string]*regexp.Regexp{}}
		if s.Unless != "" {
			p.unless = regexp.MustCompile(expand(s.Unless))
		}
		for field, pattern := range s.Where {
			p.where[field] = regexp.MustCompile(whole(pattern))
		}
		return p
	})
}

// DriverModules is a pattern for the modules that drive an RDMA device, in hardware or in software.
const DriverModules = `(?:mlx[45]_\w+|ib_mthca|ib_qib|rdma_rxe|siw|iw_(?:cxgb\d|nes)|bnxt_re|irdma|i40iw|hfi1|rdmavt|` +
	`qedr|ocrdma|hns_roce\w*|erdma|vmw_pvrdma|mana_ib|ionic_rdma)`

// shorthands are the parts that many patterns share.
var shorthands = strings.NewReplacer(
	"(?P<", "(?P<", "(?<", "(?<", // a group may have the name of a shorthand
	"<driver>", `(?:mlx4_|mlx5_|mthca|bnxt_re|irdma|i40iw|hfi1|ib_qib|qedr|cxgb4|cxgb3|`+
		`ocrdma|hns_roce|erdma|pvrdma|infiniband )`,
	"<driver-module>", DriverModules,
	"<nic>", `(?:mlx4_|mlx5_|mthca|bnxt_|i40e|ice 0|hfi1|ib_qib|qede|cxgb4|be2net)`,
	"<mount>", `\b(?:mount\.nfs4?: (?:mount\(2\): )?|`+
		`mount(?:\.nfs4?)?: mount to NFS server \S+ failed: (?:System Error: )?|mounting \S+:/\S* on \S+ failed: )`,
	"<ipoib>", `\b(?P<device>(?:\w+_)?ib[\w.]*)`,
)

func expand(pattern string) string { return shorthands.Replace(pattern) }

func whole(pattern string) string { return `^(?:` + pattern + `)$` }

// Context holds the fields that Where may ask for and a line itself does not show.
type Context struct {
	// Program is the tag of a log's line, and Command what was typed at the last prompt.
	Program, Command string
	// Transport is "rdma" or "tcp" if the last mount's options say so.
	Transport string
}

func (c Context) field(name string) string {
	switch name {
	case "program":
		return c.Program
	case "command":
		return c.Command
	case "transport":
		return c.Transport
	}
	return ""
}

// Accepts reports whether the fields, or else the context, satisfy Where.
func (s *Signature) Accepts(fields map[string]string, context Context) bool {
	fields = s.realFields(fields)
	for field, pattern := range s.compiled().where {
		if !pattern.MatchString(cmp.Or(fields[field], context.field(field))) {
			return false
		}
	}
	return true
}

// match returns the captured fields of a match that starts before the offset limit.
func (s *Signature) match(text string, limit int, context Context) (map[string]string, bool) {
	fields := s.capture(text, limit)
	return fields, fields != nil && s.Accepts(fields, context)
}

// capture is match without Where. It returns nil if there is no match.
func (s *Signature) capture(text string, limit int) map[string]string {
	pattern, unless := s.compiled().main, s.compiled().unless
	at := pattern.FindStringSubmatchIndex(text)
	if at == nil || at[0] >= limit || unless != nil && unless.MatchString(text) {
		return nil
	}
	const longestField = 160
	fields := map[string]string{}
	for i, name := range pattern.SubexpNames() {
		if start, end := at[2*i], at[2*i+1]; name != "" && end > start {
			fields[name] = strings.Clone(strings.ToValidUTF8(text[start:min(end, start+longestField)], "?"))
		}
	}
	return fields
}

// Is reports whether the reference is the signature's identifier or its code.
func (s *Signature) Is(reference string) bool {
	return reference == s.ID || reference == s.Record.Code || reference == s.Condition.Code ||
		slices.Contains(renamed(reference), s.ID) ||
		slices.Contains(condition.Successors(reference), s.Record.Condition)
}
