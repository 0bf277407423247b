package apidiff

import (
	"cmp"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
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
	case rules.InputRemoved, rules.OutputRemoved, rules.ConfigRemoved:
		o.outcome = "gone"
	case rules.InputAdded, rules.RequiredInputAdded, rules.OutputAdded, rules.ConfigAdded:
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
	onProvider := providerChanges(differences)
	var findings []Finding
	indexOf := map[origin]int{}
	for _, d := range differences {
		if d.Rule == "" {
			continue
		}
		root := d.rootCause(onProvider)
		i, known := indexOf[root.origin]
		if !known {
			i = len(findings)
			indexOf[root.origin], findings = i, append(findings, Finding{})
		}
		findings[i].Differences = append(findings[i].Differences, d)
		if d == root && d.Part != State && (findings[i].Lead == nil || d.isMoreSevereThan(findings[i].Lead)) {
			findings[i].Lead = d
		}
	}
	findings = slices.DeleteFunc(findings, func(f Finding) bool { return f.Lead == nil })
	for _, finding := range findings {
		finding.mentionOtherPart()
	}
	return findings
}

// rootCause follows a difference's causes to the first one. Config repeats the provider's inputs,
// so a change to both has its cause in the provider.
func (d *Difference) rootCause(onProvider map[origin]*Difference) *Difference {
	for d.cause != nil {
		d = d.cause
	}
	if d.Def().Kind != api.Config {
		return d
	}
	return cmp.Or(onProvider[origin{member: d.origin.member, aspect: d.origin.aspect}], onProvider[origin{aspect: rules.Presence}], d)
}

// providerChanges indexes the differences of the provider by member and aspect.
func providerChanges(differences []*Difference) map[origin]*Difference {
	changes := map[origin]*Difference{}
	for _, d := range differences {
		if d.origin.owner != api.ProviderName || d.origin.isType || d.cause != nil {
			continue
		}
		changes[origin{member: d.origin.member, aspect: d.origin.aspect}] = d
		if d.isRename() {
			// Config's types are all str, so there a rename may show as one name gone and another new.
			changes[origin{member: d.OldMember.Name, aspect: rules.Presence}] = d
			changes[origin{member: d.NewMember.Name, aspect: rules.Presence}] = d
		}
	}
	return changes
}

// isMoreSevereThan prefers the higher level, and then the input.
func (d *Difference) isMoreSevereThan(other *Difference) bool {
	level, otherLevel := slices.Index(rules.Levels, rules.Get(d.Rule).Level), slices.Index(rules.Levels, rules.Get(other.Rule).Level)
	return level < otherLevel || level == otherLevel && d.Part == Input && other.Part != Input
}

var otherPartNotes = map[rules.ID]string{
	rules.InputRemoved:      rules.OutputGoneToo,
	rules.InputTypeChanged:  "The output of that name changes with it.",
	rules.OutputTypeChanged: "The input of that name changes with it.",
}

// mentionOtherPart says in the lead's Detail that the finding covers both an input and an output.
func (f Finding) mentionOtherPart() {
	inOtherPart := func(d *Difference) bool { return d.origin == f.Lead.origin && d.Part != f.Lead.Part && d.Part != State }
	if slices.ContainsFunc(f.Differences, inOtherPart) {
		f.Lead.addDetail(otherPartNotes[f.Lead.Rule])
	}
}
