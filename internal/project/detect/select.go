package detect

import (
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Select returns the packages that the ids stand for, each once. No ids, or an empty one, mean all.
func Select(packages []project.Package, ids ...string) ([]project.Package, error) {
	if len(ids) == 0 || slices.Contains(ids, "") {
		return packages, nil
	}
	var chosen []project.Package
	for _, id := range ids {
		named, err := selectOne(packages, strings.TrimSpace(id))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(idsOf(chosen), named.ID()) {
			chosen = append(chosen, named)
		}
	}
	return chosen, nil
}

// selectOne reads NAME or PATH:NAME. NAME alone is the package at the top, else the only one of that name.
func selectOne(packages []project.Package, id string) (project.Package, error) {
	colon := strings.LastIndex(id, ":")
	dir, name := path.Clean(strings.ReplaceAll(id[:max(colon, 0)], `\`, "/")), id[colon+1:]
	var namesakes []project.Package
	for _, p := range packages {
		switch {
		case !strings.EqualFold(p.Name, name):
		case p.Dir == dir:
			return p, nil
		case colon < 0:
			namesakes = append(namesakes, p)
		}
	}
	switch {
	case len(namesakes) == 1:
		return namesakes[0], nil
	case len(namesakes) > 1:
		return project.Package{}, fault.Input("several packages are called %s", name).Hint("use one of %s", strings.Join(idsOf(namesakes), ", "))
	case len(packages) == 0:
		return project.Package{}, fault.Input("there is no package %q", id)
	}
	return project.Package{}, fault.Input("there is no package %q", id).Hint("%s", config.Suggest(id, idsOf(packages)))
}

func idsOf(packages []project.Package) []string {
	all := make([]string, len(packages))
	for i, p := range packages {
		all[i] = p.ID()
	}
	return all
}
