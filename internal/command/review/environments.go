package review

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// change is one dependency that differs. before or after is nil where it is absent.
type change struct {
	before, after *pydeps.Dependency
	// users are nil where the pull request removes the whole environment.
	users []string
	// trusted are the base's sources, to which both sides are held.
	trusted []pypi.Sources
}

// changedDependencies compares the environments that have a touched file. One that cannot be read becomes a move that is unseen.
func (r *reviewer) changedDependencies(ctx context.Context) (changes []change, unreadable []move, _ error) {
	h := r.commits
	var ofRemoved, ofAdded []change
	for _, home := range union(r.homes(h.before), r.homes(h.after)) {
		if !r.isTouched(h.before, home) && !r.isTouched(h.after, home) {
			continue
		}
		before, beforeErr := serving(h.before, home)
		after, afterErr := serving(h.after, home)
		err := cmp.Or(afterErr, beforeErr)
		if isFatal(ctx, err) {
			return nil, nil, err
		}
		usesPulumi := before.Dir == home && h.before.deps.UsesPulumi(before) || after.Dir == home && h.after.deps.UsesPulumi(after)
		if !usesPulumi {
			continue
		}
		if err != nil {
			unreadable = append(unreadable, move{name: home, files: []string{home}, unseen: "The dependencies here cannot be read: " + publishable(err)})
			continue
		}

		common := change{trusted: r.trustedSources(home, before)}
		if after.Dir == home {
			common.users = after.Users()
		} else if h.after.hasFolder(home) {
			common.users = []string{home}
		}
		found := r.pair(before.Dependencies, after.Dependencies, common)
		switch {
		case !h.after.hasFolder(home):
			ofRemoved = append(ofRemoved, found...)
		case !h.before.hasFolder(home):
			ofAdded = append(ofAdded, found...)
		default:
			changes = append(changes, found...)
		}
	}
	return append(changes, followRenames(ofRemoved, ofAdded)...), unreadable, nil
}

// homes adds the environments of touched files to those that a search finds, which skips hidden folders.
func (r *reviewer) homes(c *commit) []string {
	homes := c.deps.Homes(r.req.Scope.Dir)
	for _, name := range r.commits.touchedFiles() {
		isFixture := slices.Contains(strings.Split(name, "/"), "testdata")
		if (pydeps.IsDeclaration(name) || pydeps.IsLock(name)) && project.Within(name, r.req.Scope.Dir) && !isFixture {
			homes = append(homes, c.deps.Home(path.Dir(name)))
		}
	}
	return slices.DeleteFunc(homes, func(home string) bool { return home == "" })
}

// serving returns an empty environment where the commit has none.
func serving(c *commit, folder string) (*pydeps.Environment, error) {
	if !c.hasFolder(folder) || c.deps.Home(folder) == "" {
		return &pydeps.Environment{}, nil
	}
	return c.deps.Serving(folder)
}

// isTouched reads no lock file, so that untouched projects cost little.
func (r *reviewer) isTouched(c *commit, home string) bool {
	if c.deps.Home(home) != home {
		return false
	}
	env, _ := c.deps.Declared(home)
	return slices.ContainsFunc(env.Files, func(name string) bool { return r.commits.touched[name] || r.readsDifferently(name) }) ||
		slices.ContainsFunc(env.LocalPaths(), r.isReplaced)
}

// readsDifferently sees a change behind a symbolic link.
func (r *reviewer) readsDifferently(name string) bool {
	type blob interface{ ContentID() string }
	before, beforeErr := r.commits.before.tree.Stat(name)
	after, afterErr := r.commits.after.tree.Stat(name)
	return beforeErr == nil && afterErr == nil && before.Sys().(blob).ContentID() != after.Sys().(blob).ContentID()
}

// isReplaced reports whether a path is a touched archive, or lies in a submodule that moves.
func (r *reviewer) isReplaced(local string) bool {
	return local != "" && slices.ContainsFunc(slices.Collect(pydeps.Upwards(local)), func(name string) bool { return r.commits.touched[name] })
}

// trustedSources returns the indexes that the base branch uses for a folder.
func (r *reviewer) trustedSources(folder string, before *pydeps.Environment) []pypi.Sources {
	h := r.commits
	env := before
	if before.Dir == "" || slices.ContainsFunc(before.Files, func(name string) bool { return h.base.tree.ID(name) != h.before.tree.ID(name) }) {
		env, _ = h.base.deps.Serving(folder)
	}
	if env == nil {
		return []pypi.Sources{{}}
	}
	trusted := []pypi.Sources{env.Sources}
	for _, dependency := range env.Dependencies {
		only := dependency.Sources.Only
		if only != nil && !slices.ContainsFunc(trusted, func(known pypi.Sources) bool { return known.Only != nil && *known.Only == *only }) {
			trusted = append(trusted, dependency.Sources)
		}
	}
	return trusted
}

// pair matches each dependency that is new or gone with the one that it replaces or that replaces it.
func (r *reviewer) pair(before, after []pydeps.Dependency, common change) []change {
	var changes []change
	add := func(from, to *pydeps.Dependency) {
		common.before, common.after = from, to
		if !slices.ContainsFunc(changes, func(known change) bool { return known.before == from && known.after == to }) {
			changes = append(changes, common)
		}
	}
	for i, dependency := range after {
		from, stays := counterpart(dependency, before, after)
		// Of a folder that git ignores, a lock's version is all that can be seen.
		if !stays || r.isReplaced(dependency.Path) || r.isUncommitted(dependency) && from.Version != dependency.Version && from.Version != "" {
			add(from, &after[i])
		}
	}
	for i, dependency := range before {
		isPaired := slices.ContainsFunc(changes, func(known change) bool { return known.before == &before[i] })
		if to, stays := counterpart(dependency, after, before); !stays && !isPaired {
			add(&before[i], to)
		}
	}
	return changes
}

// isUncommitted reports whether a lock file names a folder that the head lacks.
func (r *reviewer) isUncommitted(dependency pydeps.Dependency) bool {
	return dependency.Path != "" && dependency.Version != "" && r.commits.after.tree.ID(dependency.Path) == "" && dependency.Path != "."
}

// counterpart picks a dependency's match on the other side, or nil. Where a package has several
// versions, it prefers one that this side lacks, then one of the same file and marker.
func counterpart(dependency pydeps.Dependency, others, own []pydeps.Dependency) (match *pydeps.Dependency, isSame bool) {
	best := -1
	for i, other := range others {
		if other.Name != dependency.Name {
			continue
		}
		if other.InstallsSame(dependency) {
			return &others[i], true
		}
		score := 0
		if !slices.ContainsFunc(own, func(d pydeps.Dependency) bool { return d.Name == other.Name && d.InstallsSame(other) }) {
			score += 2
		}
		if other.File == dependency.File && other.Marker == dependency.Marker {
			score++
		}
		if score > best && dependency.Name != "" {
			match, best = &others[i], score
		}
	}
	return match, false
}

// followRenames pairs the dependencies of removed folders with those of added ones, since a project may be renamed as it is upgraded.
func followRenames(ofRemoved, ofAdded []change) []change {
	var changes []change
	for _, added := range ofAdded {
		namesakes := slices.DeleteFunc(slices.Clone(ofRemoved), func(c change) bool { return c.before.Name != added.after.Name })
		if slices.ContainsFunc(namesakes, func(c change) bool { return c.before.InstallsSame(*added.after) }) {
			continue
		}
		if len(namesakes) > 0 {
			added.before, added.trusted = namesakes[0].before, slices.Concat(added.trusted, namesakes[0].trusted)
		}
		changes = append(changes, added)
	}
	return changes
}
