package apidiff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// compareReplaces compares whether the provider replaces the resource when an input changes. That
// makes no difference where the SDK asked, or now asks, for the replacement itself.
func (m memberComparison) compareReplaces(old, current *api.Member) {
	if old.Replaces == current.Replaces {
		return
	}
	rule, unmarked := rules.InputNowReplaces, m.defs.old
	if old.Replaces {
		rule, unmarked = rules.InputNoLongerReplaces, m.defs.new
	}
	isInput := func(property string) bool { return api.Normalize(property) == api.Normalize(current.Name) }
	if !slices.ContainsFunc(unmarked.ReplaceOnChanges, isInput) {
		m.c.reportMember(rule, m.defs, Input, old, current)
	}
}

// compareReplaceOnChanges compares the option by which the SDK itself asks for a replacement. That
// makes no difference for an input that the provider replaces on anyway.
func (c *comparison) compareReplaceOnChanges(p pair) {
	gained, lost := api.Without(p.new.ReplaceOnChanges, p.old.ReplaceOnChanges), api.Without(p.old.ReplaceOnChanges, p.new.ReplaceOnChanges)
	if len(gained)+len(lost) == 0 {
		return
	}
	c.reportUnnoticeable(p)
	olds, news := byNormalName(p.old), byNormalName(p.new)
	for i, property := range slices.Concat(gained, lost) {
		// A property is a path in wire names, such as "disks[*].size".
		name, below := property, ""
		if at := strings.IndexAny(property, ".["); at > 0 && news[api.Normalize(property)] == nil {
			name, below = property[:at], property[at:]
		}
		old, current := olds[api.Normalize(name)], news[api.Normalize(name)]
		rule, unmarked := rules.InputNowReplaces, old
		if i >= len(gained) {
			rule, unmarked = rules.InputNoLongerReplaces, current
		}
		if old != nil && current != nil && (below != "" || !unmarked.Replaces) {
			c.reportMember(rule, p, Input, old, current).Below = below
		}
	}
}

// byNormalName indexes a definition's members by [api.Normalize]. An input comes before the output of its name.
func byNormalName(def *api.Def) map[string]*api.Member {
	members := map[string]*api.Member{}
	for member := range def.Members {
		name := api.Normalize(member.Name)
		members[name] = cmp.Or(members[name], member)
	}
	return members
}
