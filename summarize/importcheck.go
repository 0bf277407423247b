package summarize

import (
	"fmt"
	"io/fs"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pyimport"
)

// ImportFault is a reason why Python cannot import an SDK.
type ImportFault struct {
	File string
	// Line starts at 1. It is 0 if the fault has no line, as when the file is missing.
	Line   int
	Reason string
	// SchemaMembers are the parts of the schema that the faulty code was generated from, as far as
	// they can be told, such as `property "trayID" of resource "bakery:index:Oven"`.
	SchemaMembers []string
}

// String describes the fault on one line, which starts as a compiler's does.
func (f ImportFault) String() string {
	text := f.File
	if f.Line > 0 {
		text += fmt.Sprintf(":%d", f.Line)
	}
	text += ": " + f.Reason
	if len(f.SchemaMembers) > 0 {
		text += " (from " + strings.Join(f.SchemaMembers, " and ") + ")"
	}
	return text
}

// CheckImport says why Python could not import an SDK: a syntax error, an import of a module that
// is not there, a folder without an __init__.py, a package name that is no identifier, or an enum
// that repeats a name. It runs no Python. The tree must be safe for concurrent reads.
//
// schema is the SDK's Pulumi schema as plain JSON, or nil. It is only read if there is a fault.
func CheckImport(sdk fs.FS, schema []byte) ([]ImportFault, error) {
	found, err := pyimport.Check(sdk)
	if err != nil {
		return nil, classify(err)
	}
	origins := pyimport.NewOrigins(schema)
	var faults []ImportFault
	for _, fault := range found {
		if fault.Breaks() {
			faults = append(faults, ImportFault{File: fault.File, Line: fault.Line, Reason: fault.Reason, SchemaMembers: origins.Of(fault)})
		}
	}
	return faults, nil
}
