package rules

import (
	"slices"

	"github.com/nfsrdma-doctor/nfsrdma-doctor/facts"
	"github.com/nfsrdma-doctor/nfsrdma-doctor/parsers/internal/parse"
)

// Entry returns the last element of a list that is wanted, after appending fresh if there is none.
// Once the list has reached its limit, a new element is returned without being kept.
func Entry[T any](list *[]T, limit int, fresh T, wanted func(*T) bool) *T {
	for i := len(*list) - 1; i >= 0; i-- {
		if wanted(&(*list)[i]) {
			return &(*list)[i]
		}
	}
	if len(*list) >= limit {
		return &fresh
	}
	*list = append(*list, fresh)
	return &(*list)[len(*list)-1]
}

// Append adds to a list that has not reached its limit.
func Append[T any](list *[]T, limit int, element T) {
	if len(*list) < limit {
		*list = append(*list, element)
	}
}

// Include is Append for a list without repeats.
func Include[T comparable](list *[]T, limit int, element T) {
	if !slices.Contains(*list, element) {
		Append(list, limit, element)
	}
}

// Update overwrites a fact with a later observation of it, if there is one.
func Update[T comparable](known *T, seen T) {
	var unseen T
	if seen != unseen {
		*known = seen
	}
}

// Interface returns the host's interface of that name, which the match is the first to show if it is new.
func Interface(host *facts.Host, name string, m Match) *facts.Interface {
	return Entry(&host.Network.Interfaces, parse.MaxInterfaces, facts.Interface{Name: name, Source: m.Source()},
		func(i *facts.Interface) bool { return i.Name == name })
}
