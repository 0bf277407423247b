package api

import (
	"cmp"
	"sort"
	"strings"
)

// Names that Pulumi gives to parts of every SDK.
const (
	ProviderName = "Provider"
	ConfigName   = "config"
)

// Kind classifies a definition.
type Kind uint8

// The kinds.
const (
	Resource Kind = iota + 1
	Function
	Method
	InputType
	OutputType
	Enum
	Config
	// Class and Variable are the other public names of hand-written modules.
	Class
	Variable
)

// Def is one public name. It also stands for its variants, such as XArgs, XArgsDict and get_x_output.
type Def struct {
	Kind Kind
	// Module is where programs import it from, below the package: "", "instance", "instance.outputs".
	Module string
	// Name is "Class.method" for a method.
	Name string
	// File is the path of the file that defines it, below the package's folder.
	File  string
	Lines Lines

	Token       string
	Deprecation string
	Docs        Docs
	// Inputs and Outputs are sorted by name. An enum's values and config's values are outputs.
	Inputs, Outputs []Member
	// State are the inputs of a resource's get, sorted by name.
	State []Member
	// Positional are the inputs that a function takes by position, in order.
	Positional []string
	// Signature is how a function or method is called, in a language that has several ways. It is "" in others.
	Signature string
	// NameParameter is the first parameter of a resource, which takes its name and is no input.
	NameParameter string
	// Aliases are the tokens that a resource had before.
	Aliases []string
	// ReplaceOnChanges are the property paths, in wire names, on which the SDK itself asks for a replacement.
	ReplaceOnChanges []string
	// ArgsClass names a resource's class of arguments, and ResultClass a function's class of outputs.
	ArgsClass, ResultClass string
	// Base is an enum's base type.
	Base string
	// HasID is set for a resource that inherits the output id, whether or not it declares it.
	HasID bool
	// HandWritten is set for what no generator writes.
	HandWritten bool
	// Private is set for a name that can be imported, but is not offered as API.
	Private bool
}

// Path is the name that a program types after the package's.
func (d *Def) Path() string { return Join(d.Module, d.Name) }

// IsType reports whether d is a generated nested type or enum. One may have the path of a resource.
func (d *Def) IsType() bool {
	return !d.HandWritten && (d.Kind == InputType || d.Kind == OutputType || d.Kind == Enum)
}

// Input returns the input with that name, or nil.
func (d *Def) Input(name string) *Member { return Find(d.Inputs, name) }

// Output returns the output with that name, or nil.
func (d *Def) Output(name string) *Member { return Find(d.Outputs, name) }

// Members yields the inputs, the outputs and the state.
func (d *Def) Members(yield func(*Member) bool) {
	for _, members := range [...][]Member{d.Inputs, d.Outputs, d.State} {
		for i := range members {
			if !yield(&members[i]) {
				return
			}
		}
	}
}

// Refs yields the paths of the SDK's own types that its members mention, once for each mention.
func (d *Def) Refs(yield func(string) bool) {
	for member := range d.Members {
		if !member.Type.yieldRefs(yield) {
			return
		}
	}
}

// Member is an input, an output or an enum value.
type Member struct {
	Name string
	// Parameter is set where a resource's constructor and get take the input under another name
	// than its ArgsClass does: "resource_name_".
	Parameter string
	// WireName is the name in the provider and in the state, such as "aisleName". It is "" where unknown.
	WireName string
	// Type is nil where the SDK does not say. It leaves out the outermost Optional.
	Type *Type
	// Default is an expression: an input's default, or an enum's value.
	Default string
	// Constant is the only value that the member can have, if it has just one.
	Constant    string
	Deprecation string
	Docs        Docs
	Lines       Lines
	Need        Need
	Secret      bool
	// Plain is set for an input that takes no Output.
	Plain bool
	// Replaces is set for an input on which the provider replaces the resource.
	Replaces bool
}

// Keyword is the name that a call of the member's owner passes it by.
func (m *Member) Keyword() string { return cmp.Or(m.Parameter, m.Name) }

// Find returns the member with that name from a sorted list, or nil.
func Find(members []Member, name string) *Member {
	// slices.BinarySearchFunc would copy each member that it looks at.
	i, found := sort.Find(len(members), func(i int) int { return strings.Compare(name, members[i].Name) })
	if !found {
		return nil
	}
	return &members[i]
}

// Need says whether a member must be set.
type Need uint8

// The needs. Older generators write nothing that tells a function's required inputs from the others.
const (
	Unknown Need = iota
	Required
	Optional
)

// Lines is a range of a file's lines, counted from 1. The zero value is no range.
type Lines struct{ First, Last int32 }

// Docs is what a comparison needs of a description. Descriptions are most of an SDK, so their text is not kept.
type Docs struct {
	// Hash is equal for equal descriptions within one process, and 0 for none.
	Hash uint64
	// Default is the value that the description gives as the default, or "".
	Default string
	// Notice is the part of the description that announces a deprecation, or "".
	Notice string
}
