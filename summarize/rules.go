package summarize

import "github.com/sdkregen/sdkregen/summarize/internal/rules"

// Rule is one kind of finding. [Change] says what its fields hold under each rule.
type Rule struct {
	// ID is the name that Change.Rule and Options.Rules use. It never changes.
	ID string
	// Level is the level that applies unless Options.Rules sets another.
	Level Level
}

// Rules returns every rule, the most severe first.
func Rules() []Rule {
	return mapped(rules.Table, func(rule rules.Rule) Rule { return Rule{ID: string(rule.ID), Level: Level(rule.Level)} })
}
