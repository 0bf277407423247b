package apidiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// minShape is how many properties two resources must share for that alone to make them one.
const minShape = 3

// findMoves reports the removed resources that live on under another name, and returns the rest.
func (c *comparison) findMoves(removed, added []*api.Def) (stillRemoved, stillAdded []*api.Def) {
	notResource := func(d *api.Def) bool { return d.Kind != api.Resource }
	gone, come := slices.DeleteFunc(slices.Clone(removed), notResource), slices.DeleteFunc(slices.Clone(added), notResource)
	if len(gone) == 0 {
		return removed, added
	}
	successors := c.successorsByToken(gone)
	lookalikes := uniqueByLikeness(come)
	ownLikeness := uniqueByLikeness(gone)
	isNew := map[*api.Def]bool{}
	for _, d := range come {
		isNew[d] = true
	}

	moved := map[*api.Def]bool{}
	for _, old := range gone {
		successor := successors[old.Token]
		for _, likeness := range likenesses(old) {
			if twin := lookalikes[likeness]; successor == nil && twin != nil && !moved[twin] && ownLikeness[likeness] == old && mostlyAlike(old, twin) {
				successor = twin
			}
		}
		if successor == nil {
			continue
		}
		p := pair{old, successor}
		d := c.report(rules.ResourceMoved, p)
		d.Successor = successor
		d.Before, d.After, d.Detail = old.Path(), successor.Path(), replacementNote(p)
		if isNew[successor] && !moved[successor] {
			c.compareContents(p)
		}
		moved[old], moved[successor] = true, true
	}
	isMoved := func(d *api.Def) bool { return moved[d] }
	return slices.DeleteFunc(removed, isMoved), slices.DeleteFunc(added, isMoved)
}

// successorsByToken finds the new side's resources that have a removed one's token, as tsuccessor own or as an alias.
func (c *comparison) successorsByToken(gone []*api.Def) map[string]*api.Def {
	tokens := map[string]bool{}
	for _, old := range gone {
		tokens[old.Token] = old.Token != ""
	}

	successors := map[string]*api.Def{}
	for _, d := range c.new.Index.Roots() {
		if d.Kind != api.Resource {
			continue
		}
		for _, token := range append([]string{d.Token}, d.Aliases...) {
			if rival := successors[token]; tokens[token] && (rival == nil || betterSuccessor(d, rival, token)) {
				successors[token] = d
			}
		}
	}
	return successors
}

// betterSuccessor prefers the same token, then what is not deprecated, then the shorter name, which
// among a resource's API versions is the default one.
func betterSuccessor(a, b *api.Def, token string) bool {
	if (a.Token == token) != (b.Token == token) {
		return a.Token == token
	}
	return cmp.Or(
		cmp.Compare(min(len(a.Deprecation), 1), min(len(b.Deprecation), 1)),
		cmp.Compare(len(a.Path()), len(b.Path())),
		cmp.Compare(a.Path(), b.Path()),
	) < 0
}

// likenesses are what may survive a move that has no alias: the words of the name, or all the properties.
func likenesses(d *api.Def) []string {
	found := []string{"path " + api.Normalize(d.Path()), "name " + d.Name}
	if names := propertyNames(d); len(names) >= minShape {
		found = append(found, "shape "+strings.Join(names, " "))
	}
	return found
}

// uniqueByLikeness maps a likeness to the one resource that has it, or to the zero definition if several do.
func uniqueByLikeness(resources []*api.Def) map[string]*api.Def {
	index := map[string]*api.Def{}
	for _, d := range resources {
		for _, likeness := range likenesses(d) {
			if _, taken := index[likeness]; taken {
				index[likeness] = nil
			} else {
				index[likeness] = d
			}
		}
	}
	return index
}

func propertyNames(d *api.Def) []string {
	var names []string
	for _, member := range slices.Concat(d.Inputs, d.Outputs) {
		names = append(names, member.Name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// mostlyAlike reports whether two resources share two thirds of tsuccessor properties.
func mostlyAlike(a, b *api.Def) bool {
	left, right := propertyNames(a), propertyNames(b)
	shared := len(left) - len(without(left, right))
	return 3*shared >= 2*max(len(left), len(right))
}

func keepsIdentity(p pair) bool {
	return p.old.Token == p.new.Token || slices.Contains(p.new.Aliases, p.old.Token)
}

func replacementNote(p pair) string {
	switch {
	case p.old.Token == "" || p.new.Token == "":
		return "Its token cannot be read, so it may be replaced."
	case p.old.Token == p.new.Token:
		return "Its token is the same, so it is not replaced."
	case keepsIdentity(p):
		return "An alias spares it from being replaced."
	}
	return "No alias spares it: it will be replaced unless you add one for " + p.old.Token + "."
}
