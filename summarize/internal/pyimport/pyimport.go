// Package pyimport says why Python could not import an SDK, without running it.
//
// It starts at each __init__.py of the package and follows the imports, so a file that nothing
// imports does not count. It does not see what only running the code shows, such as a name that is
// never defined or an import cycle that Python cannot finish.
package pyimport

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"
)

// Kind says what is wrong.
type Kind string

// The kinds. All but the last two make an import fail.
const (
	Syntax           Kind = "syntax"
	MissingModule    Kind = "missing-module"
	MissingName      Kind = "missing-name"
	MissingInit      Kind = "missing-init"
	PackageName      Kind = "package-name"
	RepeatedEnumName Kind = "repeated-enum-name"
	// UndeclaredImport is an import of another package that this one does not require.
	UndeclaredImport Kind = "undeclared-import"
	// Unchecked is a file past one of our limits, which may well be valid.
	Unchecked Kind = "unchecked"
)

// Fault is one thing that is wrong with a package.
type Fault struct {
	Kind Kind
	// Package is the package's folder, and File the file at fault. Both are paths in the tree.
	Package, File string
	// Line starts at 1. It is 0 for a fault that has no place in the file.
	Line int
	// Reason is a clause such as "the parameter tray_id is repeated".
	Reason string
	// Class and Function are the definitions around the fault, and Member is the property,
	// parameter or enum value that it belongs to. Each may be "". For an import, Member is its module.
	Class, Function, Member string
}

// Breaks reports whether the fault makes an import fail.
func (f Fault) Breaks() bool { return f.Kind != UndeclaredImport && f.Kind != Unchecked }

// key identifies a fault across releases, in which lines move and the package may be renamed.
func (f Fault) key() string {
	if f.Kind == UndeclaredImport {
		return f.Reason
	}
	return strings.TrimPrefix(f.File, f.Package+"/") + ": " + f.Reason
}

// Check returns the faults of the SDK in a tree, ordered by file and line. Of a file's syntax
// errors it gives the first. The tree must be safe for concurrent reads.
func Check(tree fs.FS) ([]Fault, error) {
	folders := &folders{tree: tree, entries: map[string][]fs.DirEntry{}}
	var faults []Fault
	for _, root := range folders.packages() {
		found, err := checkPackage(folders, root)
		if err != nil {
			return nil, err
		}
		faults = append(faults, found...)
	}
	slices.SortFunc(faults, func(a, b Fault) int {
		return cmp.Or(cmp.Compare(a.File, b.File), a.Line-b.Line, cmp.Compare(a.Reason, b.Reason))
	})
	return faults, folders.err
}

// Compare returns the faults of the new SDK: those that it introduces, and those that the old one
// has too. It reads the old SDK only if the new one has a fault.
func Compare(oldSDK, newSDK fs.FS) (introduced, shared []Fault, err error) {
	faults, err := Check(newSDK)
	if err != nil || len(faults) == 0 {
		return nil, nil, err
	}
	oldFaults, err := Check(oldSDK)
	if err != nil {
		return nil, nil, err
	}
	known := map[string]bool{}
	for _, fault := range oldFaults {
		known[fault.key()] = true
	}
	for _, fault := range faults {
		if known[fault.key()] {
			shared = append(shared, fault)
		} else {
			introduced = append(introduced, fault)
		}
	}
	return introduced, shared, nil
}
