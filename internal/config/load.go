package config

import (
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// FileName is the config file's usual name. The ending .yaml works too.
const FileName = ".sdkregen.yml"

// DefaultSDK is the SDK's folder where an entry of the schema kind names none.
const DefaultSDK = "sdk/python"

// Load reads the config of the project in the folder dir: the file at explicitPath if that is set,
// else .sdkregen.yml or .sdkregen.yaml in dir. Both arguments are slash paths from the top of
// fsys, the repository. With no file it returns the zero Config.
func Load(fsys fs.FS, dir, explicitPath string) (Config, error) {
	dir = path.Clean(dir)
	if !fs.ValidPath(dir) {
		return Config{}, fault.Input("the project folder %s is outside the repository", dir).Hint("give its path from the repository's top")
	}
	name, err := locate(fsys, dir, explicitPath)
	if name == "" {
		return Config{}, err
	}
	root, err := textfile.ReadYAML(fsys, name)
	if errors.Is(err, fs.ErrNotExist) {
		return Config{}, fault.Input("the config file %s does not exist", name).
			Hint("give its path from the repository's top, and check that it is committed")
	} else if err != nil {
		return Config{}, err
	}
	loaded := Config{Path: name}
	if err := readMap(root, "", "", configKeys(&loaded, dir)); err != nil {
		return Config{}, err
	}
	return loaded, nil
}

func locate(fsys fs.FS, dir, explicitPath string) (string, error) {
	if explicitPath != "" {
		name := slashPath(explicitPath)
		if !fs.ValidPath(name) {
			return "", fault.Input("the config file %s is outside the repository", explicitPath).
				Hint("give its path from the repository's top")
		}
		return name, nil
	}
	entries, err := fs.ReadDir(fsys, dir)
	if errors.Is(err, fs.ErrNotExist) {
		return "", fault.Input("the project folder %s does not exist", dir).
			Hint("give its path from the repository's top, and check that it is committed")
	} else if err != nil {
		return "", fault.Failed("cannot list the project folder %s: %w", dir, err)
	}
	var names []string
	for _, entry := range entries {
		if entry.Name() == FileName || entry.Name() == ".sdkregen.yaml" {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	switch len(names) {
	case 0:
		return "", nil
	case 1:
		return names[0], nil
	}
	return "", fault.Input("both %s exist", strings.Join(names, " and ")).Hint("keep one of the two")
}

func readPackages(config *Config, dir string) reader {
	return func(list *textfile.Node) error {
		if list.Kind != textfile.List {
			return list.Errorf("packages must be a list, but is %s", list.Describe()).Hint("start each entry with - name: NAME")
		}
		var problems []error
		for _, item := range list.Items {
			entry := Package{Place: item.Place()}
			if bridge := item.Get("bridge"); !bridge.IsNull() && bridge.Kind == textfile.Map {
				entry.Bridge = &Upstream{}
			}
			err := readMap(item, "packages[].", "", packageKeys(&entry, dir))
			if err == nil {
				err = checkFileEntry(config, entry)
			}
			if err == nil {
				err = entry.completeAndCheck(config.Packages)
			}
			if err == nil {
				config.Packages = append(config.Packages, entry)
			}
			problems = append(problems, err)
		}
		return errors.Join(problems...)
	}
}

func checkFileEntry(config *Config, entry Package) error {
	if entry.Name == "" {
		return fault.Input("%s: the entry has no name", entry.Place).Hint("add name: with the Pulumi package's name, such as tls")
	}
	if err := textfile.CheckPath(config.Path); err != nil && entry.Version != "" {
		return fault.Input("%s: the pin cannot be moved, because the config file %w", entry.Place, err).
			Hint("move the file to %s, or leave out version so that the pin is kept in the SDK's folder", FileName)
	}
	return nil
}

// completeAndCheck fills in defaults, and checks that the entry's keys agree with each other and with other entries.
func (p *Package) completeAndCheck(others []Package) error {
	if p.IsSchemaRepository() && p.SDK == "" {
		p.SDK = DefaultSDK
	}
	problem := func(format string, args ...any) *fault.Error {
		return fault.Input("%s: "+format, append([]any{p.Place}, args...)...)
	}
	switch sources := p.Schema.sources(); {
	case len(sources) > 1:
		return problem("the schema has more than one source: %s", strings.Join(sources, ", ")).Hint("keep one")
	case len(sources) == 1 && p.Upstream.Registry != "":
		return problem("%s does not go with upstream.registry, whose schema comes from the Terraform bridge", sources[0]).
			Hint("remove one of the two")
	case p.Bridge != nil && (len(sources) == 1 || p.IsParameterized()):
		return problem("bridge is for a provider that is built here, and this package takes its schema from elsewhere").Hint("remove bridge")
	case len(sources) == 1 && p.Upstream.GitHub == "":
		return problem("%s needs an upstream whose releases to follow", sources[0]).Hint("set upstream.github to OWNER/NAME")
	}
	for _, other := range others {
		switch {
		case strings.EqualFold(other.Name, p.Name):
			return problem("the name %s is already used at %s", p.Name, other.Place).Hint("give each package a name of its own")
		case p.SDK != "" && other.SDK != "" && overlap(p.SDK, other.SDK):
			return problem("the SDK folder %s overlaps that of %s, %s", p.SDK, other.Name, other.SDK).
				Hint("give each package its own folder with sdk:")
		}
	}
	return nil
}

func overlap(a, b string) bool {
	folders := []string{strings.ToLower(a) + "/", strings.ToLower(b) + "/"}
	slices.Sort(folders)
	return strings.HasPrefix(folders[1], folders[0])
}
