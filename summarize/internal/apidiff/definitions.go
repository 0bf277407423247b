package apidiff

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// compareDefinitions compares two versions of a definition.
func (c *comparison) compareDefinitions(p pair) {
	if p.old.Kind == api.Variable || p.new.Kind == api.Variable {
		return
	}
	c.compareTokens(p)
	c.compareAliases(p)
	if rule := deprecationRule(p.old.Deprecation, p.new.Deprecation); rule != "" {
		c.report(rule, p).Detail = DeprecationReason(p.new.Deprecation)
	}
	if p.old.ArgsClass != p.new.ArgsClass && p.old.ArgsClass != "" && p.new.ArgsClass != "" {
		c.report(rules.TypeRemoved, p).Detail = "The arguments class of " + p.new.Name + " is now " + p.new.ArgsClass + "."
	}
	c.compareContents(p)
}

// compareContents compares what a definition keeps when it moves.
func (c *comparison) compareContents(p pair) {
	if p.old.Kind == api.Enum && p.new.Kind == api.Enum {
		c.compareEnums(p)
		return
	}
	renames := map[string]rename{} // an output is renamed with the input of its name
	c.compareMembers(p, Input, renames)
	c.compareMembers(p, Output, renames)
	if len(p.old.State) > 0 && !p.new.HandWritten {
		c.compareMembers(p, State, renames)
	}
	c.compareNameParameters(p)
	c.comparePositions(p)
	if p.old.Signature != p.new.Signature {
		d := c.report(rules.SignatureChanged, p)
		d.Before, d.After = p.old.Signature, p.new.Signature
	}
	c.compareReplaceOnChanges(p)
}

func deprecationRule(before, after string) rules.ID {
	switch {
	case before == "" && after != "":
		return rules.NowDeprecated
	case before != "" && after == "":
		return rules.NoLongerDeprecated
	}
	return ""
}

// compareTokens leaves it to judgeReplacements whether a resource with a new token counts as moved.
func (c *comparison) compareTokens(p pair) {
	if p.old.Token == p.new.Token || p.old.Token == "" || p.new.Token == "" || p.new.Kind == api.Config {
		return
	}
	d := c.report(rules.TokenChanged, p)
	d.Before, d.After = p.old.Token, p.new.Token
}

// compareAliases leaves out the alias that goes with a change of token.
func (c *comparison) compareAliases(p pair) {
	if !slices.Equal(p.old.Aliases, p.new.Aliases) {
		c.reportUnnoticeable(p)
	}
	for _, alias := range api.Without(p.old.Aliases, p.new.Aliases) {
		if alias != p.new.Token {
			c.report(rules.AliasRemoved, p).Before = alias
		}
	}
	for _, alias := range api.Without(p.new.Aliases, p.old.Aliases) {
		if alias != p.old.Token {
			c.report(rules.AliasAdded, p).After = alias
		}
	}
}

// comparePositions is silent about a shift that comes from a removal, which is a finding already.
func (c *comparison) comparePositions(p pair) {
	before, after := p.old.Positional, p.new.Positional
	if p.old.HandWritten != p.new.HandWritten || len(after) >= len(before) && slices.Equal(before, after[:len(before)]) {
		return
	}
	gone, come := api.Without(before, after), api.Without(after, before)
	nowByNameOnly := slices.ContainsFunc(gone, func(name string) bool { return p.new.Input(name) != nil })
	var rule rules.ID
	switch {
	case nowByNameOnly, !slices.Equal(api.Without(before, gone), api.Without(after, come)):
		rule = rules.ParametersReordered
	case len(gone) == 0:
		rule = rules.ParametersShifted
	default:
		return
	}
	d := c.report(rule, p)
	d.Before, d.After = strings.Join(before, ", "), strings.Join(after, ", ")
}

func (c *comparison) compareEnums(p pair) {
	if p.old.Base != p.new.Base {
		d := c.report(rules.EnumTypeChanged, p)
		d.Before, d.After = p.old.Base, p.new.Base
	}
	report := func(rule rules.ID, old, current *api.Member, before, after string) *Difference {
		d := c.reportMember(rule, p, Output, old, current)
		d.Before, d.After = before, after
		return d
	}
	byValue := map[string]*api.Member{}
	for value := range p.new.Members {
		// A value may have several names. One that is new makes the best successor.
		if (byValue[value.Default] == nil || p.old.Output(value.Name) == nil) && !strings.HasSuffix(value.Default, "auto()") {
			byValue[value.Default] = value
		}
	}
	isSuccessor := map[*api.Member]bool{}
	for old := range p.old.Members {
		switch current, successor := p.new.Output(old.Name), byValue[old.Default]; {
		case current == nil && successor != nil:
			report(rules.EnumValueRenamed, old, successor, old.Name, successor.Name).Evidence = ByValue
			isSuccessor[successor] = true
		case current == nil:
			report(rules.EnumValueRemoved, old, nil, old.Default, "")
		case current.Default != old.Default:
			report(rules.EnumValueChanged, old, current, old.Default, current.Default)
		}
	}
	for current := range p.new.Members {
		if p.old.Output(current.Name) == nil && !isSuccessor[current] {
			report(rules.EnumValueAdded, nil, current, "", current.Default)
		}
	}
}
