package analysis

import (
	"errors"
	"path"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pyreq"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// compareRequirements compares what each distribution needs at run time, if a file that says so differs.
func compareRequirements(oldTree, newTree *tree, pairs []Pair) ([]Finding, error) {
	var findings []Finding
	done := map[string]bool{}
	for _, pair := range pairs {
		for _, file := range []string{pair.Old, pair.New} {
			dir, states := distributionOf(file)
			if !states || done[dir] {
				continue
			}
			done[dir] = true
			before, oldFile, oldErr := readRequirements(oldTree, dir)
			after, newFile, newErr := readRequirements(newTree, dir)
			if err := errors.Join(oldErr, newErr); err != nil {
				return nil, err
			}
			if oldFile != "" && newFile != "" {
				findings = append(findings, requirementFindings(before, after, newFile)...)
			}
		}
	}
	return findings, nil
}

// distributionOf returns the folder whose requirements a file may state.
func distributionOf(file string) (dir string, states bool) {
	for _, pattern := range pyreq.Sources {
		dir := path.Dir(file)
		if strings.Contains(pattern, "/") {
			dir = path.Dir(dir)
		}
		if matched, _ := path.Match(pattern, strings.TrimPrefix(file, dir+"/")); matched {
			return dir, true
		}
	}
	return "", false
}

// readRequirements returns "" for the file if none in dir states them.
func readRequirements(t *tree, dir string) (found pyreq.Requirements, file string, err error) {
	if len(t.entries(dir)) == 0 { // this side has no such folder
		return found, "", nil
	}
	return pyreq.Read(t.fsys, dir)
}

func requirementFindings(before, after pyreq.Requirements, file string) []Finding {
	var findings []Finding
	report := func(rule rules.ID, name, old, current string) {
		findings = append(findings, Finding{Rule: rule, File: file, Owner: name, Before: old, After: current})
	}
	compare := func(raised rules.ID, name, old, current string) {
		if order := pyreq.CompareMinimum(old, current); order < 0 {
			report(raised, name, old, current)
		} else if order > 0 {
			report(rules.Get(raised).Mirror, name, old, current)
		}
	}
	compare(rules.PythonVersionRaised, "python", before.Python, after.Python)
	for name, old := range before.Dependencies {
		if current, kept := after.Dependencies[name]; kept {
			compare(rules.DependencyRaised, name, old, current)
		} else {
			report(rules.DependencyRemoved, name, old, "")
		}
	}
	for name, current := range after.Dependencies {
		if _, known := before.Dependencies[name]; !known {
			report(rules.DependencyAdded, name, "", current)
		}
	}
	return findings
}
