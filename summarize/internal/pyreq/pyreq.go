// Package pyreq reads what a Python distribution requires, from whichever packaging file it has.
package pyreq

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// Requirements are version specifiers, such as "<4.0.0,>=3.1.0".
type Requirements struct {
	Python string
	// Dependencies are keyed by normalized name. Extras are left out.
	Dependencies map[string]string
}

// Sources are the patterns of the files that state requirements, the most trusted first.
var Sources = []string{"pyproject.toml", "setup.py", "*.dist-info/METADATA", "PKG-INFO"}

// Parse reads one of the Sources. It reports false if the file does not state the requirements.
func Parse(name, content string) (Requirements, bool) {
	content = strings.TrimPrefix(content, "\ufeff")
	var python string
	var dependencies []string
	var ok bool
	switch path.Base(name) {
	case "pyproject.toml":
		python, dependencies, ok = parsePyproject(content)
	case "setup.py":
		python, dependencies, ok = parseSetup(content)
	default:
		python, dependencies, ok = parseMetadata(content)
	}
	found := Requirements{Python: normalizeSpecifier(python), Dependencies: map[string]string{}}
	for _, dependency := range dependencies {
		dependency, marker, _ := strings.Cut(dependency, ";")
		if parts := requirement.FindStringSubmatch(dependency); parts != nil && !strings.Contains(marker, "extra") {
			found.Dependencies[separators.ReplaceAllString(strings.ToLower(parts[1]), "-")] = normalizeSpecifier(parts[2])
		}
	}
	return found, ok
}

var (
	requirement = regexp.MustCompile(`^\s*([A-Za-z0-9][\w.-]*)\s*(?:\[[^\]]*\])?(.*)`)
	separators  = regexp.MustCompile(`[-_.]+`)
	lowerBound  = regexp.MustCompile(`^(?:>=?|~=|===?)v?(\d+(?:\.\d+)*)`)
)

// normalizeSpecifier puts the lower bound first, since packing a wheel reorders the clauses.
func normalizeSpecifier(specifier string) string {
	clauses := strings.Split(strings.Trim(strings.Join(strings.Fields(specifier), ""), "()"), ",")
	slices.Sort(clauses)
	slices.Reverse(clauses)
	return strings.Join(clauses, ",")
}

// maxPyproject is far above any real file, and bounds the TOML parser's work.
const maxPyproject = 1 << 18

func parsePyproject(content string) (python string, dependencies []string, ok bool) {
	var file struct {
		Project struct {
			Python       string    `toml:"requires-python"`
			Dependencies *[]string `toml:"dependencies"`
		} `toml:"project"`
	}
	if len(content) > maxPyproject || toml.Unmarshal([]byte(content), &file) != nil || file.Project.Dependencies == nil {
		return "", nil, false
	}
	return file.Project.Python, *file.Project.Dependencies, true
}

func parseSetup(content string) (python string, dependencies []string, ok bool) {
	var scanner pytoken.Scanner
	scanner.Reset(content)
	for tokens := scanner.Next(); tokens != nil; tokens = scanner.Next() {
		for i, token := range tokens {
			switch {
			case !tokens.Is(i+1, "="):
			case token.Text == "python_requires" && tokens.IsKind(i+2, pytoken.String):
				python = tokens[i+2].Value()
			case token.Text == "install_requires" && tokens.Is(i+2, "["):
				dependencies, ok = nil, true
				for item := range tokens.Inside(i + 2).Split(",") {
					if item.IsKind(0, pytoken.String) {
						dependencies = append(dependencies, item[0].Value())
					}
				}
			}
		}
	}
	return python, dependencies, ok && scanner.Err() == nil
}

func parseMetadata(content string) (python string, dependencies []string, ok bool) {
	for line := range strings.Lines(content) {
		line = strings.TrimRight(line, "\r\n")
		if line == "" {
			break
		}
		switch key, value, _ := strings.Cut(line, ":"); strings.ToLower(key) {
		case "requires-python":
			python = value
		case "requires-dist":
			dependencies = append(dependencies, value)
		}
	}
	return python, dependencies, len(dependencies) > 0
}

// CompareMinimum compares the lowest releases that two specifiers allow.
func CompareMinimum(a, b string) int { return slices.Compare(minimum(a), minimum(b)) }

func minimum(specifier string) []int {
	var highest []int
	for clause := range strings.SplitSeq(specifier, ",") {
		parts := lowerBound.FindStringSubmatch(clause)
		if parts == nil {
			continue
		}
		var release []int
		for digits := range strings.SplitSeq(parts[1], ".") {
			number, _ := strconv.Atoi(digits) // saturates
			release = append(release, number)
		}
		for len(release) > 0 && release[len(release)-1] == 0 {
			release = release[:len(release)-1]
		}
		if slices.Compare(release, highest) > 0 {
			highest = release
		}
	}
	return highest
}
