package summarize

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// Report is the difference between two SDKs. Its JSON form is versioned by FormatVersion.
type Report struct {
	FormatVersion int `json:"format_version"`
	// Package is the name that programs import the SDK by, such as "pulumi_tls", where it is known.
	Package string `json:"package,omitempty"`
	// OldVersion and NewVersion are the upstream's versions, where they are known.
	OldVersion string `json:"old_version,omitempty"`
	NewVersion string `json:"new_version,omitempty"`
	// Bump is the version bump that the changes call for, in Python or in any of Languages.
	Bump Bump `json:"bump"`
	// HiddenBreak is set when something breaks and the upstream's version number does not say so.
	HiddenBreak bool `json:"hidden_break,omitempty"`
	// SchemasCompared is whether inputs that now force a replacement could be seen.
	SchemasCompared bool `json:"schemas_compared"`
	// ReplacementsUnmarked is set if the schemas were compared, but come from the terraform-provider
	// plugin and mark no input as forcing a replacement. Such inputs cannot be seen then either.
	ReplacementsUnmarked bool `json:"replacements_unmarked,omitempty"`
	// Files are in the listing's order.
	Files []File `json:"files"`
	// Changes are Python's, ordered by level, the most severe first.
	Changes []Change `json:"changes"`
	// Languages has a report for each of Options.Languages.
	Languages []LanguageReport `json:"languages,omitempty"`
	// Impact says what the changes mean for Options.Program. It is nil without one.
	Impact *Impact `json:"impact,omitempty"`
}

// File is one file that differs.
type File struct {
	Path    string `json:"path"`
	OldPath string `json:"old_path,omitempty"`
	Status  Status `json:"status"`
	// Added and Removed count lines as git diff --numstat does. Both are 0 for a binary file.
	Added   int   `json:"added"`
	Removed int   `json:"removed"`
	Binary  bool  `json:"binary,omitempty"`
	Cause   Cause `json:"cause"`
	// AlsoOther is set if the cause is the API, and the file also has code that no finding explains.
	AlsoOther bool `json:"also_other,omitempty"`
}

// Change is one finding about the Python API, or in a [LanguageReport] about another language's. Before and After depend on the rule:
//
//	inputs, outputs, config   the type, such as "Optional[str]", on each side that has the member
//	list-became-single,       the types; Member is the old name, and NewMember is set if it changed
//	single-became-list
//	default-changed           the Python expressions, "None" where there is no default
//	enum-value-*              the values; the names for enum-value-renamed
//	enum-type-changed         the base types
//	resource-moved,           the Python names with their modules, or the tokens if only those differ;
//	function-moved            Detail says whether an alias spares a resource
//	input-added-with-default  After is the default
//	wire-name-changed         the names in the provider
//	documented-default-*      the values that the descriptions give
//	plugin-server-changed     the addresses, "" for Pulumi's own; Owner is the package
//	import-*                  nothing; Owner is the file's path, and Detail has the line and the reason
//	alias-*, token-changed    the tokens
//	parameters-*              the positional parameters, joined by ", "
//	signature-changed         the parameters and the result, such as "(args) result"
//	python-*, dependency-*    the version specifiers; Owner is "python" or the dependency
//	package-renamed           the import names
//
// Both are empty under the other rules.
type Change struct {
	// Rule is the lasting id of the rule that applies.
	Rule  string `json:"rule"`
	Level Level  `json:"level"`
	File  string `json:"file"`
	// Module is the module below the package that users import Owner from, such as "instance"
	// or "instance.outputs". It starts with the package where that came or went beside another.
	Module string `json:"module,omitempty"`
	// Owner is the Python name of the class or function: "Class.method" where Member is a method's
	// input or output, "config" for provider config, and the path for file-unreadable.
	Owner string `json:"owner"`
	// Member is the property, method or enum value, or "" for a finding about Owner as a whole.
	Member string `json:"member,omitempty"`
	// NewMember is Member's name on the new side, where that differs.
	NewMember string `json:"new_member,omitempty"`
	// Token is Owner's Pulumi token, where the Python has it.
	Token  string `json:"token,omitempty"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	// Detail is a plain sentence with what the rule alone does not say, such as a deprecation's text.
	Detail string `json:"detail,omitempty"`

	// Successor is the Python name, with its module, to use in place of an Owner that moved or is deprecated.
	Successor string `json:"successor,omitempty"`
	// Evidence says why Successor or NewMember is taken for the successor: "token", "alias",
	// "deprecation", "value", "position", "description", "name" or "shape". Detail says it in words.
	Evidence string `json:"evidence,omitempty"`
	// Guess is set if that evidence only makes it likely.
	Guess bool `json:"guess,omitempty"`
	// MayReplace is set if the change, or following it, may replace a resource.
	MayReplace bool `json:"may_replace,omitempty"`
	// Accepted is set if Options.Accept names the finding. Its level is then info.
	Accepted bool `json:"accepted,omitempty"`
	// OnlyHere is set in a [LanguageReport] for a change that Python does not have, or has at a lower
	// level. SchemaName is there the schema's name of Member, or its value in an enum.
	OnlyHere   bool   `json:"only_here,omitempty"`
	SchemaName string `json:"schema_name,omitempty"`
	// ReachedFrom lists the resources and functions that lead to an Owner that is a nested type, up to 100.
	ReachedFrom []PropertyPath `json:"reached_from,omitempty"`
	// OldLocation and NewLocation are where the subject is defined. A side that lacks it has none.
	OldLocation Location `json:"old_location,omitzero"`
	NewLocation Location `json:"new_location,omitzero"`
	// Uses are the places in Options.Program that meet the change. It is nil without a program.
	Uses []Use `json:"uses,omitzero"`
}

// Name is the dotted name that the finding is about, below the package: "storage.Disk.zone".
func (c Change) Name() string { return api.Join(api.Join(c.Module, c.Owner), c.Member) }

// PropertyPath is the shortest way from a resource, function or method to a nested type.
type PropertyPath struct {
	Module string `json:"module,omitempty"`
	Owner  string `json:"owner"`
	// Path is the properties that lead to the type, joined by dots. It leaves out Change.Member.
	Path string `json:"path"`
}

// Location is a range of a file's lines, counted from 1. Both are 0 for the file as a whole.
type Location struct {
	File      string `json:"file"`
	FirstLine int    `json:"first_line,omitempty"`
	LastLine  int    `json:"last_line,omitempty"`
}

// Status says what happened to a file.
type Status string

// The statuses.
const (
	StatusAdded    Status = "added"
	StatusRemoved  Status = "removed"
	StatusModified Status = "modified"
	StatusRenamed  Status = "renamed"
)

// Cause is the most important reason for a file's difference.
type Cause string

// The causes, the most important first.
const (
	CauseAPI       Cause = "api"
	CauseOther     Cause = "other" // code that the reader cannot explain
	CauseDocs      Cause = "docs"
	CauseMetadata  Cause = "metadata"  // versions and packaging
	CauseGenerator Cause = "generator" // the same meaning in a new spelling
)

// Level says what a change means for programs that use the SDK.
type Level string

// The levels, the most severe first.
const (
	LevelBreaking Level = Level(rules.Breaking) // working programs fail
	LevelWarning  Level = Level(rules.Warning)  // they may behave or type-check differently
	LevelAddition Level = Level(rules.Addition)
	LevelInfo     Level = Level(rules.Info)
)

// Levels returns every level, the most severe first.
func Levels() []Level {
	return mapped(rules.Levels, func(level rules.Level) Level { return Level(level) })
}

// Bump is a step in a semantic version.
type Bump string

// The bumps.
const (
	BumpMajor Bump = "major"
	BumpMinor Bump = "minor"
	BumpPatch Bump = "patch"
	BumpNone  Bump = "none"
	// BumpUnknown is only for a language that could not be judged.
	BumpUnknown Bump = "unknown"
)

// Count returns the number of changes at a level: Python's, and those that only other languages have.
func (r *Report) Count(level Level) int {
	count := r.countOnlyElsewhere(level)
	for _, change := range r.Changes {
		if change.Level == level {
			count++
		}
	}
	return count
}

// ImportErrors returns the reasons why Python cannot import the new SDK, new ones first.
func (r *Report) ImportErrors() []Change {
	return filter(r.Changes, func(c Change) bool {
		return c.Rule == string(rules.ImportFails) || c.Rule == string(rules.ImportStillFails)
	})
}

// FullyExplained reports whether every file was read, and the findings account for all code that
// differs. It is false for a report from Options.FilesOnly in which files differ.
func (r *Report) FullyExplained() bool {
	unexplained := func(file File) bool { return file.Cause == "" || file.needsReading() }
	unreadable := func(change Change) bool { return change.Rule == string(rules.FileUnreadable) }
	return !slices.ContainsFunc(r.Files, unexplained) && !slices.ContainsFunc(r.Changes, unreadable)
}

// Totals sums up a report's files.
type Totals struct {
	Files   int `json:"files"`
	Added   int `json:"added"`
	Removed int `json:"removed"`
}

// Totals returns the number of files that differ, and of lines added and removed in them.
func (r *Report) Totals() Totals {
	totals := Totals{Files: len(r.Files)}
	for _, file := range r.Files {
		totals.Added += file.Added
		totals.Removed += file.Removed
	}
	return totals
}
