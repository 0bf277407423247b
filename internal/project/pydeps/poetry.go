package pydeps

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// poetryTable is [tool.poetry]. A dependency there is a constraint, a table, or a list of tables.
type poetryTable struct {
	Name            string
	Dependencies    map[string]any
	DevDependencies map[string]any `toml:"dev-dependencies"`
	Group           map[string]struct{ Dependencies map[string]any }
	Source          []struct{ Name, URL, Priority string }
}

// sources orders the indexes as Poetry searches them. A primary one replaces PyPI.
func (t *poetryTable) sources() pypi.Sources {
	sources := pypi.Sources{Installer: pypi.Poetry}
	var primary, supplemental []pypi.Index
	for _, source := range t.Source {
		index := pypi.Index{Name: source.Name, URL: cmp.Or(source.URL, pypi.PublicURL)}
		sources.Named = append(sources.Named, index)
		switch source.Priority {
		case "explicit":
		case "supplemental", "secondary":
			supplemental = append(supplemental, index)
		default:
			primary = append(primary, index)
		}
	}
	if len(primary) == 0 && len(supplemental) > 0 {
		primary = []pypi.Index{{URL: pypi.PublicURL}}
	}
	if order := slices.Concat(primary, supplemental); len(order) > 0 {
		sources.Extra, sources.Default = order[:len(order)-1], &order[len(order)-1]
	}
	return sources
}

// dependencies returns those that the package always needs, and with all those of its groups too.
func (t *poetryTable) dependencies(dir string, all bool) ([]Dependency, error) {
	groups := []map[string]any{t.Dependencies}
	if all {
		groups = append(groups, t.DevDependencies)
		for _, name := range slices.Sorted(maps.Keys(t.Group)) {
			groups = append(groups, t.Group[name].Dependencies)
		}
	}
	var dependencies []Dependency
	indexes := t.sources().Named
	for _, group := range groups {
		for _, name := range slices.Sorted(maps.Keys(group)) {
			if name == "python" {
				continue
			}
			variants := only[map[string]any](group[name])
			if constraint, ok := group[name].(string); ok {
				variants = []map[string]any{{"version": constraint}}
			}
			for _, variant := range variants {
				allowed := poetryRange(stringAt(variant, "version"))
				if err := allowed.Check(); err != nil {
					return nil, fmt.Errorf("the version of %.60s: %w", name, err)
				}
				dependency := Dependency{
					Name: pypi.Normalize(name), Version: allowed.Exact(), Range: allowed,
					Marker:  stringAt(variant, "markers") + stringAt(variant, "python"),
					Sources: pypi.Sources{Only: indexNamed(indexes, stringAt(variant, "source"))},
				}
				dependencies = append(dependencies, fromTable(dependency, variant, dir))
			}
		}
	}
	return dependencies, nil
}

var (
	poetryClause = regexp.MustCompile(`([~^=<>!]*)\s*([^\s,~^=<>]+)`)
	poetryOr     = regexp.MustCompile(`\|\|?`)
	numbersStart = regexp.MustCompile(`^\d+(\.\d+)*`)
)

// poetryRange spells Poetry's constraints, such as ^1.2, ~1.2 and a bare 1.2, as PEP 440 does.
func poetryRange(constraint string) pypi.Range {
	var alternatives []string
	for _, alternative := range poetryOr.Split(constraint, -1) {
		var clauses []string
		for _, match := range poetryClause.FindAllStringSubmatch(alternative, -1) {
			switch operator, version := match[1], match[2]; {
			case version == "*":
			case operator == "" || operator == "=":
				clauses = append(clauses, "=="+version)
			case operator == "^" || operator == "~":
				clauses = append(clauses, ">="+version, "<"+upperBound(operator, version))
			default:
				clauses = append(clauses, operator+version)
			}
		}
		alternatives = append(alternatives, strings.Join(clauses, ","))
	}
	return pypi.Range(strings.Join(alternatives, "||"))
}

// upperBound raises the first number that is not 0 for a caret, and the second for a tilde.
func upperBound(operator, version string) string {
	numbers := strings.Split(numbersStart.FindString(version), ".")
	at := 1
	if operator == "^" {
		at = slices.IndexFunc(numbers, func(number string) bool { return number != "0" })
	}
	if at < 0 || at >= len(numbers) {
		at = len(numbers) - 1
	}
	number, _ := strconv.Atoi(numbers[at])
	return strings.Join(append(numbers[:at], strconv.Itoa(number+1)), ".")
}
