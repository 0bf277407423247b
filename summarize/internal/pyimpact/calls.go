package pyimpact

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/apidiff"
	"github.com/sdkregen/sdkregen/summarize/internal/pyflow"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// matchCalls finds what calls pass that changed, and what they leave out that now matters.
func (f *finder) matchCalls() {
	for _, call := range f.trace.Calls {
		if call.Form != api.ResultClass && call.Def.Kind != api.OutputType && call.Def.Kind != api.Enum {
			f.matchCall(call)
		}
	}
	for _, fill := range f.trace.Fills {
		target := target{def: fill.Def, part: apidiff.Input, ofResource: belongsToResource(fill.Def)}
		if fill.Argument.Name != "" {
			f.matchInput(target, &given{certain: true}, inputOf(fill.Argument))
			continue
		}
		for container := range fill.Argument.Values.Containers {
			f.matchDict(target, container, true)
		}
	}
}

// target is the inputs that a call or a dict is for.
type target struct {
	def  *api.Def
	part apidiff.Part
	// ofResource is set if they end up in a resource's state, where a change can replace the resource.
	ofResource bool
}

// belongsToResource reports whether a definition is a resource, or a type that one can take.
func belongsToResource(def *api.Def) bool {
	if def.Kind == api.InputType {
		return !strings.HasPrefix(def.Name, "Get") // The bridge names a function's types after it.
	}
	return def.Kind == api.Resource
}

func (f *finder) matchCall(call pyflow.Call) {
	args, def := call.Arguments, call.Def
	isResource := def.Kind == api.Resource && call.Form == api.Itself
	target := target{def: def, part: apidiff.Input, ofResource: belongsToResource(def) && !call.Lookup}
	if call.Lookup {
		target.part = apidiff.State
	}
	g := &given{site: args.Site, inputs: make([]input, 0, len(args.Keywords)), asKeywords: true, certain: !call.Ambiguous}
	for _, keyword := range args.Keywords {
		g.inputs = append(g.inputs, inputOf(keyword))
	}
	for _, spread := range args.Spread {
		g.addMapping(spread.Values, spread.Site, true)
	}
	takesArgsObject := false
	if isResource {
		takesArgsObject = f.matchResourceCall(call, g)
	} else {
		f.matchPositions(call, g)
	}
	for _, in := range g.inputs {
		f.matchInput(target, g, in)
	}
	if !takesArgsObject {
		f.matchOmissions(target, g)
	}
}

// matchResourceCall handles what a resource's constructor and get take beside inputs. It reports
// whether the inputs come as an XArgs object, whose own call then has them.
func (f *finder) matchResourceCall(call pyflow.Call, g *given) (takesArgsObject bool) {
	var extras pyflow.Values
	for _, argument := range call.Arguments.Positional[min(1, len(call.Arguments.Positional)):] {
		extras = append(extras, argument.Values...)
	}
	if !call.Lookup && len(g.inputs) == 0 && slices.Contains(extras, pyflow.Value(pyflow.Unknown{})) {
		g.unseen = append(g.unseen, call.Arguments.Positional[1].Site)
	}
	for _, star := range call.Arguments.Starred {
		for container := range star.Values.Containers {
			extras = append(extras, container.Unkeyed()...)
		}
	}
	g.inputs = slices.DeleteFunc(g.inputs, func(in input) bool {
		isExtra := in.name == "opts" || (in.name == "args" && call.Def.Input("args") == nil) || (in.name == "id" && call.Lookup)
		if isExtra {
			extras = append(extras, in.values...)
		}
		return isExtra
	})
	for _, value := range extras {
		switch v := value.(type) {
		case pyflow.Object:
			takesArgsObject = takesArgsObject || v.Form == api.ArgsClass
		case *pyflow.Container:
			f.matchOptions(call.Def, v)
		}
	}
	for _, d := range f.sdk.byDef[call.Def] {
		// Whether a stack still has the old token, or has an output that is now in clear, is not in the program.
		if !call.Lookup && (d.Rule == rules.AliasRemoved || d.Rule == rules.NoLongerSecret && d.Part == apidiff.Output && call.Def.Input(d.OldMember.Name) == nil) {
			f.meet(g.site, d, false)
		}
	}
	return takesArgsObject
}

// matchPositions names a function's positional arguments, and finds those that now land on another parameter.
func (f *finder) matchPositions(call pyflow.Call, g *given) {
	before, successor := call.Def.Positional, f.sdk.successor(call.Def)
	for i, argument := range call.Arguments.Positional {
		in := inputOf(argument)
		in.name, in.positional = "opts", true
		if i < len(before) {
			in.name = before[i]
			g.inputs = append(g.inputs, in)
		}
		if successor == nil || i > len(before) || call.Def.Kind == api.InputType {
			continue
		}
		now := "opts"
		if i < len(successor.Positional) {
			now = successor.Positional[i]
		}
		if d := f.causeOfShift(call.Def, i, in.name, now); d != nil {
			h := f.meet(in.site, d, g.certain)
			h.edits, h.caution = []edit{insertion(in.site, in.name+"=")}, "Pass this and the later arguments by name."
		}
	}
	for _, star := range call.Arguments.Starred {
		g.unseen = append(g.unseen, star.Site)
		for _, d := range f.sdk.byMember[memberKey{def: call.Def}] {
			if rules.Get(d.Rule).Aspect == rules.Order {
				f.meet(star.Site, d, false)
			}
		}
	}
}

// causeOfShift returns the difference through which a position goes from one parameter to another, or nil.
func (f *finder) causeOfShift(def *api.Def, position int, before, now string) *apidiff.Difference {
	isOwnChange := func(d *apidiff.Difference) bool {
		return d.Rule == rules.InputRemoved || d.NewMember != nil && d.NewMember.Name == now
	}
	if before == now || slices.ContainsFunc(f.sdk.differencesOf(def, apidiff.Input, before), isOwnChange) {
		return nil
	}
	var cause *apidiff.Difference
	for _, d := range f.sdk.byDef[def] {
		movesNames := d.Part == apidiff.Input && (d.OldMember == nil || d.NewMember == nil || d.OldMember.Name != d.NewMember.Name)
		isEarlier := d.OldMember != nil && slices.Contains(def.Positional[:min(position+1, len(def.Positional))], d.OldMember.Name)
		switch {
		case rules.Get(d.Rule).Aspect == rules.Order:
			return d
		case movesNames && (cause == nil || isEarlier):
			cause = d
		}
	}
	return cause
}

// matchOmissions finds the inputs that a call or a dict leaves out, and that are now required or have another default.
func (f *finder) matchOmissions(target target, g *given) {
	for _, site := range g.unseen {
		f.meetUnseenInputs(site, target.def, target.part)
	}
	for _, d := range slices.Concat(f.sdk.byDef[target.def], f.twinDifferences(target.def)) {
		if d.Part != target.part || !concernsOmission(d) {
			continue
		}
		found, callers := g.has(func(name string) bool { return isNameOf(d.NewMember, name) || isNameOf(d.OldMember, name) })
		if found == yes {
			continue
		}
		f.meet(g.site, d, g.certain && found == no)
		for _, caller := range callers {
			f.meet(caller, d, g.certain && found == no)
		}
	}
}

func (f *finder) twinDifferences(def *api.Def) []*apidiff.Difference {
	twin := f.sdk.olderTwin(def)
	hasOwn := slices.ContainsFunc(f.sdk.byDef[def], func(d *apidiff.Difference) bool { return d.Part != apidiff.Whole })
	if twin == nil || twin == def || hasOwn {
		return nil
	}
	return f.sdk.byDef[twin]
}

// concernsOmission reports whether a difference is met by leaving its input out, and not by passing it.
func concernsOmission(d *apidiff.Difference) bool {
	aspect := rules.Get(d.Rule).Aspect
	return d.Part != apidiff.Whole && (d.OldMember == nil || aspect == rules.Requiredness || aspect == rules.Value)
}

func isNameOf(member *api.Member, name string) bool {
	return member != nil && (name == member.Name || name == member.WireName || name == member.Parameter)
}
