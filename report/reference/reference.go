// Package reference looks up what a finding's code or a status number means.
package reference

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/codes"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis/condition"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers"
)

// Book is the whole reference, or the part that answers a question.
type Book struct {
	// Notice says that the code which was asked about is retired.
	Notice   string        `json:"notice,omitempty"`
	Findings []Finding     `json:"findings,omitempty"`
	Numbers  []codes.Table `json:"numbers,omitempty"`
}

// Finding is the entry of one code.
type Finding struct {
	Code        string             `json:"code"`
	Layer       diagnosis.Layer    `json:"layer"`
	Severity    diagnosis.Severity `json:"severity"`
	Summary     string             `json:"summary"`
	Explanation string             `json:"explanation"`
	Fix         []string           `json:"fix,omitempty"`
	Steps       []diagnosis.Step   `json:"steps,omitempty"`
	Variants    []Variant          `json:"variants,omitempty"`
	Runbook     string             `json:"runbook,omitempty"`
	Messages    []parsers.Message  `json:"messages,omitempty"`
}

// Variant is a form of a finding that takes other steps.
type Variant struct {
	Summary string           `json:"summary"`
	Steps   []diagnosis.Step `json:"steps"`
}

// New returns the whole reference, with the layers bottom-up.
func New(rules parsers.Rules, runbook map[string]string) Book {
	book, messages := Book{Numbers: codes.Tables()}, rules.Messages()
	for _, c := range rules.Conditions() {
		explanation, fix := c.Advice(diagnosis.Scene{})
		book.Findings = append(book.Findings, Finding{
			Code: c.Code, Layer: c.Layer(), Severity: cmp.Or(c.Severity, diagnosis.Fault), Summary: c.Summary,
			Explanation: explanation, Fix: diagnosis.StepLines(fix), Steps: fix, Variants: variantsOf(c, fix),
			Runbook: runbook[c.Code], Messages: messages[c.Code],
		})
	}
	layers := append(diagnosis.Layers(), diagnosis.Tool)
	slices.SortFunc(book.Findings, func(a, b Finding) int {
		return cmp.Or(slices.Index(layers, a.Layer)-slices.Index(layers, b.Layer), strings.Compare(a.Code, b.Code))
	})
	return book
}

// variantsOf leaves out those whose steps have been shown.
func variantsOf(c *diagnosis.Condition, usual []diagnosis.Step) []Variant {
	var variants []Variant
	shown := map[string]bool{fmt.Sprint(usual): true}
	for _, v := range c.Variants() {
		_, steps := v.Advice(diagnosis.Scene{})
		if len(steps) == 0 || shown[fmt.Sprint(steps)] {
			continue
		}
		shown[fmt.Sprint(steps)] = true
		summary := v.Summary
		if summary == c.Summary {
			summary = strings.ReplaceAll(v.VariantName, "-", " ")
		}
		variants = append(variants, Variant{summary, steps})
	}
	return variants
}

// Word answers with the finding of that code, the findings of a layer, a table of numbers, or what
// each table makes of a number or a constant's name.
func (b Book) Word(word string) (Book, error) {
	lower := strings.ToLower(word)
	answer := Book{Findings: b.findings(func(f Finding) bool { return f.Code == lower || string(f.Layer) == lower })}
	if successors := condition.Successors(lower); successors != nil {
		var now []string
		for _, c := range successors {
			now = append(now, c.Code)
		}
		answer.Notice = fmt.Sprintf("%s is retired. Reports now say %s.", lower, strings.Join(now, " or "))
		answer.Findings = b.findings(func(f Finding) bool { return slices.Contains(now, f.Code) })
	}
	for _, table := range b.Numbers {
		if table.Key == lower {
			answer.Numbers = append(answer.Numbers, table)
		} else if entry, ok := table.Parse(word); ok {
			answer.Numbers = append(answer.Numbers, only(table, entry))
		}
	}
	if len(answer.Findings) > 0 || answer.Numbers != nil {
		return answer, nil
	}
	if similar := b.similarCodes(lower); similar != nil {
		return answer, fmt.Errorf("no code is called %q; the nearest: %s", word, strings.Join(similar, ", "))
	}
	return answer, fmt.Errorf("%q is no code, layer or known number; explain without arguments lists them", word)
}

// Number answers with one entry of the table that has the key.
func (b Book) Number(key, number string) (Book, error) {
	var keys []string
	for _, table := range b.Numbers {
		keys = append(keys, table.Key)
		if !strings.EqualFold(table.Key, key) {
			continue
		}
		entry, ok := table.Parse(number)
		if !ok {
			return Book{}, fmt.Errorf("%q is not a known %s number; 'explain %s' lists them",
				number, table.Key, table.Key)
		}
		return Book{Numbers: []codes.Table{only(table, entry)}}, nil
	}
	return Book{}, fmt.Errorf("no table is called %q; the tables are %s", key, diagnosis.List(keys))
}

func only(table codes.Table, entry codes.Entry) codes.Table {
	table.Entries = []codes.Entry{entry}
	return table
}

func (b Book) findings(keep func(Finding) bool) []Finding {
	return slices.DeleteFunc(slices.Clone(b.Findings), func(f Finding) bool { return !keep(f) })
}

// similarCodes returns the few codes that share most groups of three letters with the text.
func (b Book) similarCodes(text string) []string {
	const group, few = 3, 5
	letters := strings.NewReplacer(".", "", "-", "", "_", "", " ", "").Replace
	text = letters(text)
	var similar []string
	best := max(len(text)/3, 1)
	for _, f := range b.Findings {
		shared, code := 0, letters(f.Code)
		for at := 0; at+group <= len(text); at++ {
			if strings.Contains(code, text[at:at+group]) {
				shared++
			}
		}
		if shared > best {
			best, similar = shared, nil
		}
		if shared == best && len(similar) < few {
			similar = append(similar, f.Code)
		}
	}
	return similar
}
