// Package pydeps reads what a Python project depends on, and tells which of that are Pulumi SDKs.
//
// It reads requirements files, pyproject.toml, uv.lock and poetry.lock, and runs nothing. A tree is
// a repository's files from its top, and every path is a slash path from there.
package pydeps

import (
	"cmp"
	"maps"
	"slices"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// Dependency is one package that a project installs. It comes from Path, else from URL, else from an index.
type Dependency struct {
	// Name is normalised. It is "" for a local folder that does not say what it holds.
	Name string
	// Version is the one that a lock file or an == fixes, or "" where there is only a range.
	Version string
	// Range is what the project's own declarations allow.
	Range pypi.Range
	// Path is a folder or an archive in the repository, which git may ignore.
	Path string
	// URL is a version control address, a direct link or a path outside the repository. It may hold a password.
	URL string
	// Marker is the environment marker as written. Markers are not evaluated, so every variant counts.
	Marker string
	// File is where the version is stated.
	File string
	// Hashes are those of the files that may be installed, each as ALGORITHM:DIGEST.
	Hashes  []string
	Sources pypi.Sources
	// OnlyConstrained is set where nothing asks for the package, but its version is limited in case another package does.
	OnlyConstrained bool

	// locked is whether a tool resolved the version. requires are then the package's own dependencies.
	locked   bool
	requires []string
}

// FromIndex reports whether the package is installed from a package index.
func (d Dependency) FromIndex() bool { return d.Path == "" && d.URL == "" }

// InstallsSame reports whether both lead to the same files, as far as the project's files tell.
func (d Dependency) InstallsSame(other Dependency) bool {
	switch {
	case !d.FromIndex() || !other.FromIndex():
		return d.Path == other.Path && d.URL == other.URL
	case d.Version == "" || other.Version == "":
		return d.Version == other.Version && d.Range == other.Range
	}
	return pypi.Compare(d.Version, other.Version) == 0
}

func (d Dependency) isFixed() bool { return d.Version != "" || !d.FromIndex() }

// merge turns all that the files say into one dependency for each thing that can get installed.
func merge(statements []Dependency) ([]Dependency, error) {
	byName := map[string][]Dependency{}
	for _, statement := range statements {
		name := cmp.Or(statement.Name, "./"+statement.Path)
		if !slices.ContainsFunc(byName[name], statement.saysTheSame) {
			byName[name] = append(byName[name], statement)
		}
		if len(byName[name]) > maxVariants {
			return nil, fault.Input("with %s, %.60s is asked for in more than %d ways", statement.File, name, maxVariants).Hint(splitHint)
		}
	}
	var merged []Dependency
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		merged = append(merged, mergePackage(byName[name])...)
	}
	return merged, nil
}

func (d Dependency) saysTheSame(other Dependency) bool {
	return d.Version == other.Version && d.Range == other.Range && d.Path == other.Path && d.URL == other.URL &&
		d.Marker == other.Marker && d.OnlyConstrained == other.OnlyConstrained && d.locked == other.locked
}

// mergePackage lets a lock or a pin win over a range. Two files that fix different versions both
// count, since the files do not say which one gets installed.
func mergePackage(statements []Dependency) []Dependency {
	onlyConstrained := !slices.ContainsFunc(statements, func(d Dependency) bool { return !d.OnlyConstrained })
	var locked, declared, merged []Dependency
	for _, statement := range statements {
		if statement.locked {
			locked = append(locked, statement)
		} else {
			declared = append(declared, statement)
		}
	}
	for _, statement := range slices.Concat(locked, declared) {
		overruled := slices.ContainsFunc(merged, func(kept Dependency) bool {
			// A lock has the commit where the declaration has a branch.
			return kept.InstallsSame(statement) || kept.locked && kept.URL != "" && statement.URL != ""
		})
		if statement.isFixed() && !overruled {
			statement.Range = allowedBy(declared, func(d Dependency) bool { return d.Range.Allows(statement.Version) })
			merged = append(merged, statement)
		}
	}
	for _, statement := range declared {
		covered := slices.ContainsFunc(merged, func(kept Dependency) bool {
			return kept.locked || kept.Marker == statement.Marker || kept.isFixed() && (kept.Marker == "" || statement.Marker == "")
		})
		if !statement.isFixed() && !covered && statement.OnlyConstrained == onlyConstrained {
			statement.Range = allowedBy(declared, func(d Dependency) bool { return d.Marker == "" || d.Marker == statement.Marker })
			merged = append(merged, statement)
		}
	}
	for i := range merged {
		merged[i].OnlyConstrained = onlyConstrained
	}
	return merged
}

// allowedBy returns the range that all the declarations which apply have in common.
func allowedBy(declared []Dependency, applies func(Dependency) bool) pypi.Range {
	var allowed pypi.Range
	for _, declaration := range declared {
		if applies(declaration) {
			allowed = allowed.And(declaration.Range)
		}
	}
	return allowed
}
