// Package errnotext turns the translated text of an errno back into English, which is all that signatures know.
package errnotext

import (
	_ "embed"
	"strings"
	"sync"
)

//go:embed translations.tsv
var translations string

var inEnglish = sync.OnceValue(func() map[string]string {
	english := map[string]string{}
	for line := range strings.Lines(translations) {
		texts := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		for _, translated := range texts[1:] {
			english[translated] = texts[0]
		}
	}
	return english
})

// English translates an errno's text that ends a message, after a colon or in parentheses.
func English(message string) string {
	for _, marks := range [][2]string{{": ", ""}, {": ", "."}, {"(", ")"}} {
		body, closed := strings.CutSuffix(message, marks[1])
		at := strings.LastIndex(body, marks[0])
		if !closed || at < 0 {
			continue
		}
		at += len(marks[0])
		if english, ok := inEnglish()[body[at:]]; ok {
			return body[:at] + english + marks[1]
		}
	}
	// Chinese and Japanese programs may write a wide colon, with no blank after it.
	if at := strings.LastIndex(message, "："); at >= 0 {
		if english, ok := inEnglish()[message[at+len("："):]]; ok {
			return message[:at] + ": " + english
		}
	}
	return message
}
