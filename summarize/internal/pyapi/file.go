package pyapi

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// File is what one Python file holds. It keeps none of the source alive.
type File struct {
	// Generated is whether the file has the generator's header.
	Generated bool
	Defs      []*api.Def
	// Properties counts the inputs and outputs of Defs.
	Properties int

	// Exports are the modules that a generated __init__.py makes available.
	Exports []string
	// LazyImports are the absolute names under which it imports its subpackages.
	LazyImports []string
	// Registry maps the tokens that a generated __init__.py registers to their classes.
	Registry map[string]string
	// ListsAllModules is set if Registry is the JSON table that covers the whole package.
	ListsAllModules bool
	// StarImports are the modules whose names the file re-exports, such as ".disk".
	StarImports []string

	// forwardingHashes has one hash for each member, of how the code passes it on, in whichever spelling.
	forwardingHashes []uint64
	// variantHashes has one hash for each variant (XArgs, XArgsDict). forwardingHashes merges the
	// variants, so it misses a line that is deleted from only one.
	variantHashes []variantHash
	// Statements counts those that are no docstring or placeholder, and LocalImports the relative imports among them.
	Statements, LocalImports int
	// UnknownCodeHash covers the code that no known generator writes, and all hand-written code.
	UnknownCodeHash Hash
	// FirstUnknownCode is the first line of that code in a generated file.
	FirstUnknownCode string
	// CodeHashes has a hash for each name that a hand-written file defines. The rest is under "".
	CodeHashes map[string]Hash
	// DocsHash covers docstrings, comments and deprecation messages.
	DocsHash Hash
	// MetadataHash covers the versions and addresses in _utilities.py.
	MetadataHash Hash
	// GeneratorHash covers the rest of _utilities.py, which changes with the generator alone.
	GeneratorHash Hash
	// Shows are the kinds of fact that the file is seen to have.
	Shows api.Facts
}

// Hash stands for some content within one process. It is 0 for none.
type Hash uint64

func need(optional bool) api.Need {
	if optional {
		return api.Optional
	}
	return api.Required
}

// sorted returns a sorted copy of members, with the first of each name.
func sorted(members []api.Member) []api.Member {
	slices.SortStableFunc(members, func(a, b api.Member) int { return strings.Compare(a.Name, b.Name) })
	return slices.Clone(slices.CompactFunc(members, func(a, b api.Member) bool { return a.Name == b.Name }))
}
