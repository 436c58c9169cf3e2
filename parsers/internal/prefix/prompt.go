package prefix

import (
	"regexp"
	"strings"
	"sync"
)

const (
	hostPattern = `(?P<host>[A-Za-z0-9][\w.-]*)`
	userPattern = `[\w.\\-]+(?:@|_at_| at )`
)

var promptPatterns = sync.OnceValue(func() []*regexp.Regexp {
	var patterns []*regexp.Regexp
	for _, form := range []string{
		`\[` + userPattern + hostPattern + `(?:[ :][^\]]*)?\] ?[#$%]`,      // [root@node1 ~]#
		userPattern + hostPattern + `(?::? ?[~/[][^#$]*?|:| \S+ )? ?[#$%]`, // root@node1:~#
		userPattern + hostPattern + `:[~/]\S*>`,                            // user@node1:~>
		hostPattern + `(?::| )[~/]\S* ?[#$](?: |$)`,                        // node1:~ #
		`-?(?:ba|z|k)?sh-[\d.]+[#$]`,                                       // bash-4.2#
		`\[` + hostPattern + `(?:[ :][~/][^\]]*)?\] ?[#$](?: |$)`,          // [node1 ~]#
		hostPattern + `[#$](?: |$)`,                                        // node1#
		`(?:[~/]\S* ?)?[#$%](?: |$)`,                                       // $
	} {
		patterns = append(patterns, regexp.MustCompile(`^(?:\([\w.-]+\) )?`+form))
	}
	return patterns
})

// CutPrompt splits a shell prompt from its command. The host is empty if the prompt names none.
func CutPrompt(text string) (host, command string, ok bool) {
	if !strings.ContainsAny(text, "#$%") && (!strings.Contains(text, "@") || !strings.Contains(text, ">")) {
		return "", "", false
	}
	for _, pattern := range promptPatterns() {
		match := pattern.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		if len(match) > 1 {
			host = match[1]
		}
		command = trimLeft(text[len(match[0]):])
		return host, command, host != "" || looksTyped(match[0], command)
	}
	return "", "", false
}

// looksTyped tells a command after a bare "#" from a comment in a file or a trace's header.
func looksTyped(prompt, command string) bool {
	if prompt != "# " && prompt != "#" {
		return true
	}
	word, _, _ := strings.Cut(command, " ")
	if word == "" || strings.HasSuffix(word, ":") || word[0] == '[' {
		return false
	}
	if name, _, assigns := strings.Cut(word, "="); assigns {
		return name == strings.ToUpper(name) && isLetter(word[0])
	}
	return word[0] >= 'a' && word[0] <= 'z' || len(word) > 1 && (word[0] == '.' || word[0] == '/')
}
