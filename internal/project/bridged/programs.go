package bridged

import (
	"io/fs"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
)

// programsOf maps what a workflow can install to the commands that need it.
var programsOf = map[string]string{
	"pulumictl": "pulumictl", "mise": "mise", "dotnet": "dotnet",
	"gradle": "gradle", "java": "java|javac|gradle|gradlew|mvn", "node": "node|npm|npx|yarn",
}

// runs reports whether shell commands start one of the programs, which are a regular expression.
func runs(commands, programs string) bool {
	return regexp.MustCompile(`(?m)(^|[;&|(\x60]|\b(then|else|do|xargs|exec|shell)\s)\s*(\w+=\S*\s+)*(\./)?(` + programs + `)(\s|$)`).MatchString(commands)
}

// Programs returns those of dotnet, gradle, java, mise, node and pulumictl that generating the
// package's SDKs starts. It reads the Makefile and runs nothing, so it takes both sides of a condition.
func Programs(tree fs.FS, pkg project.Package) []string {
	text, _ := readMakefiles(tree, pkg.Dir)
	b := build{pkg: pkg, makefile: text}
	commands := strings.Join(pkg.Commands.Generate, "\n")
	if targets, err := b.generateTargets(); commands == "" && err == nil {
		commands = "make " + strings.Join(targets, " ")
	}
	commands = parseRules(text).follow(commands)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(programsOf)), func(name string) bool { return !runs(commands, programsOf[name]) })
}

// rules is a rough reading of a Makefile.
type rules struct {
	variables map[string]string
	// recipes has each target's commands, with its prerequisites as a call of make.
	recipes map[string]string
}

var (
	assignment = regexp.MustCompile(`^(?:(?:export|override)\s+)?([\w.]+)\s*([:?+]*)=\s*(.*)`)
	reference  = regexp.MustCompile(`\$[({][\w.]+[)}]`)
	makeCall   = regexp.MustCompile(`\bmake ([^\n;&|]*)`)
)

func parseRules(text string) rules {
	r := rules{variables: map[string]string{"MAKE": "make"}, recipes: map[string]string{}}
	var targets []string
	for line := range strings.Lines(joinLines.Replace(text)) {
		line, _, _ = strings.Cut(line, "#")
		left, right, isRule := strings.Cut(line, ":")
		parts := assignment.FindStringSubmatch(strings.TrimSpace(line))
		switch {
		case strings.HasPrefix(line, "\t") && targets != nil:
			line = strings.TrimLeft(line, "\t @+-")
		case parts != nil:
			if parts[2] == "+" {
				parts[3] = r.variables[parts[1]] + " " + parts[3]
			}
			r.variables[parts[1]], targets = parts[3], nil
			continue
		case isRule:
			targets, line = strings.Fields(r.expand(left)), "make "+strings.NewReplacer("|", " ", ":", " ").Replace(right)
		default:
			continue
		}
		for _, target := range targets {
			r.recipes[target] += strings.TrimSpace(line) + "\n"
		}
	}
	return r
}

// expand stops at a depth and a size that no real Makefile reaches, because a variable may name itself.
func (r rules) expand(text string) string {
	for depth := 0; depth < 6 && len(text) < 1<<16; depth++ {
		text = reference.ReplaceAllStringFunc(text, func(name string) string { return r.variables[name[2:len(name)-1]] })
	}
	return text
}

// follow returns commands with the recipes of every target that they lead make to.
func (r rules) follow(commands string) string {
	all, seen := []string{commands}, map[string]bool{}
	for i := 0; i < len(all); i++ {
		for _, call := range makeCall.FindAllStringSubmatch(all[i], -1) {
			for target, recipe := range r.recipes {
				isCalled := slices.ContainsFunc(strings.Fields(call[1]), func(word string) bool {
					matches, _ := path.Match(strings.ReplaceAll(target, "%", "*"), word)
					return matches
				})
				if isCalled && !seen[target] {
					all, seen[target] = append(all, r.expand(recipe)), true
				}
			}
		}
	}
	return strings.Join(all, "\n")
}
