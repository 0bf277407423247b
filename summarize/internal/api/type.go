package api

import (
	"iter"
	"slices"
	"strings"
)

// Names of types with a meaning of their own.
const (
	Any      = "Any"
	None     = "None"
	Sequence = "Sequence"
	Mapping  = "Mapping"
	Union    = "Union"
)

// Type is a type without its spelling: no Input or Output, no quotes and no variants. Sequence has
// one argument, Mapping has the key and the value, and Union has its choices.
type Type struct {
	Name string
	Args []*Type
	// Ref is the Def.Path, of a type or a resource, that the name stands for, if it may be one of the SDK's own.
	Ref string
}

// Equal reports whether two types read the same.
func (t *Type) Equal(other *Type) bool {
	return t == other || t.Name == other.Name && slices.EqualFunc(t.Args, other.Args, (*Type).Equal)
}

func (t *Type) String() string {
	if t == nil {
		return ""
	}
	var text strings.Builder
	t.write(&text)
	return text.String()
}

func (t *Type) write(text *strings.Builder) {
	name, args := t.Name, t.Args
	if name == Union && len(args) == 2 && args[1].Name == None {
		name, args = "Optional", args[:1]
	}
	text.WriteString(name)
	separator := "["
	for _, arg := range args {
		text.WriteString(separator)
		arg.write(text)
		separator = ", "
	}
	if len(args) > 0 {
		text.WriteByte(']')
	}
}

// Refs yields the paths of the SDK's own types that t mentions.
func (t *Type) Refs() iter.Seq[string] {
	return func(yield func(string) bool) { t.yieldRefs(yield) }
}

func (t *Type) yieldRefs(yield func(string) bool) bool {
	if t == nil {
		return true
	}
	if t.Ref != "" && !yield(t.Ref) {
		return false
	}
	for _, arg := range t.Args {
		if !arg.yieldRefs(yield) {
			return false
		}
	}
	return true
}

// Choices returns the members of a union, or else the type itself.
func (t *Type) Choices() []*Type {
	if t.Name == Union {
		return t.Args
	}
	return []*Type{t}
}

// IsCollection reports whether t is a list or a map.
func (t *Type) IsCollection() bool { return t.Name == Sequence || t.Name == Mapping }

// Element returns the type of a list's elements or of a map's values, and any other type as it is.
func (t *Type) Element() *Type {
	if t != nil && t.IsCollection() && len(t.Args) > 0 {
		return t.Args[len(t.Args)-1]
	}
	return t
}

// Single returns the type of a list's elements, and any other type as it is.
func (t *Type) Single() *Type {
	if t != nil && t.Name == Sequence && len(t.Args) == 1 {
		return t.Args[0]
	}
	return t
}
