// Package bundletest helps tests to compare what bundles hold.
package bundletest

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

// Judgement is all of a report that has no names in it, and that redaction must therefore leave alone.
func Judgement(r *diagnosis.Report) []string {
	v := r.Verdict
	var findings []string
	for _, f := range r.Findings {
		findings = append(findings, fmt.Sprintln(f.Code, f.Severity, f.Side, f.Confidence, f.CausedBy))
	}
	slices.Sort(findings)
	lines := []string{fmt.Sprintln(v.Status, v.Code, v.Side, v.Confidence)}
	for _, l := range r.Layers {
		lines = append(lines, fmt.Sprintln(l.Layer, l.Status))
	}
	return append(lines, findings...)
}

// Unpack returns every byte of an archive, the tar headers too.
func Unpack(t testing.TB, path string) string {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	plain, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	all, err := io.ReadAll(plain)
	if err != nil {
		t.Fatal(err)
	}
	return string(all)
}

// WantNone fails the test for each secret that stands in the text, in upper or lower case.
func WantNone(t testing.TB, text string, secrets ...string) {
	t.Helper()
	text = strings.ToLower(text)
	for _, secret := range secrets {
		if at := strings.Index(text, strings.ToLower(secret)); at >= 0 {
			t.Errorf("%q survives in %q", secret, text[max(at-60, 0):min(at+60, len(text))])
		}
	}
}
