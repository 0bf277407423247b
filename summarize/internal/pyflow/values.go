package pyflow

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// Value is one thing that an expression can be. An Output counts as the value inside it, since
// Pulumi passes attributes and subscripts through. Every kind of value can be compared with ==.
type Value any

// Values is a set, which is never changed in place. The empty one means that nothing is known yet.
type Values []Value

// Unknown is a value from code that is not part of the program, or that is not followed.
type Unknown struct{}

// Foreign is an object of another Pulumi SDK, or something read from one.
type Foreign struct{}

// Scalar is a value of which only the type is known.
type Scalar string

// The scalars, named as api.Type names them.
const (
	Str   Scalar = "str"
	Int   Scalar = "int"
	Float Scalar = "float"
	Bool  Scalar = "bool"
	None  Scalar = api.None
)

// Text is a string literal.
type Text struct {
	File *File
	Node *pysyntax.Str
}

// Site returns where the literal stands.
func (t Text) Site() Site { return Site{File: t.File, Span: t.Node.Span} }

// Object is an instance of one of the SDK's classes, or the result of one of its functions.
type Object struct {
	Def *api.Def
	// Form is Itself, ArgsClass or DictVariant.
	Form api.Form
}

// Property is what was read from one of the SDK's objects, or an element of that.
type Property struct {
	Type *api.Type
	// Origin is the read that gave it. An element has none.
	Origin Origin
}

// Origin is the read of one member.
type Origin struct {
	Site Site
	Def  *api.Def
	Name string
}

// sdkName is one of the SDK's modules, classes or functions.
type sdkName struct {
	// name is dotted, from below the package.
	name   string
	def    *api.Def
	form   api.Form
	origin *Import
}

// sdkMethod is a method that every resource class has: get, exists or __init__.
type sdkMethod struct {
	def  *api.Def
	name string
}

// outside is a dotted name from another package or from builtins, such as "pulumi.Output.all".
type outside string

// module is one of the program's modules.
type module string

// stackConfig is a pulumi.Config with its namespace.
type stackConfig string

var (
	unknown  = Values{Unknown{}}
	foreign  = Values{Foreign{}}
	someText = Values{Str}
	none     = Values{None}
)

func (v Values) has(value Value) bool { return slices.Contains(v, value) }

// Containers yields the containers among the values.
func (v Values) Containers(yield func(*Container) bool) {
	for _, value := range v {
		if container, isContainer := value.(*Container); isContainer && !yield(container) {
			return
		}
	}
}

func (v Values) without(value Value) Values {
	if !v.has(value) {
		return v
	}
	return slices.DeleteFunc(slices.Clone(v), func(other Value) bool { return other == value })
}

// union returns the values of both sets.
func union(first, second Values) Values {
	if len(first) == 0 {
		return second
	}
	if len(second) == 0 {
		return first
	}
	all := slices.Clip(first)
	if len(second) <= smallSet {
		for _, value := range second {
			if !first.has(value) {
				all = append(all, value)
			}
		}
		return all
	}
	seen := setOf(first)
	for _, value := range second {
		if !seen[value] {
			all = append(all, value)
		}
	}
	return all
}

// smallSet is the size up to which searching a slice beats building a map.
const smallSet = 16

func setOf(values Values) map[Value]bool {
	set := make(map[Value]bool, len(values))
	for _, value := range values {
		set[value] = true
	}
	return set
}

// onlyText returns the string that values stand for, if there is just one.
func onlyText(values Values) (Text, bool) {
	if len(values) != 1 {
		return Text{}, false
	}
	text, isText := values[0].(Text)
	return text, isText
}
