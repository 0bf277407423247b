package apidiff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// maxDifferences keeps a comparison's memory within bounds.
const maxDifferences = 500_000

// ErrTooManyDifferences is the only error of Compare.
var ErrTooManyDifferences = fmt.Errorf("it has more than %d differences", maxDifferences)

// Side is one version of an API.
type Side struct {
	Index api.Index
	// Changed are the definitions that may differ from the other side's. All others are equal.
	Changed []*api.Def
	// Omits are the kinds of fact that this side may have without showing them.
	Omits api.Facts
}

type comparison struct {
	old, new Side
	// oldNames and newNames hold the changed definitions.
	oldNames, newNames names
	language           api.Language
	differences        []*Difference
}

// pair is one definition on the two sides. The side that lacks it has nil.
type pair struct{ old, new *api.Def }

// latest is the new definition, or the old one if that was removed.
func (p pair) latest() *api.Def { return cmp.Or(p.new, p.old) }

// Compare lists the differences between two versions of an API.
func Compare(before, after Side, language api.Language) ([]*Difference, error) {
	c := &comparison{old: before, new: after, oldNames: newNames(before.Changed), newNames: newNames(after.Changed), language: language}
	matched, removed, added := c.match()
	for _, p := range matched {
		c.compareDefinitions(p)
	}
	removed, added = c.findMoves(removed, added)
	c.reportPresence(removed, added)
	c.reportTypes(removed, added)
	if len(c.differences) > maxDifferences {
		return nil, ErrTooManyDifferences
	}
	c.markStateOnly()
	for _, d := range c.differences {
		d.origin = c.originOf(d)
	}
	return c.differences, nil
}

// report adds a difference, and returns it for the caller to complete.
func (c *comparison) report(rule rules.ID, p pair) *Difference {
	d := &Difference{Rule: rule, Old: p.old, New: p.new}
	if len(c.differences) <= maxDifferences {
		c.differences = append(c.differences, d)
	}
	return d
}

// reportUnnoticeable adds a difference that matters to no program, but explains why a file differs.
func (c *comparison) reportUnnoticeable(p pair) { c.report("", p) }

var additionRules = map[api.Kind]rules.ID{api.Resource: rules.ResourceAdded, api.Function: rules.FunctionAdded, api.Method: rules.MethodAdded}

// reportPresence reports the definitions that one side lacks, apart from nested types.
func (c *comparison) reportPresence(removed, added []*api.Def) {
	for _, def := range removed {
		c.reportLone(pair{old: def}, c.newNames)
	}
	for _, def := range added {
		c.reportLone(pair{new: def}, c.oldNames)
	}
}

// reportLone reports a definition that the other side lacks.
func (c *comparison) reportLone(p pair, other names) {
	def := p.latest()
	rule := cmp.Or(additionRules[def.Kind], rules.NameAdded)
	if p.new == nil {
		rule = rules.Get(rule).Mirror
	}
	switch {
	case def.IsType():
	case def.Kind == api.Config:
		empty := &api.Def{Kind: api.Config, Name: def.Name, File: def.File}
		c.compareMembers(pair{cmp.Or(p.old, empty), cmp.Or(p.new, empty)}, Output)
	case def.Kind == api.Method:
		class, method, _ := strings.Cut(def.Name, ".")
		owner := other.find(&api.Def{Kind: api.Class, Module: def.Module, Name: class, File: def.File, HandWritten: def.HandWritten})
		// A generated resource has get without a definition of it.
		if owner != nil && owner.Kind != api.Variable && (owner.HandWritten || method != "get") {
			c.report(rule, p)
		}
	default:
		c.report(rule, p)
	}
}

// without returns the names that are not among others.
func without(names, others []string) []string {
	if slices.Equal(names, others) {
		return nil
	}
	drop := make(map[string]bool, len(others))
	for _, name := range others {
		drop[name] = true
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return drop[name] })
}
