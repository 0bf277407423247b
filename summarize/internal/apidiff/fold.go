package apidiff

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/english"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// origin identifies the change in the schema that a difference comes from.
type origin struct {
	owner  string
	isType bool
	member string
	aspect rules.Aspect
	// outcome keeps apart an input and an output that changed in different ways.
	outcome string
}

func (c *comparison) originOf(d *Difference) origin {
	if d.Rule == "" {
		return origin{}
	}
	def := d.Def()
	o := origin{owner: def.Path(), isType: def.IsType(), aspect: rules.Get(d.Rule).Aspect, outcome: string(d.Rule)}
	if def.IsType() {
		o.owner = c.language.SchemaType(o.owner)
	}
	member := cmp.Or(d.OldMember, d.NewMember)
	if member == nil {
		o.outcome += d.Before + d.After
		return o
	}
	o.member = member.Name + d.Below
	switch d.Rule {
	case rules.InputRemoved, rules.OutputRemoved, rules.ConfigRemoved, rules.InputRenamed, rules.OutputRenamed:
		o.outcome = "gone"
	case rules.InputAdded, rules.RequiredInputAdded, rules.InputAddedWithDefault, rules.OutputAdded, rules.ConfigAdded:
		o.outcome = "new"
	case rules.InputNowRequired, rules.OutputNowRequired:
		o.outcome = "required"
	case rules.InputNowOptional, rules.OutputNowOptional:
		o.outcome = "optional"
	case rules.InputTypeChanged, rules.InputTypeWidened, rules.OutputTypeChanged, rules.OutputTypeNarrowed:
		o.outcome = c.inSchemaTerms(d.NewMember.Type)
	}
	return o
}

// inSchemaTerms spells a type so that an input's and an output's read the same.
func (c *comparison) inSchemaTerms(t *api.Type) string {
	if t.Ref != "" {
		return c.language.SchemaType(t.Ref)
	}
	text := t.Name
	for _, arg := range t.Args {
		text += " " + c.inSchemaTerms(arg)
	}
	return text
}

// Fold gathers the differences that have one cause. Findings keep the order of their differences.
func Fold(differences []*Difference) []Finding {
	causes := indirectCauses(differences)
	var findings []Finding
	indexOf := map[origin]int{}
	for _, d := range differences {
		if d.Rule == "" {
			continue
		}
		root := d.rootCause(causes)
		i, known := indexOf[root.origin]
		if !known {
			i = len(findings)
			indexOf[root.origin], findings = i, append(findings, Finding{})
		}
		findings[i].Differences = append(findings[i].Differences, d)
		if d == root && d.canLead() && (findings[i].Lead == nil || d.isMoreSevereThan(findings[i].Lead)) {
			findings[i].Lead = d
		}
	}
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Lead == nil })
	for _, finding := range findings {
		finding.mentionOtherPart()
		finding.mentionSuccessorBreaks()
	}
	return findings
}

// rootCause follows a difference's causes to the first one.
func (d *Difference) rootCause(indirect map[origin]*Difference) *Difference {
	for d.cause != nil {
		d = d.cause
	}
	if d.Def().Kind == api.Config {
		return cmp.Or(indirect[origin{member: d.origin.member, aspect: d.origin.aspect}], indirect[origin{aspect: rules.Presence}], d)
	}
	if cause := indirect[d.origin]; cause != nil && d.Part != Input {
		return cause
	}
	return d
}

// indirectCauses maps origins to the differences that explain them. Config repeats the provider's
// inputs, so the provider's differences stand under origins that have no owner.
func indirectCauses(differences []*Difference) map[origin]*Difference {
	causes := map[origin]*Difference{}
	for _, d := range differences {
		if d.cause != nil || d.Rule == "" || !d.canLead() {
			continue
		}
		o := d.origin
		if d.Rule == rules.InputRemoved && d.Part == Input {
			// An input that becomes an output alone takes its deprecation with it.
			causes[origin{o.owner, o.isType, o.member, rules.Deprecation, string(rules.NoLongerDeprecated)}] = d
		}
		if d.Rule == rules.InputRenamed && d.Part == Input {
			// An output type may lack the evidence that its input type has.
			causes[origin{o.owner, o.isType, d.NewMember.Name, rules.Presence, "new"}] = d
		}
		if o.owner != api.ProviderName || o.isType {
			continue
		}
		causes[origin{member: o.member, aspect: o.aspect}] = d
		if d.ChangesName() && d.Evidence != "" {
			// Config shows a rename as one name gone and another new.
			causes[origin{member: d.OldMember.Name, aspect: rules.Presence}] = d
			causes[origin{member: d.NewMember.Name, aspect: rules.Presence}] = d
		}
	}
	return causes
}

// canLead reports whether a finding may be named after the difference. Most differences in the
// inputs of a resource's get may not, as they repeat those in its outputs.
func (d *Difference) canLead() bool {
	return d.Part != State || d.Def().Kind == api.Resource && d.origin.aspect == rules.Presence
}

// isMoreSevereThan prefers the higher level, and then the input. What only get takes comes last.
func (d *Difference) isMoreSevereThan(other *Difference) bool {
	if (d.Part == State) != (other.Part == State) {
		return other.Part == State
	}
	level, otherLevel := rules.Get(d.Rule).Level.Rank(), rules.Get(other.Rule).Level.Rank()
	return level < otherLevel || level == otherLevel && d.Part == Input && other.Part != Input
}

var otherPartNotes = map[rules.ID]string{
	rules.InputRemoved:      rules.OutputGoneToo,
	rules.InputRenamed:      rules.OutputChangesToo,
	rules.InputTypeChanged:  rules.OutputChangesToo,
	rules.OutputTypeChanged: rules.InputChangesToo,
}

// mentionOtherPart says in the lead's Detail whether the finding covers both an input and an output.
func (f Finding) mentionOtherPart() {
	inOtherPart := func(d *Difference) bool { return d.origin == f.Lead.origin && d.Part != f.Lead.Part && d.Part != State }
	lead := f.Lead
	switch {
	case slices.ContainsFunc(f.Differences, inOtherPart):
		lead.addDetail(otherPartNotes[lead.Rule])
	case (lead.Rule == rules.ListBecameSingle || lead.Rule == rules.SingleBecameList) && lead.Part == Output && lead.Old.Input(lead.OldMember.Name) != nil:
		lead.addDetail("This is the output, not the input of that name.")
	}
}

// mentionSuccessorBreaks names in a move's Detail the properties that have no finding of their
// own, because the successor was there before.
func (f Finding) mentionSuccessorBreaks() {
	const maxNames = 3
	var names []string
	for _, d := range f.Differences {
		if d != f.Lead && f.Lead.Successor != nil && d.Old == f.Lead.Old && d.Part != Whole && d.IsBreaking() {
			names = append(names, cmp.Or(d.OldMember, d.NewMember).Keyword())
		}
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if len(names) > maxNames {
		names = append(names[:maxNames], fmt.Sprint(len(names)-maxNames, " more"))
	}
	if len(names) > 0 {
		f.Lead.addDetail("The successor differs in " + english.List(names) + ".")
	}
}
