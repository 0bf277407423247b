package pyimpact

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
)

// maxFitDepth ends the look into a list that holds itself.
const maxFitDepth = 4

// fit says whether values are of a type of the new side. With plain, they also must be no Output.
func (s *sdk) fit(values pyflow.Values, t *api.Type, plain bool, depth int) answer {
	if t == nil || t.Name == api.Any {
		return yes
	}
	result, first := maybe, true
	for _, value := range madeOf(values) {
		if value == pyflow.Value(pyflow.None) && len(values) > 1 {
			continue
		}
		best := no
		for _, choice := range t.Choices() {
			best = max(best, s.fitOne(value, choice, depth))
		}
		if _, isLiteral := value.(pyflow.Text); plain && !isLiteral {
			best = min(best, maybe)
		}
		if first {
			result, first = best, false
		}
		result = agree(result, best)
	}
	return result
}

func (s *sdk) fitOne(value pyflow.Value, t *api.Type, depth int) answer {
	def := lookUpRef(s.after, t.Ref)
	switch v := value.(type) {
	case pyflow.Text:
		if def != nil && def.Kind == api.Enum {
			return yesIf(slices.ContainsFunc(def.Outputs, func(member api.Member) bool { return isEnumValue(&member, v) }))
		}
		return s.fitOne(pyflow.Str, t, depth)
	case pyflow.Scalar:
		if def != nil && def.Kind == api.Enum {
			return min(maybe, scalarFit(string(v), def.Base))
		}
		return scalarFit(string(v), t.Name)
	case pyflow.Object:
		switch {
		case def != nil && s.predecessor(def) == v.Def:
			return yes
		case v.Def.Kind == api.Enum && def == nil:
			return scalarFit(v.Def.Base, t.Name)
		case def != nil || t.Name == api.Mapping:
			return maybe
		}
		return no
	case pyflow.Property:
		return s.typeFit(s.newTypeOf(v), t)
	case *pyflow.Container:
		return s.containerFit(v, t, def, depth)
	}
	return maybe
}

func scalarFit(given, wanted string) answer {
	return yesIf(given == wanted || given == api.None || wanted == api.Any || given == string(pyflow.Int) && wanted == string(pyflow.Float))
}

func (s *sdk) containerFit(container *pyflow.Container, t *api.Type, def *api.Def, depth int) answer {
	switch {
	case t.Name == api.Any:
		return yes
	case container.Mapping && def != nil:
		return yesIf(def.Kind == api.InputType) // Its keys are matched one by one.
	case container.Mapping != (t.Name == api.Mapping), !container.Mapping && t.Name != api.Sequence:
		return no
	case len(t.Args) == 0:
		return yes
	case depth > maxFitDepth:
		return maybe
	}
	element, result := t.Args[len(t.Args)-1], yes
	if container.Mapping {
		g := entriesOf(container)
		for _, in := range g.inputs {
			result = min(result, s.fit(in.values, element, false, depth+1))
		}
		if len(g.unseen) > 0 {
			result = min(result, maybe)
		}
	}
	for _, value := range container.Unkeyed() {
		result = min(result, s.fit(pyflow.Values{value}, element, false, depth+1))
	}
	return result
}

// newTypeOf returns the type that a property has on the new side.
func (s *sdk) newTypeOf(property pyflow.Property) *api.Type {
	if origin := property.Origin; origin.Def != nil {
		for _, d := range s.differencesOf(origin.Def, apidiff.Output, origin.Name) {
			if d.NewMember != nil && d.NewMember.Type != nil {
				return d.NewMember.Type
			}
		}
	}
	return property.Type
}

// typeFit says whether an output's type is that of an input.
func (s *sdk) typeFit(given, wanted *api.Type) answer {
	switch {
	case wanted.Name == api.Any || given.Equal(wanted):
		return yes
	case given.Name == api.Any || given.Name == api.Union || wanted.Name == api.Union:
		return maybe
	case given.IsCollection() && given.Name == wanted.Name && len(given.Args) > 0 && len(wanted.Args) > 0:
		return s.typeFit(given.Element(), wanted.Element())
	case given.Name == api.Sequence || wanted.Name == api.Sequence:
		return no
	case given.Ref != "" || wanted.Ref != "":
		return maybe
	}
	return scalarFit(given.Name, wanted.Name)
}
