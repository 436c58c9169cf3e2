package main

import (
	"os"
	"strings"
	"testing"
)

func TestTheReferenceInDocsIsCurrent(t *testing.T) {
	var generated strings.Builder
	root := newRootCommand()
	root.SetArgs([]string{"explain", "-o", "markdown"})
	root.SetOut(&generated)
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	if page, _ := os.ReadFile("../../docs/findings.md"); string(page) != generated.String() {
		t.Error("docs/findings.md is out of date; run:  make docs/findings.md")
	}
}
