package config

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// settingsPlace is the Place of a package that comes from settings and not from a file.
const settingsPlace = "the inputs or flags"

// Settings returns the flat names that With takes.
func Settings() []string {
	var names []string
	for _, k := range asSettings(slices.Concat(packageKeys(&Package{}, "."), configKeys(&Config{}, "."))) {
		names = append(names, k.name)
	}
	return names
}

// asSettings gives keys their flat names. The pin is left out, because an upgrade cannot rewrite a setting.
func asSettings(keys []key) []key {
	shorten := strings.NewReplacer("upstream.", "", "pull-request.", "", ".", "-")
	var flat []key
	for _, k := range keys {
		if k.name != "packages" && k.name != "version" && k.name != "upstream.github" {
			flat = append(flat, key{shorten.Replace(k.name), k.read})
		}
	}
	return flat
}

// With returns the config of the project in dir with flat settings, such as the Action's inputs,
// laid over it. An empty value means unset. A package's settings go to the entry that the setting
// "name" names, else to the only entry, else to a new one.
func (c Config) With(dir string, settings map[string]string) (Config, error) {
	dir = path.Clean(dir)
	given := map[string]*textfile.Node{}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		if !slices.Contains(Settings(), name) {
			return Config{}, fault.Input("unknown setting %q", name).Hint("%s", Suggest(name, Settings()))
		}
		if value := strings.TrimSpace(settings[name]); value != "" {
			given[name] = textfile.Literal("the setting "+name, value)
		}
	}
	if given["team-reviewers"] != nil {
		c.PullRequest.TeamReviewers = nil
	}
	if err := errors.Join(c.adjustPackage(dir, given), applySettings(configKeys(&c, dir), given)); err != nil {
		return Config{}, err
	}
	return c, nil
}

func applySettings(keys []key, given map[string]*textfile.Node) error {
	var problems []error
	for _, k := range asSettings(keys) {
		if value := given[k.name]; value != nil {
			problems = append(problems, k.read(value))
		}
	}
	return errors.Join(problems...)
}

func (c *Config) adjustPackage(dir string, given map[string]*textfile.Node) error {
	var fromSettings Package
	keys := packageKeys(&fromSettings, dir)
	if !slices.ContainsFunc(asSettings(keys), func(k key) bool { return given[k.name] != nil }) {
		return nil
	}
	if err := applySettings(keys, given); err != nil {
		return err
	}
	if fromSettings.Name == "" && len(c.Packages) > 1 {
		return fault.Input("%s has several packages, and %s do not say which they are for", c.Path, settingsPlace).Hint("set name too")
	}
	entry, others := Package{Place: settingsPlace}, slices.Clone(c.Packages)
	index := slices.IndexFunc(others, func(p Package) bool { return fromSettings.Name == "" || p.Name == fromSettings.Name })
	if index < 0 {
		index = len(others)
	} else {
		entry = others[index]
		others = slices.Delete(others, index, index+1)
	}
	if fromSettings.IsSchemaRepository() {
		entry.Schema = Schema{File: entry.Schema.File, Refs: entry.Schema.Refs}
	}
	if err := applySettings(packageKeys(&entry, dir), given); err != nil {
		return err
	}
	if err := entry.completeAndCheck(others); err != nil {
		return err
	}
	if entry.Name == "" && (entry.IsSchemaRepository() || entry.IsParameterized()) {
		address := cmp.Or(entry.Upstream.Registry, entry.Upstream.GitHub)
		entry.Name = strings.TrimPrefix(strings.TrimPrefix(path.Base(address), "pulumi-"), "terraform-provider-")
		if err := CheckName(entry.Name); err != nil {
			return fault.Input("%s define a package with no name", settingsPlace).Hint("set name")
		}
	}
	c.Packages = slices.Insert(others, index, entry)
	return nil
}
