package logs

import (
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

// matchCache remembers what lines matched, since a sick host repeats a few of them by the million.
type matchCache map[matchKey]match

type matchKey struct {
	text, wrapped string
	context       signature.Context
}

type match struct {
	signature *signature.Signature
	fields    map[string]string
}

func (c matchCache) match(matcher *signature.Matcher, l *parse.Line, context signature.Context) match {
	const most, longest = 1024, 512
	key := matchKey{withoutPID(l.Text), withoutPID(l.Wrapped), context}
	m, known := c[key]
	if known {
		return m
	}
	m.signature, m.fields = matcher.Line(l.Text, l.Wrapped, context)
	if m.signature != nil {
		addDevice(m.fields, l.Text)
	}
	if len(c) == most {
		clear(c)
	}
	if len(l.Wrapped) <= longest && len(context.Command) <= longest {
		c[key] = m
	}
	return m
}

// withoutPID removes the part of an mlx5 message that differs between its repeats.
func withoutPID(text string) string {
	if before, after, ok := strings.Cut(text, ":(pid "); ok {
		return before + strings.TrimLeft(after, "0123456789")
	}
	return text
}

var (
	pciAddress = lazy.Regexp(`\b[0-9a-f]{4}:[0-9a-f]{2}:[0-9a-f]{2}\.[0-7]`)
	deviceName = lazy.Regexp(
		`\b(?:mlx[45]_(?:bond_)?|hfi1_|bnxt_re|irdma|qedr|cxgb4_|ocrdma|mthca|qib|rxe|siw)\d+\b|` +
			`\b(?:roce|iw|ib)[ps]\d\w*`)
)

// addDevice names the device that a driver's message is about, unless the pattern has done so.
func addDevice(fields map[string]string, text string) {
	if fields["device"] != "" {
		return
	}
	if device := pciAddress().FindString(text); device != "" {
		fields["device"] = strings.Clone(device)
	} else if device := deviceName().FindString(text); device != "" {
		fields["device"] = strings.Clone(device)
	}
}
