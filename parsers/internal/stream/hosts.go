package stream

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"sync"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// MaxHosts bounds the memory that the log of a whole cluster takes.
const MaxHosts = 4096

// ErrTooManyHosts says that the hosts past the limit were taken for one.
var ErrTooManyHosts = fmt.Errorf("it names more than %d hosts; split it by host", MaxHosts)

type host struct {
	facts *facts.Host
	// parsers is indexed like the formats.
	parsers   []parse.Parser
	followers formatSet
	command   *parse.Command
	// fannedOutBy is the last command of pdsh or clush that the host has answered.
	fannedOutBy *parse.Command
	// started has the formats whose parsers exist.
	started formatSet
	// inInput says that the host is on the stream's list for this input.
	inInput bool
}

func (h *host) hasFacts() bool {
	return !reflect.DeepEqual(h.facts, &facts.Host{Name: h.facts.Name, Role: h.facts.Role})
}

// hostTable decides which host a line belongs to.
type hostTable struct {
	all    []*host
	byName map[string]*host
	// current is the host of the last prompt or heading. It gets the lines that name none.
	current *host
	// announced is the role in a heading that no prompt has followed yet.
	announced facts.Role
	// fanOut says that lines start with a host's name, as pdsh and clush print them.
	fanOut bool
	// fannedOutBy is the last command, if it was one of those.
	fannedOutBy *parse.Command
	// labelled says that this command starts each line with a host's name.
	labelled bool
	// typedAt is the host of the last prompt, and returnTo the one to go back to after another host's output.
	typedAt, returnTo *host
	overflowed        bool

	files fileHosts
	// ofPath is the host that this input's path names, if it names one.
	ofPath *host

	edges edges

	section section
	// hadSections says that this input has headings of hosts, so that none of its lines may be skipped.
	hadSections bool
	lastLines   [2]string
	// inLastRange are the hosts of lastRange, which started a line of clush -L.
	lastRange   string
	inLastRange []*host
	// repeats counts this input's lines under a range, once for each host.
	repeats int
}

func (t *hostTable) startInput(h *host, namedByPath bool) {
	*t = hostTable{all: t.all, byName: t.byName, files: t.files, overflowed: t.overflowed, current: h}
	if namedByPath {
		t.ofPath = h
	}
}

func (t *hostTable) of(name string) *host {
	if name == "" {
		return t.current
	}
	if t.ofPath != nil && (name == "localhost" || name == "localhost.localdomain") {
		return t.ofPath
	}
	return t.named(name)
}

// visit moves to a host until the next prompt.
func (t *hostTable) visit(h *host) {
	if t.returnTo == nil {
		t.returnTo = t.current
	}
	t.current = h
}

func (t *hostTable) named(name string) *host {
	if h := t.byName[name]; h != nil {
		return h
	}
	short := diagnosis.ShortName(name)
	if short == t.files.first {
		t.confirmFirstFile()
	}
	h := t.byName[short]
	if h == nil && len(t.all) >= MaxHosts {
		t.overflowed = true
		return t.current
	}
	if h == nil {
		short = strings.Clone(short)
		h = &host{facts: &facts.Host{Name: short, Role: roleOfName(short)}, command: &parse.Command{}}
		t.all, t.byName[short] = append(t.all, h), h
	}
	return h
}

// roleOfName takes only the bare words for a role: webserver3 may well be a client of NFS.
func roleOfName(name string) facts.Role {
	if role := facts.Role(name); role == facts.RoleClient || role == facts.RoleServer {
		return role
	}
	return ""
}

// enter moves to the host of a prompt. A prompt without a name stays where it is.
func (t *hostTable) enter(name string) *host {
	t.leaveSection()
	// Two machines that are both called localhost differ only by their headings.
	if name != "" &&
		(name != "localhost" || t.current.facts.Name != string(t.current.facts.Role) || t.current.facts.Name == "") {
		t.current = t.of(name)
		if t.current.facts.Role == "" {
			t.current.facts.Role = t.announced
		}
	}
	t.announced, t.typedAt = "", t.current
	return t.current
}

func (t *hostTable) leaveSection() {
	if t.returnTo != nil {
		t.current = t.returnTo
	}
	t.returnTo, t.section = nil, section{}
}

var heading = sync.OnceValue(func() *regexp.Regexp {
	const (
		mark = `[-=*#_\[\]() ]*`
		role = `(?:the |my )?(?:nfs )?(client|server)(?:'s)?(?:[ -](?:side|node|host|machine|end))?`
	)
	return regexp.MustCompile(`(?i)^` + mark + `(?:(?:and |then )?(?:on|from|at) ` + role + `\b[^.:]{0,40}:|(?:on )?` +
		role + `(?: (?:output|logs?|dmesg))?(?: \([^)]*\))?:?)` + mark + `:?$`)
})

// headingRole returns the role in a line such as "Server:" or "On the client I ran:".
func headingRole(text string) facts.Role {
	if len(text) > 80 || !strings.Contains(text, "erver") && !strings.Contains(text, "lient") &&
		!strings.Contains(text, "ERVER") && !strings.Contains(text, "LIENT") {
		return ""
	}
	if match := heading().FindStringSubmatch(text); match != nil && !strings.HasSuffix(text, "r#") &&
		!strings.HasSuffix(text, "t#") {
		return facts.Role(strings.ToLower(match[1] + match[2]))
	}
	return ""
}

func isHeading(text string) bool { return headingRole(text) != "" }

func (t *hostTable) noteHeading(text string) {
	role := headingRole(text)
	if role == "" {
		return
	}
	t.leaveSection()
	t.announced = role
	if t.current.facts.Role == role {
		return
	}
	t.current = t.named(string(role))
}
