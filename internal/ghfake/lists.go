package ghfake

import (
	"slices"
	"strings"
)

// mapSlice never returns nil, which JSON would spell as null.
func mapSlice[T, U any](items []T, convert func(T) U) []U {
	out := make([]U, 0, len(items))
	for _, item := range items {
		out = append(out, convert(item))
	}
	return out
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

func newestFirst[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

// sameName matches names as GitHub does, whatever their letter case.
func sameName(name string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(name, other) }
}

func addNames(list []string, names ...string) []string {
	for _, name := range names {
		if !slices.ContainsFunc(list, sameName(name)) {
			list = append(list, name)
		}
	}
	return list
}
