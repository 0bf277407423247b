package detect

import (
	"path"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Select returns the one package that NAME or PATH:NAME stands for, or with "" all of them.
// NAME alone is the package at the top, else the only one of that name.
func Select(packages []project.Package, id string) ([]project.Package, error) {
	if id = strings.TrimSpace(id); id == "" {
		return packages, nil
	}
	colon := strings.LastIndex(id, ":")
	dir, name := path.Clean(strings.ReplaceAll(id[:max(colon, 0)], `\`, "/")), id[colon+1:]
	var namesakes []project.Package
	for _, p := range packages {
		switch {
		case !strings.EqualFold(p.Name, name):
		case p.Dir == dir:
			return []project.Package{p}, nil
		case colon < 0:
			namesakes = append(namesakes, p)
		}
	}
	switch {
	case len(namesakes) == 1:
		return namesakes, nil
	case len(namesakes) > 1:
		return nil, fault.Input("several packages are called %s", name).Hint("use one of %s", strings.Join(ids(namesakes), ", "))
	case len(packages) == 0:
		return nil, fault.Input("there is no package %q", id)
	}
	return nil, fault.Input("there is no package %q", id).Hint("%s", config.Suggest(id, ids(packages)))
}

func ids(packages []project.Package) []string {
	all := make([]string, len(packages))
	for i, p := range packages {
		all[i] = p.ID()
	}
	return all
}
