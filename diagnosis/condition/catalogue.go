// Package condition is the catalogue of all that can be wrong, in files by layer and topic. Each condition
// is declared once, with its code, explanation, fix and nearest causes. Causes are references, so Go's
// order of initialisation refuses a cycle.
package condition

import (
	"path"
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/diagnosis"
)

var declared []*diagnosis.Condition

func declare(c diagnosis.Condition) *diagnosis.Condition {
	declared = append(declared, &c)
	return &c
}

// All returns every condition, without the variants.
func All() []*diagnosis.Condition { return slices.Clone(declared) }

// ByCode returns the condition that has the code or, for a retired code, the one that took its place.
// It returns nil for an unknown code.
func ByCode(code string) *diagnosis.Condition {
	if successors := retired[code]; successors != nil {
		return successors[0]
	}
	if i := slices.IndexFunc(declared, func(c *diagnosis.Condition) bool { return c.Code == code }); i >= 0 {
		return declared[i]
	}
	return nil
}

// Successors returns the conditions that took the place of a retired code, and nil for any other code.
func Successors(code string) []*diagnosis.Condition { return retired[code] }

// Matching returns the codes that a site's code or pattern stands for, out of these conditions.
// A retired code that it matches stands for its successors.
func Matching(pattern string, among []*diagnosis.Condition) []string {
	matches := func(code string) bool {
		matched, err := path.Match(pattern, code)
		return err == nil && matched
	}
	var codes []string
	for _, c := range among {
		if matches(c.DeclaredCode()) {
			codes = append(codes, c.Code)
		}
	}
	for code, successors := range retired {
		if matches(code) {
			for _, c := range successors {
				codes = append(codes, c.Code)
			}
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}
