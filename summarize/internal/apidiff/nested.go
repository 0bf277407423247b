package apidiff

import (
	"maps"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// reportTypes reports the nested types that came or went. One that did so with a resource, a
// function, a property or another type is part of that one's finding.
func (c *comparison) reportTypes(removed, added []*api.Def) {
	earlier := c.differences
	gone, come := c.reportLoneTypes(removed, rules.TypeRemoved), c.reportLoneTypes(added, rules.TypeAdded)
	for _, d := range earlier {
		if d.Rule == "" {
			continue
		}
		if d.Old == nil || d.New == nil || d.Rule == rules.ResourceMoved || d.Rule == rules.FunctionMoved {
			gone.explainMembers(d.Old, d)
			come.explainMembers(d.New, d)
		}
		if d.OldMember != nil && (d.IsBreaking() || d.Rule == rules.OutputTypeNarrowed) {
			gone.explain(d.OldMember.Type, d)
		}
		if d.NewMember != nil {
			come.explain(d.NewMember.Type, d)
		}
	}
	gone.explainTheRest()
	come.explainTheRest()
}

// loneTypes are the nested types that only one side has, and that no difference explains yet.
type loneTypes struct {
	language api.Language
	// bySchemaType has the difference for each of a type's classes.
	bySchemaType map[string][]*Difference
	// configTypes maps the provider's types to config's. For a list, the bridge names config's
	// type in the plural and the provider's in the singular.
	configTypes map[string]string
	// isNested has the types that others of them use.
	isNested map[string]bool
}

func (c *comparison) reportLoneTypes(defs []*api.Def, rule rules.ID) loneTypes {
	l := loneTypes{c.language, map[string][]*Difference{}, map[string]string{}, map[string]bool{}}
	for _, def := range defs {
		if !def.IsType() {
			continue
		}
		p := pair{new: def}
		if rule == rules.TypeRemoved {
			p = pair{old: def}
		}
		name := c.language.SchemaType(def.Path())
		d, renamed := c.report(rule, p), c.typeSuccessors[def]
		d.Successor, d.Evidence, d.Guess = renamed.to, renamed.evidence, renamed.guess
		l.bySchemaType[name] = append(l.bySchemaType[name], d)
		if strings.HasPrefix(def.Module, api.ConfigName+".") {
			for _, singular := range singulars(name) {
				l.configTypes[singular] = name
			}
		}
		for ref := range def.Refs {
			l.isNested[c.language.SchemaType(ref)] = true
		}
	}
	return l
}

func (l loneTypes) explainMembers(def *api.Def, cause *Difference) {
	if def == nil {
		return
	}
	for member := range def.Members {
		l.explain(member.Type, cause)
	}
}

// explain gives a cause to the types that t leads to.
func (l loneTypes) explain(t *api.Type, cause *Difference) {
	for pending := []*api.Type{t}; len(pending) > 0 && len(l.bySchemaType) > 0; pending = pending[1:] {
		for ref := range pending[0].Refs() {
			own := l.language.SchemaType(ref)
			for _, name := range []string{own, l.configTypes[own]} {
				for _, d := range l.bySchemaType[name] {
					if d != cause {
						d.cause = cause
					}
					for member := range d.Def().Members {
						pending = append(pending, member.Type)
					}
				}
				delete(l.bySchemaType, name)
			}
		}
	}
}

// explainTheRest makes each outermost type that is left the cause of the types inside it.
// The second round finds those that only a cycle leads to.
func (l loneTypes) explainTheRest() {
	for _, nested := range []bool{false, true} {
		for _, name := range slices.Sorted(maps.Keys(l.bySchemaType)) {
			if classes := l.bySchemaType[name]; classes != nil && l.isNested[name] == nested {
				l.explain(&api.Type{Ref: classes[0].Def().Path()}, classes[0])
			}
		}
	}
}
