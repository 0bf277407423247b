package project

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// Search is what a kind needs to find its packages.
type Search struct {
	Tree Tree
	// Dir is the folder to search in and below, "." for the top.
	Dir    string
	Config config.Config
	Log    progress.Log
}

// WalkFolders visits the search's folder and those below it that may hold a project. It passes over
// one that cannot be listed. visit may return fs.SkipDir.
func (s Search) WalkFolders(visit func(dir string) error) error {
	return fs.WalkDir(s.Tree, s.Dir, func(dir string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil && dir == s.Dir:
			return err
		case err != nil, entry.IsDir() && dir != s.Dir && HoldsNoProjects(s.Tree, dir):
			return fs.SkipDir
		case !entry.IsDir():
			return nil
		}
		return visit(dir)
	})
}

// Entry returns the config's entry that adjusts the detected package called name.
func (s Search) Entry(name string) (config.Package, bool) {
	for _, entry := range s.Config.Packages {
		if !entry.IsSchemaRepository() && (entry.Name == "" || strings.EqualFold(entry.Name, name)) {
			return entry, true
		}
	}
	return config.Package{}, false
}

// Configure returns a detected package with the config's entry of its name laid over it.
// What the entry leaves unset stays as detected. A kind calls it before it builds the Driver.
func (s Search) Configure(detected Package) Package {
	entry, found := s.Entry(detected.Name)
	if !found {
		return detected
	}
	detected.Upstream = overlayUpstream(detected.Upstream, entry.Upstream)
	detected.Commands = entry.Commands
	detected.RunsCommands = detected.RunsCommands || entry.Commands.HasScripts()
	detected.RunsCode = detected.RunsCode || detected.RunsCommands
	detected.Embedded = detected.Embedded && len(entry.Commands.Generate) == 0
	if entry.SDK != "" {
		detected.SDK = path.Join(s.Dir, entry.SDK)
	}
	if s.Config.Path != "" && !slices.Contains(detected.Inputs, s.Config.Path) {
		detected.Inputs = append(slices.Clip(detected.Inputs), s.Config.Path)
	}
	return detected
}

func overlayUpstream(detected, set config.Upstream) config.Upstream {
	if set.GitHub != "" {
		detected.GitHub, detected.GitHubHost = set.GitHub, set.GitHubHost
	}
	detected.Registry = cmp.Or(set.Registry, detected.Registry)
	detected.RegistryURL = cmp.Or(set.RegistryURL, detected.RegistryURL)
	detected.Constraint = bothRanges(detected.Constraint, set.Constraint)
	detected.TagPrefix = cmp.Or(set.TagPrefix, detected.TagPrefix)
	detected.Prerelease = set.Prerelease || detected.Prerelease
	detected.Ignore = slices.Concat(detected.Ignore, set.Ignore)
	detected.MinimumAge = cmp.Or(set.MinimumAge, detected.MinimumAge)
	detected.AllowMajor = cmp.Or(set.AllowMajor, detected.AllowMajor)
	return detected
}

// bothRanges returns the range of versions that lie in a and in b, since a range in the project's
// own files binds whatever the config says. The syntax has no brackets, so || is multiplied out.
func bothRanges(a, b string) string {
	if a == "" || b == "" {
		return a + b
	}
	var alternatives []string
	for left := range strings.SplitSeq(a, "||") {
		for right := range strings.SplitSeq(b, "||") {
			alternatives = append(alternatives, strings.TrimSpace(left)+", "+strings.TrimSpace(right))
		}
	}
	return strings.Join(alternatives, " || ")
}
