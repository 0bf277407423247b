package apidiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// These rules change the value that a program sends for an input.
var (
	sendsOtherValue = []rules.ID{rules.InputRenamed, rules.RequiredInputAdded, rules.InputAddedWithDefault, rules.DefaultChanged, rules.DocumentedDefaultChanged, rules.WireNameChanged}
	// A provider usually upgrades its state for these, but cannot be relied on to do so across a move.
	sendsOtherShape = []rules.ID{rules.InputRemoved, rules.InputTypeChanged, rules.ListBecameSingle, rules.SingleBecameList}
)

// judgeReplacements sets MayReplace, and says of each resource with a successor whether it is spared.
func (c *comparison) judgeReplacements() {
	changed := c.changedInputs()
	for _, d := range c.differences {
		switch {
		case d.Rule == rules.InputNowReplaces, d.Rule == rules.AliasRemoved:
			d.MayReplace = true
		case d.Rule == rules.ResourceMoved, d.Rule == rules.TokenChanged && d.New.Kind == api.Resource:
			note, spared := identityNote(d.Old, d.New, changed[d.Old])
			if d.Guess && !keepsIdentity(d.Old, d.New) {
				// An alias between two kinds of cloud resource would hand one's state to the other.
				note = "No alias spares it: it will be replaced. Add one for " + d.Old.Token + " only if both manage the same thing in the cloud."
			}
			d.MayReplace, d.Detail = !spared, strings.TrimSpace(note+" "+d.Detail)
			if !keepsIdentity(d.Old, d.New) {
				d.Rule = rules.ResourceMoved
			}
		case d.Rule == rules.NowDeprecated && d.Successor != nil && d.New.Kind == api.Resource:
			c.judgeSwitch(d)
		}
	}
}

// judgeSwitch says whether a program can safely go from a deprecated resource to its successor.
func (c *comparison) judgeSwitch(d *Difference) {
	// The deprecated resource still works, so its differences from the successor are not reported.
	trial := newComparison(c.new, c.new, c.language)
	trial.compareContents(pair{old: d.New, new: d.Successor})
	trial.compareLinkedTypes()
	note, spared := identityNote(d.New, d.Successor, trial.changedInputs()[d.New])
	switch {
	case spared && slices.ContainsFunc(trial.differences, (*Difference).IsBreaking):
		note = "An alias spares it from being replaced, but the properties differ."
	case spared:
		note = "An alias spares it from being replaced, so the switch is safe."
	}
	d.MayReplace = !spared
	d.addDetail(note)
}

// changedInputs maps each old resource to one of its inputs that changed and may force a
// replacement. It sets MayReplace on the differences of the inputs that are known to.
func (c *comparison) changedInputs() map[*api.Def]string {
	unknown := (c.old.Omits|c.new.Omits)&api.Replacements != 0
	changed := map[*api.Def]string{}
	routes := map[*api.Def][]Route{}
	for _, d := range c.differences {
		otherValue := slices.Contains(sendsOtherValue, d.Rule)
		// An input that keeps its wire name, and the parameter for the resource's name, send what they sent before.
		sendsTheSame := d.Evidence == ByToken || d.Evidence == ByPosition
		if d.Part != Input || sendsTheSame || !otherValue && !slices.Contains(sendsOtherShape, d.Rule) {
			continue
		}
		if _, known := routes[d.Old]; !known {
			routes[d.Old] = []Route{{From: d.Old, Part: Input}}
			if d.Old.IsType() {
				routes[d.Old] = slices.Collect(Routes(c.old.Index, d.Old))
			}
		}
		for _, route := range routes[d.Old] {
			if route.Part != Input || route.From.Kind != api.Resource {
				continue
			}
			path := append(slices.Clip(route.Members), cmp.Or(d.OldMember, d.NewMember))
			forces := slices.ContainsFunc(path, func(m *api.Member) bool { return m.Replaces }) || d.NewMember != nil && d.NewMember.Replaces ||
				asksForReplacement(route.From, path[0]) || asksForReplacement(d.New, path[0])
			d.MayReplace = d.MayReplace || forces && otherValue
			if forces || unknown {
				changed[route.From] = cmp.Or(changed[route.From], Route{Members: path}.Path())
			}
		}
		if d.MayReplace && !strings.HasSuffix(d.Detail, forcesNote) {
			d.addDetail(forcesNote)
		}
	}
	return changed
}

const forcesNote = "It forces replacement, so existing resources may be replaced."

// asksForReplacement reports whether a resource's ReplaceOnChanges names an input, or something inside it.
func asksForReplacement(resource *api.Def, input *api.Member) bool {
	return slices.ContainsFunc(resource.ReplaceOnChanges, func(property string) bool {
		name, _, _ := strings.Cut(strings.ReplaceAll(property, "[", "."), ".")
		return api.Normalize(name) == api.Normalize(input.Name)
	})
}

// keepsIdentity reports whether Pulumi takes the new resource for the old one in a stack's state.
func keepsIdentity(old, current *api.Def) bool {
	return old.Token != "" && (old.Token == current.Token || slices.Contains(current.Aliases, old.Token))
}

// identityNote says whether going from one resource to another replaces it. changedInput is "" if
// no input changed that may force a replacement.
func identityNote(old, current *api.Def, changedInput string) (note string, spared bool) {
	switch {
	case old.Token == "" || current.Token == "":
		return "Its token cannot be read, so it may be replaced.", false
	case !keepsIdentity(old, current):
		return "No alias spares it: it will be replaced unless you add one for " + old.Token + ".", false
	case changedInput != "":
		return "It keeps its place in the state, but may be replaced because its input " + changedInput + " changed.", false
	case old.Token == current.Token:
		return "Its token is the same, so it is not replaced.", true
	}
	return "An alias spares it from being replaced.", true
}
