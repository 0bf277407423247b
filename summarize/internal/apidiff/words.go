package apidiff

import (
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

var wordPattern = regexp.MustCompile(`[A-Z]?[a-z0-9]+|[A-Z0-9]+`)

// wordsOf returns the distinct words of a name, sorted and in lower case. It leaves out those that
// come and go with a provider's conventions, so enable_auto_scaling and auto_scaling_enabled are alike.
func wordsOf(name string) []string {
	words := wordPattern.FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	words = api.Without(words, []string{"get", "is", "enable", "enabled"})
	slices.Sort(words)
	return slices.Compact(words)
}

var (
	// negations turn a switch around: disable_x is no other name for x_enabled.
	negations = []string{"disable", "disabled", "no", "not", "non", "skip", "ignore", "exclude", "excluded", "deny", "denied", "prevent", "without"}
	// valueKinds say what a value is: x_name and x_id take different values, though both are text.
	valueKinds = []string{
		"id", "ids", "uuid", "name", "names", "arn", "urn", "url", "uri", "address", "range", "cidr", "path", "file", "key", "json", "base64",
		"ms", "seconds", "minutes", "hours", "days", "bytes", "kb", "mb", "gb", "tb", "percent", "count", "min", "max", "v2",
	}
)

// wordsAmong returns those of a name's words that are in a list.
func wordsAmong(name string, list []string) []string {
	return slices.DeleteFunc(wordsOf(name), func(word string) bool { return !slices.Contains(list, word) })
}

// meanOtherThings reports whether two names say that their values are not interchangeable.
func meanOtherThings(a, b string) bool {
	left, right := wordsAmong(a, valueKinds), wordsAmong(b, valueKinds)
	otherKinds := len(api.Without(left, right)) > 0 && len(api.Without(right, left)) > 0
	return otherKinds || len(wordsAmong(a, negations))%2 != len(wordsAmong(b, negations))%2
}

// uniqueBy maps each key to the one item that has it. A key that several have, or "", maps to nil.
func uniqueBy[T any](items []*T, keys func(*T) []string) map[string]*T {
	index := map[string]*T{"": nil}
	for _, item := range items {
		for _, key := range keys(item) {
			if other, taken := index[key]; !taken {
				index[key] = item
			} else if other != item {
				index[key] = nil
			}
		}
	}
	return index
}

func propertyNames(def *api.Def) []string {
	var names []string
	for member := range def.Members {
		names = append(names, member.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// mostlyAlike reports whether two definitions share two thirds of their properties.
func mostlyAlike(a, b *api.Def) bool {
	left, right := propertyNames(a), propertyNames(b)
	shared := len(left) - len(api.Without(left, right))
	return 3*shared >= 2*max(len(left), len(right))
}
