// Package inventory finds the SDKs of a working tree: those that it generates, and those that it
// takes from a package index.
package inventory

import (
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/bot"
	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/detect"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// Inventory is the SDKs in a scope.
type Inventory struct {
	Generated []project.Package
	Indexed   []pydeps.SDK
	// Index has listed the releases of Indexed, and opens them.
	Index  *pypi.Client
	Config config.Config
}

// Take returns the SDKs in scope. A broken project does not hide the others: what was found comes
// back beside the error. With generatedFirst, no index is asked where the tree generates an SDK.
func Take(ctx context.Context, env command.Env, tree project.Tree, scope bot.Scope, generatedFirst bool) (Inventory, error) {
	settings, err := scope.Config(tree)
	if err != nil {
		return Inventory{}, err
	}
	found := Inventory{Config: settings, Index: pypi.NewClient(env.Getenv, env.Log)}
	packages, searchErr := detect.Packages(project.Search{Tree: tree, Dir: scope.Dir, Config: settings, Log: env.Log})
	chosen, selectErr := detect.Select(packages, scope.PackageIDs()...)
	if len(scope.Packages) > 0 && selectErr == nil {
		found.Generated = chosen
		return found, nil
	}
	var indexErr error
	if !generatedFirst || errors.Is(searchErr, detect.ErrNoPackage) {
		found.Indexed, indexErr = pydeps.SDKs(ctx, found.Index, tree, scope.Dir)
	}
	if errors.Is(searchErr, detect.ErrNoPackage) && (len(found.Indexed) > 0 || indexErr != nil) {
		searchErr = nil
	}
	found.Generated = packages
	if len(scope.Packages) == 0 {
		return found, errors.Join(searchErr, indexErr)
	}
	if err := found.narrow(scope.PackageIDs()); err != nil {
		return Inventory{}, errors.Join(indexErr, searchErr, err)
	}
	return found, nil
}

// ID returns an index SDK's name for --package: NAME, or PATH:NAME in a subfolder.
func ID(sdk pydeps.SDK) string { return project.Package{Dir: sdk.Dir, Name: sdk.Name}.ID() }

// narrow keeps the SDKs that --package names. A generated one wins over an index's of the same name.
func (i *Inventory) narrow(names []string) error {
	var generatedNames, indexNames []string
	for _, name := range names {
		_, err := detect.Select(i.Generated, name)
		switch {
		case err == nil:
			generatedNames = append(generatedNames, name)
		case slices.ContainsFunc(i.Indexed, func(sdk pydeps.SDK) bool { return isCalled(sdk, name) }):
			indexNames = append(indexNames, name)
		case len(i.Indexed) == 0:
			return err
		default:
			return fault.Input("there is no package %q", name).Hint("%s", config.Suggest(name, i.ids()))
		}
	}
	i.Indexed = slices.DeleteFunc(i.Indexed, func(sdk pydeps.SDK) bool {
		return !slices.ContainsFunc(indexNames, func(name string) bool { return isCalled(sdk, name) })
	})
	if len(generatedNames) == 0 {
		i.Generated = nil
		return nil
	}
	var err error
	i.Generated, err = detect.Select(i.Generated, generatedNames...)
	return err
}

// isCalled takes NAME alone for that SDK in every folder, and tls for pulumi-tls.
func isCalled(sdk pydeps.SDK, id string) bool {
	colon := strings.LastIndex(id, ":")
	name := pypi.Normalize(id[colon+1:])
	return (sdk.Name == name || sdk.Name == "pulumi-"+name) && (colon < 0 || path.Clean(filepath.ToSlash(id[:colon])) == sdk.Dir)
}

func (i *Inventory) ids() []string {
	var ids []string
	for _, pkg := range i.Generated {
		ids = append(ids, pkg.ID())
	}
	for _, sdk := range i.Indexed {
		ids = append(ids, ID(sdk))
	}
	return ids
}
