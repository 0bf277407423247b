// Package schemarepo is the kind of repository whose config says where each release's schema is.
package schemarepo

import (
	"cmp"
	"path"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
)

// Find returns a package for each entry of the config that has a schema source. It reads no file.
func Find(search project.Search) ([]project.Package, error) {
	var packages []project.Package
	for _, entry := range search.Config.Packages {
		if entry.IsSchemaRepository() {
			packages = append(packages, newPackage(search, entry))
		}
	}
	return packages, nil
}

func newPackage(search project.Search, entry config.Package) project.Package {
	entry.Upstream.AllowMajor = cmp.Or(entry.Upstream.AllowMajor, new(true))
	dir := path.Clean(search.Dir)
	d := &driver{entry: entry, tree: search.Tree, dir: dir, configPath: search.Config.Path, sdk: path.Join(dir, entry.SDK)}
	if entry.Schema.File != "" {
		d.schemaFile = path.Join(dir, entry.Schema.File)
	} else if entry.Schema.Command != "" {
		d.schemaFile = path.Join(dir, config.UsualSchemaPath(entry.Name))
	}
	for _, ref := range entry.Schema.Refs {
		d.refs = append(d.refs, path.Join(dir, ref))
	}
	commands := entry.Commands
	runsCommands := entry.Schema.Command != "" || len(commands.Before)+len(commands.Generate)+len(commands.After) > 0
	d.pkg = project.Package{
		Name:     entry.Name,
		Kind:     project.KindSchema,
		Dir:      dir,
		SDK:      d.sdk,
		Inputs:   d.inputs(),
		Upstream: entry.Upstream,
		Commands: commands,
		RunsCode: runsCommands,
		Embedded: len(commands.Generate) == 0,
		Driver:   d,

		SchemaFile: d.schemaFile, RunsCommands: runsCommands, PinnedInConfig: true,
	}
	d.pkg.Declared, _ = config.ParseVersion(entry.Version) // nil where the pin is not in the config
	return d.pkg
}

// driver moves the pin of one entry of the config. Its paths are slash paths from the repository's top.
type driver struct {
	pkg   project.Package
	entry config.Package
	tree  project.Tree

	dir, sdk string
	refs     []string
	// configPath and schemaFile may be "".
	configPath, schemaFile string
}

func (d *driver) inputs() []string {
	var inputs []string
	if d.configPath != "" {
		inputs = append(inputs, d.configPath)
	}
	if d.entry.Version == "" {
		inputs = append(inputs, path.Join(d.sdk, pinFile))
	}
	if d.schemaFile != "" {
		inputs = append(inputs, d.schemaFile)
	}
	return append(inputs, d.refs...)
}
