// Package api describes what an SDK offers to programs, in no one language: its definitions,
// their members, and the members' types. Readers such as pyapi fill it in, and apidiff compares it.
package api

import (
	"slices"
	"strings"
)

// Index answers questions about one version of an SDK. It may read files on demand, but no answer
// depends on what it has read so far. It is safe for concurrent use, and its answers are read-only.
type Index interface {
	// Lookup returns the resource, function, method, config or hand-written name with that Def.Path, or nil.
	Lookup(path string) *Def
	// LookupType returns the nested type or enum that a Type.Ref stands for, or nil.
	LookupType(ref string) *Def
	// Resolve finds what a program means by a dotted name below the package. Unlike Lookup it
	// knows every way to write a name: "ec2.InstanceArgs", "ec2.instance.Instance", "get_ami_output".
	Resolve(name string) (*Def, Form)
	// Users returns the definitions that have a member whose type mentions ref, ordered by path.
	Users(ref string) []*Def
	// Roots returns all resources and functions, ordered by path.
	Roots() []*Def
}

// Form says which of a definition's variants a name stands for.
type Form uint8

// The forms.
const (
	NotFound      Form = iota
	Module             // a module, which has no Def: "", "ec2", "ec2.outputs", "ec2.instance"
	Itself             // Instance, get_ami, InstanceDiskArgs, outputs.InstanceDisk, config
	ArgsClass          // InstanceArgs, for the resource Instance
	DictVariant        // InstanceDiskArgsDict, for the input type InstanceDiskArgs
	OutputVariant      // get_ami_output, for the function get_ami
	ResultClass        // GetAmiResult or AwaitableGetAmiResult, for the function get_ami
)

// Language is what a comparison needs to know about the language that an SDK is written in.
type Language interface {
	// Describe spells a member's type for a report.
	Describe(member *Member) string
	// Accepts reports whether a value of the plain type given may stand where wanted is asked for.
	Accepts(wanted, given string) bool
	// SchemaType returns one name for all the classes that one type of the schema becomes.
	SchemaType(ref string) string
}

// Facts is a set of the kinds of fact that not every SDK shows.
type Facts uint8

// The kinds of fact.
const (
	// OutputDeprecations are those of nested types' and functions' outputs, which older generators leave out.
	OutputDeprecations Facts = 1 << iota
	// InputDeprecations are marked by every generator. An SDK that shows them, and no
	// OutputDeprecations, therefore comes from an older one.
	InputDeprecations
	// FunctionDefaults are the defaults of functions' inputs, which older generators leave out.
	FunctionDefaults
	// Replacements are the inputs on which the provider replaces a resource. Only the schema shows them.
	Replacements
)

// Join joins dotted names, either of which may be empty.
func Join(left, right string) string {
	if left == "" || right == "" {
		return left + right
	}
	return left + "." + right
}

// Split cuts a dotted name before its last part: "ec2.outputs.Disk" gives "ec2.outputs" and "Disk".
func Split(name string) (parent, last string) {
	dot := strings.LastIndexByte(name, '.')
	return name[:max(dot, 0)], name[dot+1:]
}

// Without returns the names that are not among others.
func Without(names, others []string) []string {
	if slices.Equal(names, others) {
		return nil
	}
	drop := make(map[string]bool, len(others))
	for _, name := range others {
		drop[name] = true
	}
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return drop[name] })
}

// Normalize reduces a name to what all its spellings share: "ipv6_cidr" and "ipv6CIDR" become "ipv6cidr".
func Normalize(name string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r >= 'A' && r <= 'Z':
			return r + 'a' - 'A'
		case r >= 'a' && r <= 'z', r >= '0' && r <= '9', r >= 0x80:
			return r
		}
		return -1
	}, name)
}
