package pyflow

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// Site is a place in the program.
type Site struct {
	File *File
	Span pysyntax.Span
	// Dormant is set where Python does not evaluate the code, as in a quoted annotation.
	Dormant bool
	// Guarded is set where the program is ready for a missing name, as under "except ImportError".
	Guarded bool
}

// Trace is all that a program does with one SDK.
type Trace struct {
	Names    []NameUse
	Calls    []Call
	Reads    []Read
	Steps    []Step
	Fills    []Fill
	Settings []Setting
	// Tokens are the string literals that look like a Pulumi type token, outside a pulumi.Alias.
	Tokens []Text
	// BlindReads are the reads of a watched name from a value that is unknown.
	BlindReads []Read
	Escapes    []Escape
	// Imports holds the program's files that each file imports.
	Imports map[*File][]*File
	// Unfinished are the files whose values were too tangled to follow to the end.
	Unfinished []*File
}

// Import is one name that an import statement takes from the SDK.
type Import struct {
	File *File
	// Statement is a pysyntax.Import or a pysyntax.ImportFrom.
	Statement pysyntax.Stmt
	Alias     *pysyntax.Alias
	// Variable is the name that it binds, and Target the dotted name below the package that this stands for.
	Variable, Target string
}

// NameUse is a place that names one of the SDK's modules, classes or functions.
type NameUse struct {
	Site Site
	// Node is a pysyntax.Name, Attribute or Alias. It is nil in getattr and in a quoted annotation with escapes.
	Node pysyntax.Node
	// Shift is what to add to Node's spans to get the file's, which differ in a quoted annotation.
	Shift int
	// Name is dotted, from below the package. Form is NotFound if the SDK lacks it.
	Name string
	Def  *api.Def
	Form api.Form
	// Import is where the name, or the module that it is read from, came into the program.
	Import *Import
	// Ambiguous is set if the expression can also be something else.
	Ambiguous bool
}

// Argument is one argument of a call.
type Argument struct {
	// Name is the keyword, and Site is its place, or else the value's.
	Name   string
	Site   Site
	Node   pysyntax.Expr
	Values Values
}

// Arguments are all the arguments of a call.
type Arguments struct {
	Site                 Site
	Positional, Keywords []Argument
	// Starred are the *sequences, and Spread the **mappings.
	Starred, Spread []Argument
}

// Call is a call of one of the SDK's classes or functions.
type Call struct {
	Arguments *Arguments
	Def       *api.Def
	Form      api.Form
	// Lookup is set for a resource's get and exists.
	Lookup bool
	// Ambiguous is set if the call can also be of something else.
	Ambiguous bool
}

// Read is the read of an attribute or a key from one of the SDK's objects, an enum or its config.
type Read struct {
	// Site is the name's place: the identifier, or the string literal of a key.
	Site Site
	Name string
	// Owners are the SDK's objects that it can be read from.
	Owners []Object
	// FromOther is set if it can also be read from something else that is known, and FromUnknown if from something unknown.
	FromOther, FromUnknown bool
	// Fixed is set if changing the name at Site would not do: it is computed, printed or imported.
	Fixed bool
}

// StepKind says what a Step takes its operand for.
type StepKind uint8

// The kinds of step.
const (
	AsSequence StepKind = iota + 1 // x[0], or a loop over x
	AsObject                       // x.name or x["name"]
)

// Step is what the program does next with a property that it has read.
type Step struct {
	Site   Site
	Kind   StepKind
	Origin Origin
	// FirstElement is the span of a "[0]" that directly follows the read.
	FirstElement pysyntax.Span
}

// Fill is an input that is set outside a call: an assignment to an attribute of an XArgs object,
// or with no Argument.Name a whole value that an annotation declares to be an XArgsDict.
type Fill struct {
	Def      *api.Def
	Argument Argument
}

// Setting is the read of a key through pulumi.Config.
type Setting struct {
	Site           Site
	Namespace, Key string
}

// Escape is a place where values go to code that is not followed.
type Escape struct {
	Site Site
	// Objects are the SDK's objects among them, also those inside containers and instances.
	Objects []*api.Def
	// Callables are the SDK's classes and functions among them, and Modules the dotted names of its modules.
	Callables []*api.Def
	Modules   []string

	values Values
	// harmless is set for code that is known to read no attributes, such as print.
	harmless bool
}

// joinTraces returns the traces of all units as one.
func joinTraces(units []*unit) *Trace {
	return &Trace{
		Names:      gather(units, func(t *Trace) []NameUse { return t.Names }),
		Calls:      gather(units, func(t *Trace) []Call { return t.Calls }),
		Reads:      gather(units, func(t *Trace) []Read { return t.Reads }),
		Steps:      gather(units, func(t *Trace) []Step { return t.Steps }),
		Fills:      gather(units, func(t *Trace) []Fill { return t.Fills }),
		Settings:   gather(units, func(t *Trace) []Setting { return t.Settings }),
		Tokens:     gather(units, func(t *Trace) []Text { return t.Tokens }),
		BlindReads: gather(units, func(t *Trace) []Read { return t.BlindReads }),
		Escapes:    gather(units, func(t *Trace) []Escape { return t.Escapes }),
	}
}

func gather[T any](units []*unit, list func(*Trace) []T) []T {
	lists := make([][]T, len(units))
	for i, u := range units {
		lists[i] = list(&u.trace)
	}
	return slices.Concat(lists...)
}

// clear empties the trace and keeps its memory.
func (t *Trace) clear() {
	*t = Trace{
		Names: t.Names[:0], Calls: t.Calls[:0], Reads: t.Reads[:0], Steps: t.Steps[:0], Fills: t.Fills[:0],
		Settings: t.Settings[:0], Tokens: t.Tokens[:0], BlindReads: t.BlindReads[:0], Escapes: t.Escapes[:0],
	}
}
