package parsers_test

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/signature"
)

type form func(text string) string

func eachLine(change func(number int, line string) string) form {
	return func(text string) string {
		lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
		for i, line := range lines {
			lines[i] = change(i, line)
		}
		return strings.Join(lines, "\n") + "\n"
	}
}

func prefixed(format string) form {
	return eachLine(func(number int, line string) string { return fmt.Sprintf(format, number) + line })
}

func replaced(pairs ...string) form { return strings.NewReplacer(pairs...).Replace }

func wrappedAt(columns int) form {
	return eachLine(func(_ int, line string) string {
		var rows []string
		for len(line) > columns {
			cut := strings.LastIndexByte(line[:columns+1], ' ')
			if cut <= 0 || strings.TrimSpace(line[:cut]) == "" {
				break
			}
			rows, line = append(rows, line[:cut]), strings.TrimSpace(line[cut:])
		}
		return strings.Join(append(rows, line), "\n")
	})
}

func utf16(order unicode.Endianness, mark unicode.BOMPolicy) form {
	return func(text string) string {
		encoded, _ := unicode.UTF16(order, mark).NewEncoder().String(text)
		return encoded
	}
}

// logForms are the ways in which programs print the kernel's messages.
var logForms = map[string]form{
	"dmesg":     prefixed("[ 4711.%06d] "),
	"dmesg -T":  prefixed("[Tue Mar  5 10:11:%02d 2024] "),
	"dmesg -x":  prefixed("kern  :err   : [ 4711.%06d] "),
	"dmesg ISO": prefixed("2024-03-05T10:11:12,%06d+01:00 "),
	"kmsg":      prefixed("3,%d,4711000000,-;"),
	"syslog":    prefixed("Mar  5 10:11:%02d node7 kernel: "),
	"pdsh":      prefixed("node7: [ 4711.%06d] "),
	"journal JSON": eachLine(func(_ int, line string) string {
		record, _ := json.Marshal(map[string]string{"MESSAGE": line, "_HOSTNAME": "node7", "SYSLOG_IDENTIFIER": "kernel"})
		return string(record)
	}),
}

// mishaps befall text on its way, in the order of the stages. One of each stage may apply.
var mishaps = []map[string]form{
	{
		"lost indentation": eachLine(func(_ int, line string) string { return strings.TrimSpace(line) }),
		"indentation":      eachLine(func(_ int, line string) string { return "    " + line }),
		"wrapped at 72":    wrappedAt(72),
		"wrapped at 78":    wrappedAt(78),
	},
	{
		"colours": func(text string) string {
			return regexp.MustCompile(`[a-z]{5}`).ReplaceAllString(text, "\x1b[01;31m$0\x1b[m")
		},
		"quoted":        eachLine(func(_ int, line string) string { return "> > " + line }),
		"double-spaced": replaced("\n", "\n\n"),
		"fenced":        func(text string) string { return "Any ideas?\n\n```console\n" + text + "```\n\nThanks\n" },
		"cut end":       func(text string) string { return text + "[ 4712.00" },
	},
	{
		"CRLF":                replaced("\n", "\r\n"),
		"CR":                  replaced("\n", "\r"),
		"non-breaking spaces": replaced(" ", "\u00a0"),
	},
	{
		"BOM":                func(text string) string { return "\ufeff" + text },
		"UTF-16":             utf16(unicode.LittleEndian, unicode.UseBOM),
		"UTF-16, big-endian": utf16(unicode.BigEndian, unicode.UseBOM),
		"invalid bytes":      func(text string) string { return "caf\xe9 \xc3\x28\n\n" + text + "\n\xff\n" },
	},
}

func TestOneMishapKeepsTheVerdict(t *testing.T) {
	for _, s := range scenarios(t) {
		for _, stage := range mishaps {
			for name, mishap := range stage {
				if got := verdictOf(analyze(t, mishap(s.input))); got != s.verdict {
					t.Errorf("%s, %s: got %s, want %s", s.name, name, got, s.verdict)
				}
			}
		}
	}
}

func TestAnyFormOfAMessageKeepsTheVerdict(t *testing.T) {
	hasPromptOrStamp := regexp.MustCompile(`(?m)^[$#[]`)
	for _, s := range signature.NewCatalogue(nil).Signatures {
		// Each has a sequence of its own, so that a new signature does not change the forms of the others.
		random := rand.New(rand.NewPCG(uint64(crc32.ChecksumIEEE([]byte(s.ID))), 4))
		pick := func(forms map[string]form) string { return slices.Sorted(maps.Keys(forms))[random.IntN(len(forms))] }
		clean := strings.TrimSpace(s.Example) + "\n"
		want := verdictOf(analyze(t, clean))
		for range 3 {
			text, names := clean, []string{}
			if isBare := !hasPromptOrStamp.MatchString(clean) && (s.Where == nil || s.Frames != ""); isBare {
				names = append(names, pick(logForms))
				text = logForms[names[0]](text)
			}
			for _, stage := range mishaps {
				name := pick(stage)
				if isJSON := text[0] == '{'; random.IntN(2) == 0 && (!isJSON || !strings.HasPrefix(name, "wrapped")) {
					text, names = stage[name](text), append(names, name)
				}
			}
			if got := verdictOf(analyze(t, text)); got != want {
				t.Errorf("%s as %q: got %s, want %s\n%s", s.ID, names, got, want, text)
			}
		}
	}
}
