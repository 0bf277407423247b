// Package rules is the table of findings: each has a lasting id, a level and a direction.
package rules

import "slices"

// ID names a rule. Users put ids in their config, so an id never changes.
type ID string

// Level says what a finding means for programs that use the SDK.
type Level string

// The levels, the most severe first.
const (
	Breaking Level = "breaking"
	Warning  Level = "warning"
	Addition Level = "addition"
	Info     Level = "info"
)

// Levels lists the levels, the most severe first.
var Levels = []Level{Breaking, Warning, Addition, Info}

// Rank is 0 for the most severe level, and higher for the others.
func (l Level) Rank() int { return slices.Index(Levels, l) }

// Direction says which way the values that a rule judges flow.
type Direction string

// The directions.
const (
	Input  Direction = "input"
	Output Direction = "output"
	Both   Direction = "both"
)

// Aspect is what a rule looks at. Findings about one aspect of one property have one cause.
type Aspect int

// The aspects.
const (
	Presence Aspect = iota
	Requiredness
	Shape
	Value
	Secrecy
	Deprecation
	Replacement
	Identity
	Order
	Packaging
)

// Rule is a row of the table.
type Rule struct {
	ID        ID
	Level     Level
	Direction Direction
	Aspect    Aspect
	// Mirror is the rule that applies when the two sides are swapped, or "" if that gives no finding of its own.
	Mirror  ID
	Summary string
	Advice  string
}

var byID = func() map[ID]*Rule {
	index := make(map[ID]*Rule, len(Table))
	for i := range Table {
		index[Table[i].ID] = &Table[i]
	}
	return index
}()

// Get returns a rule, or nil if there is none with that id.
func Get(id ID) *Rule { return byID[id] }

// These sentences in a finding's detail say that it covers both an input and the output of that name.
const (
	OutputGoneToo    = "The output of that name is gone too."
	OutputChangesToo = "The output of that name changes with it."
	InputChangesToo  = "The input of that name changes with it."
)
