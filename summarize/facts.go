package summarize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// facts are what a finding adds to its name and its rule's phrase.
type facts struct {
	newName, before, after, detail string
	guess                          bool
	// mayReplace is set only where neither the rule nor the detail says so already.
	mayReplace bool
}

func (c Change) facts() facts {
	rule := ruleOf(c.Rule)
	f := facts{
		newName: cmp.Or(c.NewMember, c.Successor), detail: c.Detail, guess: c.Guess,
		mayReplace: c.MayReplace && rule.Aspect != rules.Replacement && !strings.Contains(c.Detail+rule.Advice, "replace"),
	}
	if f.newName == c.Name() {
		f.newName = "" // only the token moved
	}
	switch {
	case !phraseOf(c.Rule).values, c.keepsElementType():
	case c.Before != "" && (c.Before == c.Member || c.Before == c.ownerName()):
		f.newName = c.After
	case rule.ID == rules.PluginServerChanged:
		f.before, f.after = cmp.Or(c.Before, "Pulumi's server"), cmp.Or(c.After, "Pulumi's server")
	default:
		f.before, f.after = c.Before, c.After
	}
	return f
}

var typeWrappers = strings.NewReplacer("Optional[", "", "Sequence[", "", "]", "")

// keepsElementType reports whether a list and a single value have the same element type, so that
// the two types would only repeat the rule.
func (c Change) keepsElementType() bool {
	rule := rules.ID(c.Rule)
	return (rule == rules.ListBecameSingle || rule == rules.SingleBecameList) && typeWrappers.Replace(c.Before) == typeWrappers.Replace(c.After)
}

func (f facts) renamed(s style) string {
	switch {
	case f.newName == "":
		return ""
	case f.guess:
		return " → probably " + s.code(truncate(f.newName))
	}
	return " → " + s.code(truncate(f.newName))
}

func (f facts) describe(s style) string {
	description := ""
	switch {
	case f.before != "" && f.after != "":
		description = " (" + s.code(truncate(f.before)) + " → " + s.code(truncate(f.after)) + ")"
	case f.before != "":
		description = " (was " + s.code(truncate(f.before)) + ")"
	case f.after != "":
		description = " (" + s.code(truncate(f.after)) + ")"
	}
	if f.mayReplace {
		description += ", " + s.strong("which may replace the resource")
	}
	if f.detail != "" {
		description += " — " + s.text(truncateTo(maxDetailLength, f.detail))
	}
	return description
}

// Message says in one line of plain text what changed, and what to do about it.
func (c Change) Message() string {
	return strings.TrimSpace(c.whatChanged(plainStyle) + " " + plainStyle.sentence(c.adviceFor(1)))
}

// labelled returns the name of the finding's rule, and its facts. For a finding that covers both an
// input and an output, the label says so, in place of the detail's longer sentence.
func (c Change) labelled() (string, facts) {
	label, f := ruleOf(c.Rule).Summary, c.facts()
	for _, both := range []string{rules.OutputGoneToo, rules.OutputChangesToo, rules.InputChangesToo} {
		if before, after, found := strings.Cut(f.detail, both); found {
			_, predicate, _ := strings.Cut(label, " ")
			label, f.detail = "Input and output "+predicate, strings.TrimSpace(strings.TrimSpace(before)+after)
		}
	}
	return label, f
}

// whatChanged returns a sentence such as "Input renamed: Oven.label → oven_label."
func (c Change) whatChanged(s style) string {
	label, f := c.labelled()
	text := s.text(label) + ": " + s.code(truncate(c.Name())) + f.renamed(s) + f.describe(s)
	if strings.HasSuffix(f.detail, ".") {
		return text
	}
	return text + "."
}

// adviceFor says what to do about a number of findings like this one. It marks code with backticks.
func (c Change) adviceFor(count int) string {
	if c.Accepted {
		return ""
	}
	return english.Pronouns(count, ruleOf(c.Rule).Advice)
}

// needsAction reports whether the level is breaking or warning.
func (l Level) needsAction() bool { return l == LevelBreaking || l == LevelWarning }

func (c Change) needsAction() bool { return c.Level.needsAction() }

// isRisky reports whether the finding is about replacement or secrecy. No error tells a user of
// those, and the harm cannot be undone, so reports show them first and whole.
func (c Change) isRisky() bool {
	aspect := ruleOf(c.Rule).Aspect
	return c.needsAction() && (c.MayReplace || aspect == rules.Replacement || aspect == rules.Secrecy)
}

// ownerName is the owner as a program names it, below the package.
func (c Change) ownerName() string { return dotted(c.Module, c.Owner) }

func dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
}

// maxPaths is the most resources and functions under which one finding on a nested type is repeated.
const maxPaths = 8

// byPath returns a finding on a nested type's property once for each resource or function that leads
// to it, with the path from there as its member. Any other finding is returned as it is.
func (c Change) byPath() []Change {
	if c.Member == "" || len(c.ReachedFrom) == 0 || len(c.ReachedFrom) > maxPaths {
		return []Change{c}
	}
	return mapped(c.ReachedFrom, c.seenFrom)
}

// seenFrom returns a finding on a nested type as one on a resource or function that leads to the type.
func (c Change) seenFrom(from PropertyPath) Change {
	member := dotted(from.Path, c.Member)
	if strings.HasPrefix(c.Rule, "enum-") {
		member = from.Path + "=" + c.Name()
	}
	c.Module, c.Owner, c.Member, c.ReachedFrom = from.Module, from.Owner, member, nil
	return c
}
