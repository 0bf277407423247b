package pydeps

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// MaxLockSize is in bytes. The lock file of a large workspace has a few megabytes.
const MaxLockSize = 16 << 20

var lockNames = []string{"poetry.lock", "uv.lock"}

// lockedPackage is a [[package]] of either tool.
type lockedPackage struct {
	Name, Version string
	Source        struct {
		// uv has one of these.
		Registry, Editable, Directory, Virtual, Path, Git string
		// Poetry has these, and uv has URL for a direct link.
		Type, URL, Reference string
		Commit               string `toml:"resolved_reference"`
	}
	// Dependencies is a list of tables for uv, and a table by name for Poetry.
	Dependencies      any
	ResolutionMarkers []string `toml:"resolution-markers"`
	Markers           any
	Sdist             lockedFile
	Wheels, Files     []lockedFile
}

type lockedFile struct{ Hash string }

func readLock(tree fs.FS, name string) ([]Dependency, error) {
	data, err := textfile.ReadBytes(tree, name, MaxLockSize)
	if err != nil {
		return nil, err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data); err != nil {
		return nil, fault.Input("%s: %w", name, err).Hint("save the file as UTF-8")
	}
	text := string(data)
	entries := strings.SplitN(text, "[[package]]", maxStatements+2)
	if len(entries) > maxStatements+1 || slices.ContainsFunc(entries, hasTooManyItems) {
		return nil, fault.Input("%s has more than %d packages, or one with more than %d keys and values", name, maxStatements, maxTOMLItems).
			Hint("make the lock file again")
	}
	var lock struct{ Package []lockedPackage }
	if err := decodeTOML(name, text, &lock); err != nil {
		return nil, err
	}
	var dependencies []Dependency
	for _, entry := range lock.Package {
		dependency := entry.dependency(path.Dir(name))
		if !pypi.IsName(entry.Name) || dependency.FromIndex() && !pypi.IsVersion(entry.Version) {
			return nil, fault.Input("%s: the package %.60q has no valid name and version", name, entry.Name).Hint("make the lock file again")
		}
		dependency.File = name
		dependencies = append(dependencies, dependency)
	}
	return dependencies, nil
}

func (p lockedPackage) dependency(dir string) Dependency {
	dependency := Dependency{
		Name: pypi.Normalize(p.Name), Version: p.Version, locked: true,
		Marker: strings.Join(append(only[string](p.Markers), p.ResolutionMarkers...), " or "),
	}
	for _, table := range only[map[string]any](p.Dependencies) {
		names := []string{stringAt(table, "name")}
		if _, isPoetry := p.Dependencies.(map[string]any); isPoetry {
			names = slices.Sorted(maps.Keys(table))
		}
		for _, name := range names {
			dependency.requires = append(dependency.requires, pypi.Normalize(name))
		}
	}
	for _, file := range slices.Concat(p.Wheels, p.Files, []lockedFile{p.Sdist}) {
		if file.Hash != "" {
			dependency.Hashes = append(dependency.Hashes, file.Hash)
		}
	}

	source := p.Source
	local := cmp.Or(source.Editable, source.Directory, source.Virtual, source.Path)
	if source.Type == "directory" || source.Type == "file" {
		local = source.URL
	}
	switch {
	case local != "":
		dependency.Path = inRepository(dir, local)
		if dependency.Path == "" {
			dependency.URL = local
		}
	case source.Type == "legacy":
		dependency.Sources.Only = &pypi.Index{Name: source.Reference, URL: source.URL}
	case source.Git != "" || source.URL != "":
		dependency.URL = source.Git + source.URL + "#" + source.Commit
	default:
		dependency.Sources.Only = &pypi.Index{URL: cmp.Or(source.Registry, pypi.PublicURL)}
	}
	return dependency
}
