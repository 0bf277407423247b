package apidiff

import (
	"cmp"
	"fmt"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// These limits keep a comparison's memory within bounds. maxDifferences leaves out those that only
// follow from another, such as a removed resource's types. maxStored counts all.
const (
	maxDifferences = 200_000
	maxStored      = 10 * maxDifferences
)

// errTooManyDifferences is the only error of Compare.
var errTooManyDifferences = fmt.Errorf("it has more than %d differences", maxDifferences)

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

	successors func() *successors
	// moved has each moved resource or function with its successor, by the old path.
	moved map[string]pair
	// links are the nested types that are yet to be compared, and typeSuccessors the renames found among them.
	links          []typeLink
	typeSuccessors map[*api.Def]succession
}

func newComparison(before, after Side, language api.Language) *comparison {
	return &comparison{
		old: before, new: after, language: language, moved: map[string]pair{}, typeSuccessors: map[*api.Def]succession{},
		successors: sync.OnceValue(func() *successors { return newSuccessors(before.Index, after.Index) }),
	}
}

// pair is one definition on the two sides. The side that lacks it has nil.
type pair struct {
	old, new *api.Def
	// cause, if set, takes all the pair's differences into its own finding.
	cause *Difference
}

func (p pair) isMove() bool { return p.old.Name != p.new.Name || p.old.Module != p.new.Module }

// latest is the new definition, or the old one if that was removed.
func (p pair) latest() *api.Def { return cmp.Or(p.new, p.old) }

// Compare lists the differences between two versions of an API.
func Compare(before, after Side, language api.Language) ([]*Difference, error) {
	c := newComparison(before, after, language)
	c.oldNames, c.newNames = newNames(before.Changed), newNames(after.Changed)
	matched, removed, added := c.match()
	for _, p := range matched {
		c.compareDefinitions(p)
	}
	removed, added = c.findMoves(removed, added)
	c.reportPresence(removed, added)
	c.findDeprecatedSuccessors()
	c.compareLinkedTypes()
	c.reportTypes(removed, added)
	if c.hasTooMany() {
		return nil, errTooManyDifferences
	}
	c.markStateOnly()
	c.judgeReplacements()
	for _, d := range c.differences {
		d.origin = c.originOf(d)
	}
	return c.differences, nil
}

func (c *comparison) hasTooMany() bool {
	count := 0
	for _, d := range c.differences {
		if d.Rule != "" && d.cause == nil && d.Part != State {
			count++
		}
	}
	return count > maxDifferences || len(c.differences) > maxStored
}

// report adds a difference, and returns it for the caller to complete.
func (c *comparison) report(rule rules.ID, p pair) *Difference {
	d := &Difference{Rule: rule, Old: p.old, New: p.new, cause: p.cause}
	if len(c.differences) <= maxStored {
		c.differences = append(c.differences, d)
	}
	return d
}

// reportMember is report for a difference in one member. The side that lacks it has nil.
func (c *comparison) reportMember(rule rules.ID, p pair, part Part, old, current *api.Member) *Difference {
	d := c.report(rule, p)
	d.Part, d.OldMember, d.NewMember = part, old, current
	return d
}

// reportUnnoticeable adds a difference that matters to no program, but explains why a file differs.
func (c *comparison) reportUnnoticeable(p pair) { c.report("", p) }

var additionRules = map[api.Kind]rules.ID{api.Resource: rules.ResourceAdded, api.Function: rules.FunctionAdded, api.Method: rules.MethodAdded}

// reportPresence reports the definitions that one side lacks, apart from nested types.
func (c *comparison) reportPresence(removed, added []*api.Def) {
	gone, come := map[string]*Difference{}, map[string]*Difference{}
	for _, def := range removed {
		c.reportLone(pair{old: def}, c.newNames, gone)
	}
	for _, def := range added {
		c.reportLone(pair{new: def}, c.oldNames, come)
	}
}

// reportLone reports a definition that the other side lacks. earlier has the differences of the others, by path.
func (c *comparison) reportLone(p pair, other names, earlier map[string]*Difference) {
	def := p.latest()
	rule := cmp.Or(additionRules[def.Kind], rules.NameAdded)
	if p.new == nil {
		rule = rules.Get(rule).Mirror
	}
	switch {
	case def.IsType():
	case def.Kind == api.Config:
		empty := &api.Def{Kind: api.Config, Name: def.Name, File: def.File}
		c.compareMembers(pair{old: cmp.Or(p.old, empty), new: cmp.Or(p.new, empty)}, Output, nil)
	case def.Kind == api.Method:
		class, method, _ := strings.Cut(def.Name, ".")
		owner := other.find(&api.Def{Kind: api.Class, Module: def.Module, Name: class, File: def.File, HandWritten: def.HandWritten})
		p.cause = earlier[api.Join(def.Module, class)]
		// An imported class may have any method, and a generated resource has get without a definition of it.
		mayHaveIt := owner != nil && (owner.Kind == api.Variable || method == "get" && !owner.HandWritten)
		if !mayHaveIt {
			c.report(rule, p)
		}
	default:
		d := c.report(rule, p)
		earlier[def.Path()] = d
		if p.new == nil {
			d.repeatDeprecation(definitionDeprecation(def))
		}
	}
}
