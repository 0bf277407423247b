package apidiff

import (
	"cmp"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// memberComparison compares one part of a definition: its inputs, its outputs or its state.
type memberComparison struct {
	c    *comparison
	defs pair
	part Part
}

func (part Part) of(def *api.Def) []api.Member {
	return [...][]api.Member{Input: def.Inputs, Output: def.Outputs, State: def.State}[part]
}

func (c *comparison) compareMembers(p pair, part Part) {
	m := memberComparison{c, p, part}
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
			m.compare(&before[0], &after[0])
			before, after = before[1:], after[1:]
		}
	}
	removed, added = m.findRenamedLists(removed, added)
	for _, old := range removed {
		m.reportPresence(m.pick(rules.InputRemoved, rules.OutputRemoved, rules.ConfigRemoved), old, nil)
	}
	for _, current := range added {
		input := rules.InputAdded
		if current.Need == api.Required {
			input = rules.RequiredInputAdded
		}
		m.reportPresence(m.pick(input, rules.OutputAdded, rules.ConfigAdded), nil, current)
	}
}

func (m memberComparison) reportPresence(rule rules.ID, old, current *api.Member) {
	if cmp.Or(old, current).Name == "id" && m.part == Output && m.defs.new.HasID {
		rule = "" // the resource has an id whether or not it declares one
	}
	m.report(rule, old, current)
}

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
		m.report(rule, old, current)
		return
	}
	m.compareTypes(old, current)
	defaultChanged := m.compareDefaults(old, current)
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
	if rule := deprecationRule(old.Deprecation, current.Deprecation); rule != "" && !m.hidesDeprecation(old) {
		m.report(rule, old, current).Detail = deprecationReason(current.Deprecation)
	}
}

func (m memberComparison) compareTypes(old, current *api.Member) {
	if old.Type == nil || current.Type == nil || old.Type.Equal(current.Type) && old.Plain == current.Plain {
		return
	}
	types := typeJudge{c: m.c, moved: m.defs.old.Path() != m.defs.new.Path(), output: m.part == Output}
	widened, narrowed := types.fits(old.Type, current.Type), types.fits(current.Type, old.Type)
	if m.part == Output {
		if !narrowed {
			m.report(rules.OutputTypeChanged, old, current)
		} else if !widened {
			m.report(rules.OutputTypeNarrowed, old, current)
		}
		return
	}
	widened, narrowed = widened && (old.Plain || !current.Plain), narrowed && (current.Plain || !old.Plain)
	var rule rules.ID // none where Union[str, Color] became str, which takes the same values, or a union's order changed
	switch {
	case !widened:
		rule = rules.InputTypeChanged
	case !narrowed, len(current.Type.Choices()) > len(old.Type.Choices()):
		rule = rules.InputTypeWidened
	}
	switch d := m.report(rule, old, current); {
	case !old.Type.Equal(current.Type):
	case current.Plain:
		d.Before = "Input[" + d.Before + "]"
	default:
		d.After = "Input[" + d.After + "]"
	}
}

func (m memberComparison) compareDefaults(old, current *api.Member) (changed bool) {
	def := m.defs.new
	before, after := cmp.Or(old.Constant, old.Default), cmp.Or(current.Constant, current.Default)
	bothConstant := old.Constant != "" && current.Constant != ""
	// Only newer generators show the constants among a resource's outputs and in functions.
	showsConstants := m.part == Input && def.Kind != api.Function && def.Kind != api.Method || def.IsType()
	if !showsConstants && !bothConstant {
		before, after = old.Default, current.Default
	}
	if before == after || m.hidesDefault(old, current) {
		return false
	}
	if m.part == Output && def.Kind != api.Config && !bothConstant {
		m.c.reportUnnoticeable(m.defs) // the provider, not the default, decides what an output holds
		return false
	}
	d := m.report(rules.DefaultChanged, old, current)
	d.Before, d.After = cmp.Or(before, api.None), cmp.Or(after, api.None)
	return true
}

// hidesDefault reports whether the side without a default may only lack the code that applies it.
func (m memberComparison) hidesDefault(old, current *api.Member) bool {
	if m.defs.new.Kind != api.Function || m.defs.new.HandWritten || old.Default == current.Default {
		return false
	}
	return old.Default == "" && m.c.old.Omits&api.FunctionDefaults != 0 || current.Default == "" && m.c.new.Omits&api.FunctionDefaults != 0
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
	d := m.c.report(rule, m.defs)
	d.Part, d.OldMember, d.NewMember = m.part, old, current
	if old != nil {
		d.Before = m.c.language.Describe(old)
	}
	if current != nil {
		d.After = m.c.language.Describe(current)
	}
	return d
}
