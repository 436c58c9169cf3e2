package redact

import (
	"reflect"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/internal/lazy"
)

const (
	secretName = `(?:pass(?:word|wd|phrase)?\d?|secret|token|(?:api|access|secret|private)[-_]?key|credentials?)`
	leftOut    = "(left-out)"
)

var (
	secretNamePattern  = lazy.Regexp(`(?i)(?:^|[^a-z])` + secretName + `$`)
	secretValuePattern = lazy.Regexp(`(?i)((?:^|[^a-z])` + secretName + `=)(?:"[^"]*"|'[^']*'|[^\s,]+)`)
	// mountCommentPattern takes a line of fstab or a mount command, up to its comment.
	mountCommentPattern = lazy.Regexp(`^(.*?(?:\snfs4?\s+[^\s#]|\bmount\s[^#]*:/)[^#]*?)(?:\s+|(\s\d))#.*`)
	commentPattern      = lazy.Regexp(`\s+#.*`)
	// settingPattern takes an assignment of nfs.conf, whose comment needs no space before it.
	settingPattern = lazy.Regexp(`^(\s*[\w.-]+\s*=[^#;]*?)\s*[#;].*`)
)

// DropSecrets takes out of the facts, in place, what came along on a line that bears on NFS or RDMA:
// its comment, and the value of an option such as password=. It applies to every run.
func DropSecrets(hosts ...*facts.Host) { dropSecrets(reflect.ValueOf(hosts)) }

func dropSecrets(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		dropSecrets(v.Elem())
	case reflect.Slice:
		for i := range v.Len() {
			dropSecrets(v.Index(i))
		}
	case reflect.Map:
		dropSecretsOfMap(v)
	case reflect.String:
		if v.CanSet() {
			v.SetString(WithoutPasswords(v.String()))
		}
	case reflect.Struct:
		if !v.CanSet() {
			return
		}
		if source, ok := v.Addr().Interface().(*facts.Source); ok {
			source.Text = withoutComment(*source)
		}
		for i := range v.NumField() {
			if field := v.Field(i); field.CanSet() {
				dropSecrets(field)
			}
		}
	default:
	}
}

func dropSecretsOfMap(m reflect.Value) {
	for key, stored := range m.Seq2() {
		value := reflect.New(stored.Type()).Elem()
		value.Set(stored)
		dropSecrets(value)
		if value.Kind() == reflect.String && value.Len() > 0 && secretNamePattern().MatchString(key.String()) {
			value.SetString(leftOut)
		}
		m.SetMapIndex(key, value)
	}
}

func withoutComment(s facts.Source) string {
	if !strings.ContainsAny(s.Text, "#;") {
		return s.Text
	}
	text := mountCommentPattern().ReplaceAllString(s.Text, "$1$2")
	if strings.Contains(s.Name, "nfs.conf") {
		text = settingPattern().ReplaceAllString(text, "$1")
	}
	if strings.Contains(s.Name, "etc/") {
		text = commentPattern().ReplaceAllString(text, "")
	}
	return text
}

// WithoutPasswords leaves out the value of each option or variable whose name says that it is secret.
func WithoutPasswords(text string) string {
	if !strings.Contains(text, "=") {
		return text
	}
	return secretValuePattern().ReplaceAllString(text, "${1}"+leftOut)
}
