package scaffold

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
)

// projectsToReview returns the Python projects for which someone else's pull requests move SDKs.
func projectsToReview(tree fs.FS, dir string, packages []project.Package) []pydeps.Project {
	// A provider's projects are its examples and tests.
	if slices.ContainsFunc(packages, func(pkg project.Package) bool { return len(pkg.Programs) > 0 }) {
		return nil
	}
	reader := pydeps.NewReader(tree)
	return slices.DeleteFunc(pydeps.Projects(tree, dir), func(p pydeps.Project) bool {
		if len(packages) == 0 {
			return false
		}
		// Beside generated SDKs, a project needs a review only if it may also have some from an index.
		declared, _ := reader.Declared(cmp.Or(p.Home, p.Dir))
		return declared == nil || !slices.ContainsFunc(declared.Dependencies, func(d pydeps.Dependency) bool { return d.FromIndex() && d.MayBeSDK() })
	})
}

// addReview adds the workflow that reviews pull requests, and the steps that go with it.
func (s *repoSetup) addReview(r setupRequest, projects []pydeps.Project) error {
	err := s.addWorkflow(r.Tree, workflow{Review: true, Dir: r.Dir})
	s.Steps = append(s.Steps, `Settings > Rules: make the check "review" required. It passes where a pull request moves no SDK.`)
	if len(projects) > 0 && !hasBotForPython(r.Tree) {
		s.Steps = append(s.Steps, "Have a bot open the pull requests that move SDKs from PyPI, as none does here. Either install Renovate\n"+
			"(https://github.com/apps/renovate), or switch Dependabot on with this in .github/dependabot.yml:\n\n"+dependabotConfig(projects))
	}
	s.ReviewedProjects = len(projects)
	return err
}

// dependabotConfig covers each folder that has a project's dependency files.
func dependabotConfig(projects []pydeps.Project) string {
	folders := map[string][]string{}
	for _, p := range projects {
		ecosystem := "pip" // also Poetry's
		if slices.ContainsFunc(p.Locks, func(lock string) bool { return path.Base(lock) == "uv.lock" }) {
			ecosystem = "uv"
		}
		folders[ecosystem] = append(folders[ecosystem], strconv.Quote(path.Join("/", cmp.Or(p.Home, p.Dir))))
	}
	text := "version: 2\nupdates:"
	for _, ecosystem := range slices.Sorted(maps.Keys(folders)) {
		slices.Sort(folders[ecosystem])
		text += fmt.Sprintf("\n  - package-ecosystem: %s\n    directories: [%s]\n    schedule: {interval: weekly}",
			ecosystem, strings.Join(slices.Compact(folders[ecosystem]), ", "))
	}
	return text
}
