// Package apidiff compares two versions of an API. [Compare] lists every difference, with inputs
// and outputs apart, and [Fold] gathers those that have one cause into a finding. It opens no file.
package apidiff

import (
	"cmp"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// Difference is one way in which a definition or one of its members differs.
type Difference struct {
	// Rule is "" for a difference that no program can notice. Such a one is part of no finding.
	Rule rules.ID
	// Old and New are the definition on each side, or nil on a side that lacks it. Their paths
	// differ for a definition that moved, and for the members of one.
	Old, New *api.Def
	Part     Part
	// OldMember and NewMember are nil on a side that lacks the member. Their names differ for a rename.
	OldMember, NewMember *api.Member
	// Below is the path inside the member that a replacement is asked for, such as "[*].size".
	Below string

	// Successor is the definition to use in place of Old, if that moved or is now deprecated.
	Successor *api.Def
	// Evidence says why Successor, or a NewMember with another name, is taken for the successor.
	Evidence Evidence
	// Guess is set if the evidence only makes that likely.
	Guess bool
	// MayReplace is set if a program that follows the change may have its resource replaced.
	MayReplace bool

	// Before, After and Detail are as in summarize.Change.
	Before, After, Detail string

	// cause is the difference that this one follows from, such as its resource's removal, or nil.
	cause  *Difference
	origin origin
}

// Def is the definition that a report names: the old one of a move or a removal, else the new one.
func (d *Difference) Def() *api.Def {
	if d.Rule == rules.ResourceMoved || d.Rule == rules.FunctionMoved {
		return d.Old
	}
	return cmp.Or(d.New, d.Old)
}

// Names returns what a report calls the difference's owner and member. newMember is "" unless it differs.
func (d *Difference) Names() (owner, member, newMember string) {
	owner = d.Def().Name
	if d.Part == State && d.Def().Kind == api.Resource {
		owner += ".get"
	}
	switch {
	case d.Rule == rules.MethodAdded, d.Rule == rules.MethodRemoved:
		owner, member, _ = strings.Cut(owner, ".")
	case d.Rule == rules.TypeRemoved && d.Old.Kind == api.Resource:
		owner = d.Old.ArgsClass
	case d.ChangesName():
		member, newMember = d.OldMember.Keyword(), d.NewMember.Keyword()
	case d.OldMember != nil, d.NewMember != nil:
		member = cmp.Or(d.OldMember, d.NewMember).Keyword() + d.Below
	}
	return owner, member, newMember
}

// IsBreaking reports whether the rule's own level is breaking, whatever a config sets.
func (d *Difference) IsBreaking() bool {
	return d.Rule != "" && rules.Get(d.Rule).Level == rules.Breaking
}

// ChangesName reports whether both sides have the member, under different names.
func (d *Difference) ChangesName() bool {
	return d.OldMember != nil && d.NewMember != nil && d.OldMember.Name != d.NewMember.Name
}

func (d *Difference) addDetail(sentence string) {
	if d.Detail != "" && sentence != "" {
		d.Detail = strings.TrimSuffix(d.Detail, ".") + ". "
	}
	d.Detail += sentence
}

// Part says which list of a definition's members a difference is in.
type Part uint8

// The parts.
const (
	Whole  Part = iota // the definition itself
	Input              // Def.Inputs
	Output             // Def.Outputs, so also an enum's values and config's
	State              // Def.State, or the inputs of a nested type that only a resource's get takes
)

// Evidence is a reason to take one name for the successor of another.
type Evidence string

// The kinds of evidence.
const (
	ByToken       Evidence = "token"       // both have one token, or one wire name
	ByAlias       Evidence = "alias"       // one has, or had, the other's token as an alias
	ByDeprecation Evidence = "deprecation" // the deprecation message or the description names the successor
	ByValue       Evidence = "value"       // two names in an enum have one value
	ByPosition    Evidence = "position"    // both stand in the same place: a parameter's, or a property's type
	ByDescription Evidence = "description" // both have the same shape and description
	ByName        Evidence = "name"        // their names and their shapes are alike
	ByShape       Evidence = "shape"       // they alone have that set of properties
)

// Finding is the differences that have one cause.
type Finding struct {
	// Lead is the difference that the report names: the most severe one.
	Lead *Difference
	// Differences are all of them, with Lead. A difference is part of one finding at most.
	Differences []*Difference
}
