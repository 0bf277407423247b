package apidiff

import (
	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// memberComparison compares one part of a definition: its inputs, its outputs or its state.
type memberComparison struct {
	c    *comparison
	defs pair
	part Part
	// renames has the renamed members of all the definition's parts, by their old names.
	renames map[string]rename
}

func (part Part) of(def *api.Def) []api.Member {
	return [...][]api.Member{Input: def.Inputs, Output: def.Outputs, State: def.State}[part]
}

func (c *comparison) compareMembers(p pair, part Part, renames map[string]rename) {
	m := memberComparison{c, p, part, renames}
	before, after := part.of(p.old), part.of(p.new)
	var removed, added []*api.Member
	for len(before) > 0 || len(after) > 0 {
		switch {
		case len(after) == 0 || len(before) > 0 && before[0].Name < after[0].Name:
			removed, before = append(removed, &before[0]), before[1:]
		case len(before) == 0 || after[0].Name < before[0].Name:
			added, after = append(added, &after[0]), after[1:]
		default:
			m.compareReplaces(&before[0], &after[0])
			m.compareWireNames(&before[0], &after[0])
			m.compare(&before[0], &after[0])
			before, after = before[1:], after[1:]
		}
	}
	removed, added = m.findRenamedLists(removed, added)
	removed, added = m.findRenames(removed, added)
	for _, old := range removed {
		m.reportRemoval(old)
	}
	for _, current := range added {
		m.reportAddition(current)
	}
}

func (m memberComparison) reportRemoval(old *api.Member) {
	if m.isInheritedID(old) {
		m.c.reportUnnoticeable(m.defs)
		return
	}
	d := m.report(m.pick(rules.InputRemoved, rules.OutputRemoved, rules.ConfigRemoved), old, nil)
	d.repeatDeprecation(deprecationOf(old.Deprecation, old.Docs))
	if m.part == Input && m.defs.new.Output(old.Name) != nil {
		d.addDetail("It can still be read as an output.")
	}
}

func (m memberComparison) reportAddition(current *api.Member) {
	switch {
	case m.isInheritedID(current):
		m.c.reportUnnoticeable(m.defs)
	case m.part == Input && current.Need == api.Required:
		m.report(rules.RequiredInputAdded, nil, current)
	case m.part == Input && current.Default != "" && !m.defs.new.HandWritten:
		m.report(rules.InputAddedWithDefault, nil, current).After = current.Default
	default:
		m.report(m.pick(rules.InputAdded, rules.OutputAdded, rules.ConfigAdded), nil, current)
	}
}

// isInheritedID recognises the output id, which a resource has whether or not it declares one.
func (m memberComparison) isInheritedID(member *api.Member) bool {
	return member.Name == "id" && m.part == Output && m.defs.new.HasID
}

// pick chooses the rule for the part that is being compared.
func (m memberComparison) pick(input, output, config rules.ID) rules.ID {
	switch {
	case m.part != Output:
		return input
	case m.defs.new.Kind == api.Config:
		return config
	}
	return output
}

func (m memberComparison) compare(old, current *api.Member) {
	if rule := listRule(old.Type, current.Type); rule != "" {
		m.linkTypes(old, current, m.report(rule, old, current))
		return
	}
	m.linkTypes(old, current, m.compareTypes(old, current))
	if m.part == State {
		return // the output of that name has all its other differences
	}
	defaultChanged := m.compareDefaults(old, current)
	m.compareDocumentedDefaults(old, current)
	switch {
	case old.Need == api.Optional && current.Need == api.Required:
		m.report(m.pick(rules.InputNowRequired, rules.OutputNowRequired, ""), old, current)
	case old.Need == api.Required && current.Need == api.Optional && (defaultChanged || !m.hidesDefault(old, current)):
		m.report(m.pick(rules.InputNowOptional, rules.OutputNowOptional, ""), old, current)
	}
	switch {
	case current.Secret && !old.Secret:
		m.report(rules.NowSecret, old, current)
	case old.Secret && !current.Secret:
		m.report(rules.NoLongerSecret, old, current)
	}
	// The successor of a deprecated name is expected not to be deprecated.
	if rule := deprecationRule(old.Deprecation, current.Deprecation); rule != "" && old.Name == current.Name && !m.hidesDeprecation(old) {
		m.report(rule, old, current).Detail = DeprecationReason(current.Deprecation)
	}
}

func (m memberComparison) compareWireNames(old, current *api.Member) {
	if old.WireName != current.WireName && old.WireName != "" && current.WireName != "" {
		d := m.report(rules.WireNameChanged, old, current)
		d.Before, d.After = old.WireName, current.WireName
	}
}

// compareTypes returns the difference that it reports, or nil.
func (m memberComparison) compareTypes(old, current *api.Member) *Difference {
	if old.Type == nil || current.Type == nil || old.Type.Equal(current.Type) && old.Plain == current.Plain {
		return nil
	}
	types := typeJudge{c: m.c, moved: m.defs.isMove() || old.Name != current.Name, output: m.part == Output}
	widened, narrowed := types.fits(old.Type, current.Type), types.fits(current.Type, old.Type)
	if m.part == Output {
		switch {
		case !narrowed:
			return m.report(rules.OutputTypeChanged, old, current)
		case !widened:
			return m.report(rules.OutputTypeNarrowed, old, current)
		}
		return nil
	}
	widened, narrowed = widened && (old.Plain || !current.Plain), narrowed && (current.Plain || !old.Plain)
	var d *Difference
	switch {
	case !widened:
		d = m.report(rules.InputTypeChanged, old, current)
	case !narrowed, len(current.Type.Choices()) > len(old.Type.Choices()):
		d = m.report(rules.InputTypeWidened, old, current)
	default:
		// Union[str, Color] became str, which takes the same values, or a union's order changed.
		m.c.reportUnnoticeable(m.defs)
		return nil
	}
	switch {
	case !old.Type.Equal(current.Type):
	case current.Plain:
		d.Before = "Input[" + d.Before + "]"
	default:
		d.After = "Input[" + d.After + "]"
	}
	return d
}

// hidesDeprecation reports whether the side without a deprecation may only lack the mark.
// Every generator marks the outputs that a resource's get takes.
func (m memberComparison) hidesDeprecation(old *api.Member) bool {
	unmarked := m.c.old
	if old.Deprecation != "" {
		unmarked = m.c.new
	}
	return m.part == Output && !m.defs.new.HandWritten && len(m.defs.new.State) == 0 && unmarked.Omits&api.OutputDeprecations != 0
}

func (m memberComparison) report(rule rules.ID, old, current *api.Member) *Difference {
	d := m.c.reportMember(rule, m.defs, m.part, old, current)
	if old != nil {
		d.Before = m.c.language.Describe(old)
	}
	if current != nil {
		d.After = m.c.language.Describe(current)
	}
	return d
}
