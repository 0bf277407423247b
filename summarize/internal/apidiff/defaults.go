package apidiff

import (
	"cmp"
	"strconv"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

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

// compareDocumentedDefaults compares the defaults that the provider applies, which only descriptions show.
func (m memberComparison) compareDocumentedDefaults(old, current *api.Member) {
	before, after := old.Docs.Default, current.Docs.Default
	// A required input has no default, and the SDK's own default wins over the provider's.
	applies := m.part == Input && old.Need != api.Required && current.Need != api.Required && old.Default == "" && current.Default == ""
	if applies && before != "" && after != "" && !sameDocumentedValue(before, after) {
		d := m.report(rules.DocumentedDefaultChanged, old, current)
		d.Before, d.After = before, after
	}
}

// sameDocumentedValue ignores how a description spells a value: True is true, and 1.0 is 1.
// A number beside something else, such as 10 (minutes) and PT10M, may be the same too.
func sameDocumentedValue(a, b string) bool {
	left, leftErr := strconv.ParseFloat(a, 64)
	right, rightErr := strconv.ParseFloat(b, 64)
	if leftErr == nil || rightErr == nil {
		return left == right || leftErr != nil || rightErr != nil
	}
	return api.Normalize(a) == api.Normalize(b)
}
