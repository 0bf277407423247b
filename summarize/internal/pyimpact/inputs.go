package pyimpact

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// checkedKey is a container with what it has been matched as: a target, or the *api.Type of a list or a map.
type checkedKey struct {
	container *pyflow.Container
	as        any
	certain   bool
}

func (f *finder) isFirstCheck(container *pyflow.Container, as any, certain bool) bool {
	key := checkedKey{container, as, certain}
	if f.checked[key] {
		return false
	}
	f.checked[key] = true
	return true
}

// matchInput matches one input that is passed, and all inside its value.
func (f *finder) matchInput(target target, g *given, in input) {
	certain := g.certain && !in.doubtful
	member, isOld := f.sdk.member(target.def, target.part, in.name)
	name := in.name
	if member != nil {
		name = member.Name
	}
	var rename *apidiff.Difference
	isGone := false
	for _, d := range f.differencesPassed(target, name, member, isOld) {
		meets := f.passingMeets(d, in)
		if meets == no {
			continue
		}
		isGone = isGone || d.NewMember == nil && d.Rule != rules.NowDeprecated
		h := f.meet(in.site, d, certain && meets == yes)
		if isRename(d) || d.Rule == rules.ListBecameSingle {
			rename = d
			f.mendInput(h, target, g, in)
		}
		if in.spread != nil && !contains(g.site, in.site) {
			f.meet(*in.spread, d, certain && meets == yes).follows = h
		}
	}
	f.noteReader(in.site, in.name, rename)
	switch {
	case member == nil && !isOwnParameter(target.def, in.name):
		f.meetUnknownMember(in.site, target.def, target.part, in.name, certain)
	case member != nil && !isGone:
		f.matchValues(in.values, member.Type, nesting{site: in.site, ofResource: target.ofResource, certain: certain})
	}
}

// differencesPassed returns the differences that passing a name can meet. A new name has left its rename behind.
func (f *finder) differencesPassed(target target, name string, member *api.Member, isOld bool) []*apidiff.Difference {
	if isOld || member == nil {
		return f.sdk.differencesOf(target.def, target.part, name)
	}
	var found []*apidiff.Difference
	for _, d := range f.sdk.byDef[target.def] {
		if d.Part == target.part && d.NewMember != nil && d.NewMember.Name == name && d.Rule != rules.InputRenamed {
			found = append(found, d)
		}
	}
	return found
}

func isOwnParameter(def *api.Def, name string) bool {
	return name == "opts" || name == def.NameParameter || name == "resource_name"
}

func isRename(d *apidiff.Difference) bool {
	return d.ChangesName() && slices.Contains([]rules.ID{rules.InputRenamed, rules.OutputRenamed, rules.EnumValueRenamed, rules.ListBecameSingle, rules.SingleBecameList}, d.Rule)
}

func contains(outer, inner pyflow.Site) bool {
	return outer.File == inner.File && outer.Span.Start <= inner.Span.Start && inner.Span.End <= outer.Span.End
}

// passingMeets says whether passing an input meets one of its differences.
func (f *finder) passingMeets(d *apidiff.Difference, in input) answer {
	hasOldName := isRename(d) && isNameOf(d.OldMember, in.name) && !in.positional
	switch {
	case concernsOmission(d):
		return no
	case hasOldName:
		return yes
	case d.Rule == rules.InputRenamed:
		return no
	case rules.Get(d.Rule).Aspect == rules.Shape:
		// The difference is met if the values do not fit, so the answer is turned around.
		return yes - f.sdk.fit(in.values, d.NewMember.Type, d.NewMember.Plain && !d.OldMember.Plain, 0)
	case d.Rule == rules.NowDeprecated && hasValue(in.values) == no:
		return no
	}
	return yes
}

// nesting is what a value inherits from the input that holds it.
type nesting struct {
	site                pyflow.Site
	ofResource, certain bool
}

// matchValues matches the dicts and strings among an input's values with the nested types and enums that they stand for.
func (f *finder) matchValues(values pyflow.Values, t *api.Type, at nesting) {
	if len(values) == 0 {
		values = pyflow.Values{pyflow.Unknown{}}
	}
	for _, value := range madeOf(values) {
		switch v := value.(type) {
		case *pyflow.Container:
			f.matchContainer(v, t, at)
		case pyflow.Text:
			f.matchEnumText(v, t, at)
		case pyflow.Unknown, pyflow.Foreign:
			for ref := range t.Refs() {
				f.meetUnseenInputs(at.site, f.sdk.Referenced(ref), apidiff.Input)
			}
		}
	}
}

func (f *finder) matchContainer(container *pyflow.Container, t *api.Type, at nesting) {
	if !f.isFirstCheck(container, t, at.certain) {
		return
	}
	if t == nil {
		t = &anyType
	}
	var objects []*api.Def
	inner := t // A list stays with its type, as the program may already be written for a side on which it is one.
	for _, choice := range t.Choices() {
		if choice.Name == api.Sequence && len(choice.Args) == 1 {
			inner, choice = choice.Args[0], choice.Args[0]
		} else if choice.Name == api.Mapping && len(choice.Args) == 2 {
			inner = choice.Args[1]
		}
		for _, object := range choice.Choices() {
			if def := f.sdk.Referenced(object.Ref); def != nil && def.Kind == api.InputType {
				objects = append(objects, def)
			}
		}
	}
	if container.Mapping && len(objects) > 0 {
		for _, def := range objects {
			f.matchDict(target{def: def, part: apidiff.Input, ofResource: at.ofResource}, container, at.certain && len(objects) == 1)
		}
		return
	}
	if container.Mapping {
		for _, in := range entriesOf(container).inputs {
			f.noteReader(in.site, in.name, nil)
			f.matchValues(in.values, inner, at)
		}
	}
	if elements := container.Unkeyed(); len(elements) > 0 || container.Declared {
		f.matchValues(elements, inner, at)
	}
}

var anyType = api.Type{Name: api.Any}

// matchDict matches a dict that stands for a nested type.
func (f *finder) matchDict(target target, dict *pyflow.Container, certain bool) {
	if !dict.Mapping || !f.isFirstCheck(dict, target, certain) {
		return
	}
	g := entriesOf(dict)
	g.certain = certain
	for _, in := range g.inputs {
		f.matchInput(target, g, in)
	}
	f.matchOmissions(target, g)
}

// matchEnumText finds a string that stands for an enum's value which is gone. Where any string is
// allowed, the provider may still take it.
func (f *finder) matchEnumText(text pyflow.Text, t *api.Type, at nesting) {
	if t == nil {
		return
	}
	for _, choice := range t.Choices() {
		for _, d := range f.sdk.byDef[f.sdk.Referenced(choice.Ref)] {
			if d.Rule == rules.EnumValueRemoved && isEnumValue(d.OldMember, text) {
				f.meet(text.Site(), d, at.certain && len(t.Choices()) == 1)
			}
		}
	}
}

func isEnumValue(member *api.Member, text pyflow.Text) bool {
	literal := member.Default
	return len(literal) >= 2 && literal[1:len(literal)-1] == text.Node.Value()
}

// meetUnseenInputs records inputs that cannot be seen, if some difference could be among them.
func (f *finder) meetUnseenInputs(site pyflow.Site, def *api.Def, part apidiff.Part) {
	if def == nil || def.Kind == api.Enum {
		return
	}
	candidates := f.sdk.differencesBelow(def, part)
	for _, d := range candidates {
		f.meet(site, d, false)
	}
	if len(candidates) > 0 {
		f.addGap(site, "What is passed here for "+def.Path()+" cannot be seen.")
	}
}
