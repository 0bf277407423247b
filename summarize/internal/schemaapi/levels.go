package schemaapi

import (
	"cmp"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// change is a difference in a member that both versions have.
type change struct {
	rule     rules.ID
	old, new *api.Member
	// hasPlainForm is set for an input that a program may give with no Input around it: a function's, or
	// one of a type that a function takes. Go with generics types all inputs as exactly as those.
	hasPlainForm bool
	// oldBase is the base type of an old type that is an enum, and else "".
	oldBase string
}

// verdict is a language's own level for a change, and the reason. The zero value leaves the rule's level.
type verdict struct {
	level  rules.Level
	reason string
}

const (
	readsOtherType  = "Code that expects the old type no longer compiles."
	passesOtherType = "Code that passes the old type no longer compiles."
)

// Level returns a rule's level for one difference in this language. Where that is not the rule's own
// level, it also gives the reason. oldDef, before and after are nil on a side that lacks them.
func (v *Versions) Level(rule rules.ID, oldDef *api.Def, before, after *api.Member) (level rules.Level, reason string) {
	usual := rules.Get(rule).Level
	if before == nil || after == nil {
		return usual, ""
	}
	c := change{rule: rule, old: before, new: after}
	if e := v.Old.entryOf(oldDef); e != nil {
		generics, _ := v.Old.options["generics"].(string)
		c.hasPlainForm = oldDef.Kind == api.Function || e.usage&functionInput != 0 || generics != "" && generics != "none"
	}
	if before.Type != nil && v.Old.types[before.Type.Ref] != nil {
		c.oldBase = v.language.plainTypes[v.Old.types[before.Type.Ref].base]
	}
	own := v.language.judge(c)
	if cmp.Or(own.level, usual) == usual {
		return usual, ""
	}
	return own.level, own.reason
}

// breaksIf returns a breaking verdict if the condition holds.
func breaksIf(condition bool, reason string) verdict {
	if !condition {
		return verdict{}
	}
	return verdict{rules.Breaking, reason}
}
