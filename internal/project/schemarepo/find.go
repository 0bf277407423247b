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
	runsCommands := entry.Schema.Command != "" || entry.Commands.HasScripts()
	d := &driver{entry: entry, tree: search.Tree, configPath: search.Config.Path}
	d.pkg = project.Package{
		Name:     entry.Name,
		Kind:     project.KindSchema,
		Dir:      path.Clean(search.Dir),
		SDK:      path.Join(search.Dir, entry.SDK),
		Upstream: entry.Upstream,
		Commands: entry.Commands,
		Embedded: len(entry.Commands.Generate) == 0,
		Driver:   d,

		RunsCode: runsCommands, RunsCommands: runsCommands, PinnedInConfig: true,
	}
	if entry.Schema.File != "" {
		d.pkg.SchemaFile = path.Join(search.Dir, entry.Schema.File)
	} else if entry.Schema.Command != "" {
		d.pkg.SchemaFile = path.Join(search.Dir, config.UsualSchemaPath(entry.Name))
	}
	for _, ref := range entry.Schema.Refs {
		d.refs = append(d.refs, path.Join(search.Dir, ref))
	}
	d.pkg.Inputs = d.inputs()
	d.pkg.Declared, _ = config.ParseVersion(entry.Version) // nil where the pin is not in the config
	return d.pkg
}

// driver moves the pin of one entry of the config. Its paths are slash paths from the repository's top.
type driver struct {
	pkg   project.Package
	entry config.Package
	tree  project.Tree
	refs  []string
	// configPath is "" where there is no config file.
	configPath string
}

func (d *driver) inputs() []string {
	var inputs []string
	if d.configPath != "" {
		inputs = append(inputs, d.configPath)
	}
	if d.entry.Version == "" {
		inputs = append(inputs, path.Join(d.pkg.SDK, pinFile))
	}
	if d.pkg.SchemaFile != "" {
		inputs = append(inputs, d.pkg.SchemaFile)
	}
	return append(inputs, d.refs...)
}
