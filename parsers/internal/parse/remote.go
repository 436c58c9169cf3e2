package parse

import (
	"slices"
	"strings"
)

// optionsWithValue lists, for each program that runs a command elsewhere, its short options that take a value.
var optionsWithValue = map[string]string{
	"ssh":   "BbcDEeFIiJLlmOoPpQRSWw",
	"pdsh":  "wxltufRMgXF",
	"clush": "wxgXlftuoORs",
}

// Remote returns the command line that ssh, pdsh or clush runs, and for ssh the host as it was typed.
func (c *Command) Remote() (host, command string) {
	withValue, known := optionsWithValue[c.Program]
	if !known {
		return "", ""
	}
	words := strings.Fields(c.Text)
	words = words[1+slices.IndexFunc(words, func(word string) bool { return strings.HasSuffix(word, c.Program) }):]
	for len(words) > 0 {
		word := words[0]
		if word[0] != '-' && (host != "" || c.Program != "ssh") {
			break
		}
		words = words[1:]
		if word[0] != '-' {
			host = word[strings.LastIndexByte(word, '@')+1:]
		} else if len(words) > 0 && word[1:] != "" && word[1] != '-' &&
			strings.IndexAny(word, withValue) == len(word)-1 {
			words = words[1:]
		}
	}
	command, _, _ = strings.Cut(strings.Join(words, " "), "| dshbak")
	if command != "" && (command[0] == '"' || command[0] == '\'') {
		command = strings.Replace(command[1:], command[:1], "", 1)
	}
	return host, strings.TrimSpace(command)
}
