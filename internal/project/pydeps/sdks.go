package pydeps

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// MaxRequests is how many packages are looked up at once.
const MaxRequests = 8

// SDK is a Pulumi SDK that an environment takes from an index.
type SDK struct {
	Name string
	// Dir is the environment's, and File states the version.
	Dir, File string
	// Range is what the project declares. With FromRange nothing fixes the version, so Current is the highest that it allows.
	Range     pypi.Range
	FromRange bool
	// Allowed is the highest release in the range, and Latest the highest stable one that is not yanked. Neither is below Current.
	Current, Allowed, Latest pypi.Release
	Releases                 pypi.Releases

	users []string
}

// Newer returns the stable releases above Current that are not yanked, highest first.
func (s SDK) Newer() []pypi.Release {
	return slices.DeleteFunc(slices.Clone(s.Releases), func(release pypi.Release) bool {
		return release.Yanked || release.IsPrerelease() || pypi.Compare(release.Version, s.Current.Version) <= 0
	})
}

// Program returns the code in a tree that runs with this SDK. Its paths are the tree's.
func (s SDK) Program(tree fs.FS) fs.FS { return NewReader(tree).Program(s.users, s.Name) }

// SDKs returns the Pulumi SDKs that the programs in dir and below take from an index, ordered by
// Dir and Name. A broken project does not hide the others: what was found comes back beside the error.
func SDKs(ctx context.Context, client *pypi.Client, tree fs.FS, dir string) ([]SDK, error) {
	reader := NewReader(tree)
	var lookups []func() (*SDK, error)
	var problems []error
	for _, home := range reader.Homes(dir) {
		env, err := reader.Serving(home)
		if !reader.UsesPulumi(env) {
			continue
		}
		problems = append(problems, err)
		imports := sync.OnceValue(func() map[string]Import { return Imports(reader.Program(env.Users(), "")) })
		for _, dependency := range env.Dependencies {
			if dependency.FromIndex() && dependency.MayBeSDK() {
				lookups = append(lookups, func() (*SDK, error) {
					return lookUp(ctx, client, env, dependency, func(name string) Import { return imports()[name] })
				})
			}
		}
	}

	found, failures := make([]*SDK, len(lookups)), make([]error, len(lookups))
	var group errgroup.Group
	group.SetLimit(MaxRequests)
	for i, lookup := range lookups {
		group.Go(func() error {
			found[i], failures[i] = lookup()
			return nil
		})
	}
	_ = group.Wait()
	var sdks []SDK
	for _, sdk := range found {
		if sdk != nil {
			sdks = append(sdks, *sdk)
		}
	}
	return sdks, errors.Join(append(problems, failures...)...)
}

// UsesPulumi tells an environment that may have SDKs from one for other code, such as a manual's.
func (r *Reader) UsesPulumi(env *Environment) bool {
	if slices.ContainsFunc(env.Dependencies, Dependency.namesPulumi) {
		return true
	}
	if slices.ContainsFunc(r.folders(env.Dir), func(folder string) bool { return r.IsProject(folder) && r.Home(folder) == env.Dir }) {
		return true
	}
	// An environment that could not be read has no dependencies to go by.
	return len(env.Dependencies) == 0 && slices.ContainsFunc(env.Files, func(name string) bool {
		text, _ := textfile.ReadBytes(r.tree, name, MaxLockSize)
		return bytes.Contains(bytes.ToLower(text), []byte(runtimeName))
	})
}

// lookUp returns nil for a package that is no SDK.
func lookUp(ctx context.Context, client *pypi.Client, env *Environment, dependency Dependency, useOf func(string) Import) (*SDK, error) {
	search := client.Search(dependency.Sources)
	isSDK, err := dependency.IsSDK(ctx, client, search, useOf)
	var resolved Resolved
	if isSDK {
		resolved, err = dependency.Resolve(ctx, client, search)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dependency.File, err)
	}
	if !isSDK {
		return nil, nil
	}
	sdk := &SDK{
		Name: dependency.Name, Dir: env.Dir, File: dependency.File, Range: dependency.Range, FromRange: dependency.Version == "",
		Current: resolved.Release, Allowed: resolved.Release, Latest: resolved.Release, Releases: resolved.Releases, users: env.Users(),
	}
	for _, release := range slices.Backward(sdk.Newer()) {
		sdk.Latest = release
		if sdk.Range.Allows(release.Version) {
			sdk.Allowed = release
		}
	}
	return sdk, nil
}

// FindRelease returns one version of a package, from the index that the program in dir would take it from. tree may be nil.
func FindRelease(ctx context.Context, client *pypi.Client, tree fs.FS, dir, name, version string) (pypi.Release, error) {
	var sources pypi.Sources
	if tree != nil {
		env, err := Serving(tree, dir)
		if err != nil {
			// Going on could ask the public index for a private package.
			return pypi.Release{}, err
		}
		sources = env.sourcesOf(name)
	}
	releases, err := client.Releases(ctx, client.Search(sources), name)
	if err != nil {
		return pypi.Release{}, err
	}
	return releases.Find(version)
}

func (e *Environment) sourcesOf(name string) pypi.Sources {
	if e == nil {
		return pypi.Sources{}
	}
	for _, dependency := range e.Dependencies {
		if dependency.FromIndex() && dependency.Name == pypi.Normalize(name) {
			return dependency.Sources
		}
	}
	return e.Sources
}
