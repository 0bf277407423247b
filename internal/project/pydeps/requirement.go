package pydeps

import (
	"cmp"
	"errors"
	"io/fs"
	"net/url"
	"path"
	"regexp"
	"strings"

	packaging "deps.dev/util/pypi"

	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

var (
	// namedLocation is NAME[EXTRAS] @ LOCATION.
	namedLocation = regexp.MustCompile(`^([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?\s*@\s*(.+)$`)
	// namedRange is the start of NAME[EXTRAS] SPECIFIERS.
	namedRange  = regexp.MustCompile(`^[A-Za-z0-9][\w.-]*\s*(\[[^\]]*\])?\s*($|[(;<=!~>])`)
	archiveName = regexp.MustCompile(`\.(whl|zip|tgz|tar\.gz)$`)
	extras      = regexp.MustCompile(`\[[^\]]*\]$`)
	eggName     = regexp.MustCompile(`[#&]egg=([\w.-]+)`)
	// projectRoot is how pip, PDM, uv and Hatch spell a URL from the project's folder.
	projectRoot = regexp.MustCompile(`^(file:/*\$\{(PROJECT_ROOT|PWD)\}|\{root:uri\}|file://\.)/?`)
)

// parseRequirement reads a requirement as PEP 508 defines it, or a bare path or URL as pip accepts one.
// Paths start at dir. An error does not quote the text, which may hold a password.
func parseRequirement(text, dir string) (Dependency, error) {
	text = strings.TrimSpace(text)
	if match := namedLocation.FindStringSubmatch(text); match != nil {
		dependency := parseLocation(match[2], dir)
		dependency.Name = pypi.Normalize(match[1])
		return dependency, nil
	}
	first, _, _ := strings.Cut(text, ";")
	if strings.HasPrefix(text, ".") || strings.ContainsAny(first, `/\:`) || archiveName.MatchString(strings.TrimSpace(first)) {
		return parseLocation(text, dir), nil
	}
	if !namedRange.MatchString(text) {
		return Dependency{}, errors.New("this is not a requirement")
	}
	parsed, err := packaging.ParseDependency(text)
	if err != nil {
		return Dependency{}, errors.New("this is not a requirement")
	}
	allowed := pypi.Range(parsed.Constraint)
	if err := allowed.Check(); err != nil {
		return Dependency{}, err
	}
	return Dependency{Name: parsed.Name, Version: allowed.Exact(), Range: allowed, Marker: parsed.Environment}, nil
}

// parseLocation reads a path or a URL, perhaps with extras, a fragment and a marker.
func parseLocation(text, dir string) Dependency {
	location, marker, _ := strings.Cut(text, ";")
	location = extras.ReplaceAllString(strings.TrimSpace(location), "")
	dependency := Dependency{Marker: strings.TrimSpace(marker)}
	if match := eggName.FindStringSubmatch(location); match != nil {
		dependency.Name = pypi.Normalize(match[1])
	}

	local, _, _ := strings.Cut(location, "#")
	local = projectRoot.ReplaceAllString(local, "./")
	if rest, isURL := strings.CutPrefix(local, "file:"); isURL {
		local, _ = url.PathUnescape(rest)
	}
	dependency.Path = inRepository(dir, local)
	if dependency.Path == "" {
		dependency.URL = location
	}
	if dependency.Path == "" || archiveName.MatchString(local) {
		dependency.Name = cmp.Or(dependency.Name, nameInAddress(local))
	}
	return dependency
}

// inRepository returns a path from dir as one from the top, or "" for a URL and for what lies outside.
func inRepository(dir, name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	joined := path.Join(dir, name)
	if name == "" || strings.Contains(name, ":") || path.IsAbs(name) || !fs.ValidPath(joined) {
		return ""
	}
	return joined
}

var versionOrRevision = regexp.MustCompile(`(\.git)?([@?].*|-\d.*)?$`)

// nameInAddress guesses a package's name from its repository's or its archive's.
func nameInAddress(address string) string {
	_, place, _ := strings.Cut(strings.Replace(address, "://", "", 1), "/")
	place, _, _ = strings.Cut(cmp.Or(place, address), "@") // a branch's name may have slashes
	return pypi.Normalize(versionOrRevision.ReplaceAllString(path.Base(place), ""))
}

// IsArchive reports whether a path is a wheel's or a source distribution's.
func IsArchive(name string) bool { return archiveName.MatchString(name) }
