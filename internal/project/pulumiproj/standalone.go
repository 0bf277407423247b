package pulumiproj

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream/plugin"
	"github.com/sdkregen/sdkregen/internal/upstream/tfregistry"
)

// fromConfig returns the package of an entry with upstream.registry or a parameterized schema.file.
func fromConfig(search project.Search, entry config.Package) (project.Package, error) {
	if entry.Schema.File == "" {
		return standalone(search, entry, nil)
	}
	file := path.Join(search.Dir, entry.Schema.File)
	committed, err := readCommitted(search.Tree, file)
	if errors.Is(err, fs.ErrNotExist) && entry.Upstream.Registry != "" {
		committed, err = &committedSchema{file: file}, nil // the first upgrade writes it
	}
	if err != nil {
		return project.Package{}, fault.Input("%s: schema.file: %w", entry.Place, err)
	}
	return standalone(search, entry, committed)
}

// standalone returns a package outside any Pulumi project. committed may be nil.
func standalone(search project.Search, entry config.Package, committed *committedSchema) (project.Package, error) {
	d := &driver{origin: origin{plugin: plugin.Spec{Name: terraformPlugin}}, pkg: search.Configure(project.Package{
		Name:     entry.Name,
		Kind:     project.KindSchema,
		Dir:      search.Dir,
		SDK:      path.Join(search.Dir, config.DefaultSDK),
		Upstream: config.Upstream{AllowMajor: new(true)},
		RunsCode: true,
		Embedded: true,

		PinnedInConfig: true,
	})}
	var err error
	if entry.Version != "" {
		if d.pkg.Declared, err = config.ParseVersion(entry.Version); err != nil {
			return project.Package{}, err
		}
		if search.Config.Path != "" {
			d.pins = append(d.pins, configPin{file: search.Config.Path, name: entry.Name})
		}
	}
	if committed != nil {
		d.pins, d.pkg.Inputs = append(d.pins, committed), append(d.pkg.Inputs, committed.file)
		d.pkg.SchemaFile = committed.file
	}
	if committed != nil && committed.version != nil {
		d.committed, d.origin, d.pkg.Declared = committed, committed.origin, cmp.Or(d.pkg.Declared, committed.version)
		d.pkg.Upstream.Registry = cmp.Or(d.pkg.Upstream.Registry, d.origin.provider.String())
	} else {
		if d.origin.provider, err = tfregistry.ParseAddress(entry.Upstream.Registry); err != nil {
			return project.Package{}, fault.Input("%s: upstream.registry: %w", entry.Place, err)
		}
		if entry.Name != d.origin.provider.Type && plugin.ValidName(entry.Name) {
			d.origin.flags = []string{"--provider-name=" + entry.Name}
		}
	}
	if d.sdk, err = project.ReadPluginFile(search.Tree, d.pkg.SDK); err != nil {
		return project.Package{}, err
	}
	d.origin.completeFrom(d.sdk)
	d.pkg.Source, d.pkg.Driver = d.origin.source(d.pkg.Upstream), d
	return d.pkg, nil
}

// maxCandidates limits how many files FindSchema reads.
const maxCandidates = 4

// schemaName matches schema.json, box-schema.json and box-v1.2.3.json.
var schemaName = regexp.MustCompile(`(?i)(schema|\d\.\d+\.\d).*\.json$`)

// FindSchema returns the package of the one parameterized schema in search.Dir, or in its folder
// schema or schemas. It is for a repository in which nothing else was found.
func FindSchema(search project.Search) ([]project.Package, error) {
	var candidates []string
	for _, folder := range []string{".", "schema", "schemas"} {
		entries, _ := fs.ReadDir(search.Tree, path.Join(search.Dir, folder))
		for _, entry := range entries {
			if name := path.Join(folder, entry.Name()); !entry.IsDir() && schemaName.MatchString(name) {
				candidates = append(candidates, path.Join(search.Dir, name))
			}
		}
	}
	if len(candidates) > maxCandidates {
		search.Log.Infof("Skipping %d files that may be schemas; name the one to keep current with schema.file", len(candidates))
		return nil, nil
	}
	var found *committedSchema
	for _, name := range candidates {
		switch committed, err := readCommitted(search.Tree, name); {
		case err != nil:
			reason, _, _ := strings.Cut(err.Error(), "\n")
			search.Log.Infof("Skipping a schema: %s", reason)
		case found != nil:
			return nil, fault.Input("both %s and %s are parameterized schemas", found.file, name).
				Hint("name each in %s, with schema.file and sdk", config.FileName)
		default:
			found = committed
		}
	}
	if found == nil {
		return nil, nil
	}
	pkg, err := standalone(search, config.Package{Name: found.name}, found)
	if err != nil {
		return nil, err
	}
	return []project.Package{pkg}, nil
}
