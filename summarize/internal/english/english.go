// Package english words counts and lists.
package english

import (
	"strconv"
	"strings"
)

// Number returns a count with commas between its thousands.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Count returns n with the noun in the number that it calls for: "1 file", "1,200 files".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "s"):
		noun += "es"
	case strings.HasSuffix(noun, "cy"), strings.HasSuffix(noun, "ty"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

var irregular = map[string]string{"is": "are", "was": "were", "has": "have", "does": "do"}

// Agree returns a predicate written for one subject, such as "is now optional", for n subjects.
func Agree(n int, predicate string) string {
	if n == 1 {
		return predicate
	}
	adverb := ""
	for _, words := range []string{"now ", "no longer ", "still "} {
		if rest, ok := strings.CutPrefix(predicate, words); ok {
			adverb, predicate = words, rest
		}
	}
	verb, _, _ := strings.Cut(predicate, " ")
	plural, ok := irregular[verb]
	if !ok {
		plural = strings.TrimSuffix(verb, "s")
	}
	return adverb + plural + predicate[len(verb):]
}

var pluralPronouns = strings.NewReplacer(
	" it is ", " they are ", " it manages", " they manage", " its ", " their ", " it ", " them ",
	" it.", " them.", " it,", " them,",
)

// Pronouns returns advice written about one thing, such as "Stop passing it.", for n things.
func Pronouns(n int, advice string) string {
	if n == 1 {
		return advice
	}
	return pluralPronouns.Replace(advice)
}

// List returns "a", "a and b" or "a, b and c".
func List(items []string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}
