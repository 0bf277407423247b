package apidiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

var moveNotes = map[Evidence]string{
	ByDeprecation: "Its deprecation names the successor.",
	ByDescription: "Both have the same properties and description.",
	ByName:        "Their names and properties are alike.",
	ByShape:       "No other has the same properties.",
}

// findMoves reports the removed resources and functions that have a successor, and returns the
// other removed and added definitions.
func (c *comparison) findMoves(removed, added []*api.Def) (stillRemoved, stillAdded []*api.Def) {
	gone := slices.DeleteFunc(slices.Clone(removed), func(def *api.Def) bool { return def.Kind != api.Resource && def.Kind != api.Function })
	moves := map[*api.Def]succession{}
	isSuccessor := map[*api.Def]bool{}
	for _, old := range gone {
		moves[old] = c.successors().stated(old, 0)
		isSuccessor[moves[old].to] = true
	}
	goneByLikeness := uniqueBy(gone, likenesses)
	for _, old := range gone {
		// A message that names something else, or several things, rules out a guess.
		if moves[old].to != nil || successorMention.MatchString(definitionDeprecation(old)) {
			continue
		}
		if guess := c.successors().likely(old, goneByLikeness); !isSuccessor[guess.to] {
			moves[old], isSuccessor[guess.to] = guess, true
		}
	}

	aliasChanges := c.aliasChanges()
	paired := map[*api.Def]bool{}
	for _, old := range gone {
		move := moves[old]
		if move.to == nil {
			continue
		}
		d := c.reportMove(old, move)
		// The differences from a successor that was there before, or that succeeds another too, are part of the move.
		contents := pair{old: old, new: move.to}
		if paired[move.to] || c.old.Index.Lookup(move.to.Path()) != nil {
			contents.cause = d
		}
		c.compareContents(contents)
		c.moved[old.Path()] = contents
		if change := aliasChanges[alias{move.to, old.Token}]; change != nil {
			change.cause = d
		}
		paired[old], paired[move.to] = true, true
	}
	for _, old := range removed {
		if current := c.compareMovedMethod(old); current != nil {
			paired[old], paired[current] = true, true
		}
	}
	isPaired := func(def *api.Def) bool { return paired[def] }
	return slices.DeleteFunc(removed, isPaired), slices.DeleteFunc(added, isPaired)
}

func (c *comparison) reportMove(old *api.Def, move succession) *Difference {
	rule := rules.ResourceMoved
	if old.Kind == api.Function {
		rule = rules.FunctionMoved
	}
	d := c.report(rule, pair{old: old, new: move.to})
	// A message may point at something that only does a similar job, or be mistaken.
	d.Successor, d.Evidence, d.Guess = move.to, move.evidence, move.guess || move.evidence == ByDeprecation && !mostlyAlike(old, move.to)
	d.Before, d.After, d.Detail = old.Path(), move.to.Path(), moveNotes[move.evidence]
	switch {
	case move.evidence == ByToken && old.Kind == api.Function:
		d.Detail = "Its token is the same."
	case move.evidence == ByAlias && !keepsIdentity(old, move.to):
		d.Detail = "An alias in the old SDK links the two."
	case move.evidence != ByDeprecation && move.evidence != ByAlias:
		d.repeatDeprecation(definitionDeprecation(old))
	}
	return d
}

// compareMovedMethod compares a method of a moved resource with the successor's, and returns that or nil.
func (c *comparison) compareMovedMethod(old *api.Def) *api.Def {
	class, method, _ := strings.Cut(old.Name, ".")
	owners, moved := c.moved[api.Join(old.Module, class)]
	if !moved || old.Kind != api.Method {
		return nil
	}
	current := c.new.Index.Lookup(api.Join(owners.new.Path(), method))
	if current != nil {
		c.compareContents(pair{old, current, owners.cause})
	}
	return current
}

// alias is a token that a resource has, or had, as an alias.
type alias struct {
	holder *api.Def
	token  string
}

// aliasChanges indexes the aliases that came or went, by the new version of their resource.
func (c *comparison) aliasChanges() map[alias]*Difference {
	changes := map[alias]*Difference{}
	for _, d := range c.differences {
		if d.Rule == rules.AliasAdded || d.Rule == rules.AliasRemoved {
			changes[alias{d.New, d.Before + d.After}] = d
		}
	}
	return changes
}

// findDeprecatedSuccessors gives the newly deprecated resources and functions their successors. A
// successor with an alias makes one finding with the deprecation, even if it is new.
func (c *comparison) findDeprecatedSuccessors() {
	var deprecations []*Difference
	additions := map[*api.Def]*Difference{}
	for _, d := range c.differences {
		if d.Rule == rules.ResourceAdded {
			additions[d.New] = d
		} else if d.Rule == rules.NowDeprecated && d.Part == Whole && (d.New.Kind == api.Resource || d.New.Kind == api.Function) {
			deprecations = append(deprecations, d)
		}
	}
	if len(deprecations) == 0 {
		return
	}
	current := slices.DeleteFunc(slices.Clone(c.new.Index.Roots()), func(def *api.Def) bool { return def.Deprecation != "" })
	byAlias, aliasChanges := byTokens(current), c.aliasChanges()
	for _, d := range deprecations {
		if named := namedIn(d.New, c.successors().newByName); named != nil {
			d.Successor, d.Evidence = named, ByDeprecation
		} else if holder := byAlias[d.New.Token]; holder != nil {
			d.Successor, d.Evidence = holder, ByAlias
		}
		if d.Successor == nil || !slices.Contains(d.Successor.Aliases, d.New.Token) {
			continue
		}
		if change := cmp.Or(additions[d.Successor], aliasChanges[alias{d.Successor, d.New.Token}]); change != nil {
			change.cause = d
		}
	}
}
