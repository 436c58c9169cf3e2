// Package redact replaces what identifies a site in facts, so that they can be made public and are
// still judged alike.
//
// It hides by default. Of any string, only numbers and the words of this program's own vocabulary
// stay, so a field that is added to the facts is safe before anybody has thought about it.
package redact

import (
	"crypto/hmac"
	"crypto/pbkdf2"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"reflect"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
)

// Redactor gives each name and address one stand-in, which depends on its key alone. It is not safe
// for concurrent use.
type Redactor struct {
	key []byte
	// hosts, paths and public hold what the facts have shown to be a host's name in lower case, a
	// path, and a word that identifies nobody.
	hosts, paths, public map[string]bool
	// phrases holds the hosts' names that are more than one word, such as a switch's description.
	phrases map[string]bool
	// releases holds the names of releases, which text quotes too.
	releases map[string]bool
	// flips remembers the scrambled bits, which the addresses of a subnet share.
	flips map[bitPlace]bool
	// realNames leads back from each redacted name, and realHosts from the copies that Hosts returned last.
	realNames map[string]string
	realHosts map[*facts.Host]*facts.Host
}

// New returns a redactor that agrees with all others of the same phrase. With no phrase it agrees
// with none, and nobody can test a guess against its stand-ins.
func New(phrase string) *Redactor {
	key := []byte(rand.Text())
	if phrase != "" {
		// each guess at a phrase costs a twentieth of a second
		const rounds = 200_000
		// it fails only on other sizes
		key, _ = pbkdf2.Key(sha256.New, phrase, []byte("nfsrdma-doctor redaction"), rounds, sha256.Size)
	}
	return &Redactor{
		key: key, hosts: map[string]bool{}, paths: map[string]bool{}, public: map[string]bool{},
		phrases: map[string]bool{}, releases: map[string]bool{}, flips: map[bitPlace]bool{}, realNames: map[string]string{},
	}
}

// KeyID is the same for redactors whose stand-ins agree.
func (r *Redactor) KeyID() string { return r.standIn("key-", "") }

// Hosts returns redacted copies of the hosts.
func (r *Redactor) Hosts(hosts ...*facts.Host) []*facts.Host {
	r.Learn(hosts...)
	copies := copyWith(hosts, r.rewriteAndRemember, r.address)
	r.realHosts = map[*facts.Host]*facts.Host{}
	for i, host := range copies {
		r.realHosts[host] = hosts[i]
	}
	return copies
}

// Learn notes the names in the hosts, so that Text knows them wherever they stand.
func (r *Redactor) Learn(hosts ...*facts.Host) { copyWith(hosts, r.learn, nil) }

// LearnArguments takes a command's arguments for hosts and files.
// A message that quotes one then hides it even if it is made of plain words.
func (r *Redactor) LearnArguments(arguments []string) {
	for _, argument := range arguments {
		if strings.HasPrefix(argument, "-") {
			_, argument, _ = strings.Cut(argument, "=")
		}
		switch {
		case strings.Trim(argument, "0123456789.-") == "": // a flag's number
		case strings.ContainsAny(argument, "/.") && !strings.Contains(argument, ":"):
			r.learn(argument, file)
		default:
			r.learn(argument, place)
		}
	}
}

func (r *Redactor) learn(s string, k kind) string {
	switch k {
	case public:
		r.public[s] = true
		for _, word := range wordPattern().FindAllString(s, -1) {
			r.public[strings.ToLower(word)] = true
		}
	case release:
		for _, name := range namePattern().FindAllString(s, -1) { // text parts 6.12.4+deb13 at the plus
			r.releases[name] = r.releases[name] || !strings.Contains(s, " ")
		}
	case file:
		r.paths[s] = true
	case place:
		server, path := splitPlace(s)
		if name := strings.ToLower(hostIn(server)); name != "" {
			short, _, _ := strings.Cut(name, ".")
			r.hosts[name], r.hosts[short] = true, true
			if strings.ContainsAny(name, " ;") {
				r.phrases[s] = true
			}
		}
		r.paths[path] = true
	}
	return s
}

func (r *Redactor) rewrite(s string, k kind) string {
	switch k {
	case public:
		return s
	case release:
		return r.release(s)
	case file:
		return r.path(s)
	case place:
		return r.place(s)
	case code:
		return r.Code(s)
	case owner:
		if s != "root" {
			return r.standIn("x-", s)
		}
	}
	return r.Text(s)
}

func (r *Redactor) digest(domain, value string) []byte {
	mac := hmac.New(sha256.New, r.key)
	mac.Write([]byte(domain + "\x00" + value))
	return mac.Sum(nil)
}

// standIn has 30 bits, which keeps a thousand names apart in all but one run in two thousand.
func (r *Redactor) standIn(prefix, value string) string {
	return prefix + strings.ToLower(base32.StdEncoding.EncodeToString(r.digest(prefix, value))[:6])
}

func copyWith(hosts []*facts.Host, text rewriteText, address rewriteAddress) []*facts.Host {
	var copies []*facts.Host
	c := copier{text: text, address: address, copied: map[original]reflect.Value{}}
	c.copy(reflect.ValueOf(&copies).Elem(), reflect.ValueOf(hosts), "")
	return copies
}
