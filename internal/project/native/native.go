// Package native finds providers that write their own schema, and commit it with its SDK.
// They follow no upstream, so they can be verified and reviewed, but not upgraded.
package native

import (
	"context"
	"io/fs"
	"path"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
)

// Kind is the kind of the packages that Find returns.
const Kind project.Kind = "native"

// Find returns the folders, in and below the search's, that hold a Python SDK and its schema.
// It leaves out the SDKs for which isTaken is true, as those of bridged providers.
func Find(search project.Search, isTaken func(sdk string) bool) ([]project.Package, error) {
	var packages []project.Package
	err := search.WalkFolders(func(dir string) error {
		sdk := path.Join(dir, config.DefaultSDK)
		if isTaken(sdk) {
			return nil
		}
		recorded, err := project.ReadPluginFile(search.Tree, sdk)
		if err != nil || recorded == nil || config.CheckName(recorded.Package) != nil {
			return err
		}
		schema := schemaFile(search.Tree, dir, recorded.Package)
		if schema == "" {
			return nil
		}
		packages = append(packages, project.Package{
			Name: recorded.Package, Kind: Kind, Dir: dir, SDK: sdk, SchemaFile: schema, Inputs: []string{schema},
			Upstream: config.Upstream{AllowMajor: new(false)}, Driver: driver{schemaFile: schema},
		})
		return fs.SkipDir
	})
	return packages, err
}

// schemaFile returns "" where the provider in dir has no schema in a usual place. A schema in YAML
// comes last, because it may be only the part that people write.
func schemaFile(tree fs.FS, dir, name string) string {
	folders := []string{path.Dir(config.UsualSchemaPath(name)), "cmd/pulumi-resource-" + name, ".", "provider"}
	for _, base := range []string{"schema.json", "schema.yaml", "schema.yml"} {
		for _, folder := range folders {
			candidate := path.Join(dir, folder, base)
			if _, err := fs.Stat(tree, candidate); err == nil {
				return candidate
			}
		}
	}
	return ""
}

var errNoUpstream = fault.Input("a native provider has no upstream to follow").Hint("use verify or review on it")

type driver struct{ schemaFile string }

// Pinned returns nil, as there is no pin.
func (driver) Pinned(context.Context, *upstream.Catalog, project.Pin) (*semver.Version, error) {
	return nil, nil
}

// Schema returns the committed schema.
func (d driver) Schema(_ context.Context, ws project.Workspace, release upstream.Release) (project.Schema, error) {
	if release.Version != nil {
		return project.Schema{}, errNoUpstream
	}
	data, err := project.ReadSchema(ws.Files(), d.schemaFile)
	return project.Schema{Data: data, Options: regen.Options{Download: ws.Catalog.ReferencedSchema}}, err
}

// Upgrade always fails.
func (driver) Upgrade(context.Context, project.Workspace, project.Move) (project.Outcome, error) {
	return project.Outcome{}, errNoUpstream
}
