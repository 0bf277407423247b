// Package detect finds the packages of a repository, whatever its kind.
package detect

import (
	"cmp"
	"errors"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/bridged"
	"github.com/sdkregen/sdkregen/internal/project/native"
	"github.com/sdkregen/sdkregen/internal/project/pulumiproj"
	"github.com/sdkregen/sdkregen/internal/project/schemarepo"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// finders has the schema kind first, so that what the config defines wins over what is detected.
var finders = []func(project.Search) ([]project.Package, error){
	schemarepo.Find,
	bridged.Find,
	pulumiproj.Find,
}

// ErrNoPackage means that the search went well and found nothing.
var ErrNoPackage = errors.New("no package to keep current")

// Packages returns the packages in search.Dir and below. A broken project does not hide the
// others: the packages that were found come back beside the error.
func Packages(search project.Search) ([]project.Package, error) {
	search.Dir = path.Clean(search.Dir)
	search.Log = cmp.Or(search.Log, progress.Discard)
	var packages []project.Package
	var problems []error
	collect := func(find func(project.Search) ([]project.Package, error)) {
		found, err := find(search)
		problems = append(problems, err)
		for _, candidate := range found {
			packages, err = addPackage(packages, candidate)
			problems = append(problems, err)
		}
	}
	for _, find := range finders {
		collect(find)
	}
	if len(packages) == 0 && errors.Join(problems...) == nil {
		collect(pulumiproj.FindSchema)
	}
	if err := errors.Join(problems...); err != nil {
		// An entry that seems to match nothing may be meant for the broken project.
		return packages, err
	}
	for _, entry := range search.Config.Packages {
		if entry.Name != "" && !slices.ContainsFunc(packages, func(p project.Package) bool { return strings.EqualFold(p.Name, entry.Name) }) {
			problems = append(problems, unmatchedEntry(entry, packages))
		}
	}
	if err := errors.Join(problems...); err != nil || len(packages) > 0 {
		return packages, err
	}
	place := search.Dir
	if place == "." {
		place = "the repository"
	}
	return nil, fault.Input("there is %w in %s", ErrNoPackage, place).
		Hint("sdkregen looks for a bridged provider (provider/go.mod), a Pulumi.yaml with packages, or a %s that names an upstream and its schema; "+
			"a native provider has no upstream, and needs only verify and review; for SDKs from a package index, use check, impact and review", config.FileName)
}

// addPackage refuses a package whose name or SDK another has, unless the config defines that other one.
func addPackage(packages []project.Package, candidate project.Package) ([]project.Package, error) {
	if err := config.CheckName(candidate.Name); err != nil {
		return packages, fault.Input("the package in %s: %w", candidate.SDK, err)
	}
	for _, known := range packages {
		switch {
		case !strings.EqualFold(known.ID(), candidate.ID()) && known.SDK != candidate.SDK:
		case known.Kind == project.KindSchema:
			return packages, nil
		case known.SDK == candidate.SDK:
			return packages, fault.Input("%s and %s both have their SDK in %s", known.ID(), candidate.ID(), known.SDK).
				Hint("give each its own folder")
		default:
			return packages, fault.Input("the packages in %s and %s are both called %s", known.SDK, candidate.SDK, known.ID()).
				Hint("rename one, or move it to a folder of its own")
		}
	}
	return append(packages, candidate), nil
}

func unmatchedEntry(entry config.Package, packages []project.Package) error {
	err := fault.Input("%s: %s has no schema source, and no package of that name was detected", entry.Place, entry.Name)
	const define = "to define a package, set schema.path, schema.asset, schema.url or schema.command"
	if len(packages) == 0 {
		return err.Hint(define)
	}
	var names []string
	for _, p := range packages {
		names = append(names, p.Name)
	}
	slices.Sort(names)
	return err.Hint("%s; to adjust a detected one: %s", define, config.Suggest(entry.Name, slices.Compact(names)))
}

// WithNative is Packages for the commands that need no upstream. It adds the native providers.
func WithNative(search project.Search) ([]project.Package, error) {
	packages, err := Packages(search)
	search.Dir = path.Clean(search.Dir)
	providers, nativeErr := native.Find(search, func(sdk string) bool {
		return slices.ContainsFunc(packages, func(pkg project.Package) bool { return pkg.SDK == sdk })
	})
	if errors.Is(err, ErrNoPackage) && (len(providers) > 0 || nativeErr != nil) {
		err = nil
	}
	return append(packages, providers...), errors.Join(err, nativeErr)
}
