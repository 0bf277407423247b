package review

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
	"github.com/sdkregen/sdkregen/summarize"
)

// dependencyMoves finds the SDKs among the dependencies that changed.
func (r *reviewer) dependencyMoves(ctx context.Context) ([]move, error) {
	changes, moves, err := r.changedDependencies(ctx)
	if err != nil {
		return nil, err
	}
	found := make([]*move, len(changes))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(pydeps.MaxRequests)
	imports := map[string]func() (map[string]pydeps.Import, error){}
	for i, c := range changes {
		key := strings.Join(c.users, "\x00")
		if imports[key] == nil {
			imports[key] = sync.OnceValues(func() (map[string]pydeps.Import, error) {
				program, err := r.program(ctx, move{users: c.users})
				return pydeps.Imports(program), err
			})
		}
		readImports := imports[key]
		group.Go(func() (err error) {
			var readErr error
			found[i], err = r.moveOf(ctx, c, func(name string) pydeps.Import {
				var imported map[string]pydeps.Import
				imported, readErr = readImports()
				return imported[name]
			})
			return cmp.Or(err, readErr)
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for _, m := range found {
		if m != nil {
			moves = append(moves, *m)
		}
	}
	return moves, nil
}

// moveOf returns nil for a package that is no SDK, and for ranges that lead to the same release.
func (r *reviewer) moveOf(ctx context.Context, c change, useOf func(name string) pydeps.Import) (*move, error) {
	present := cmp.Or(c.after, c.before)
	m := &move{name: cmp.Or(present.Name, present.Path), users: c.users, files: []string{present.File}}
	isSDK, err := r.isSDK(ctx, c, useOf)
	switch {
	case isFatal(ctx, err):
		return nil, err
	case c.before == nil:
		// What is new can break nothing. A committed SDK gets its section as a folder.
		if !isSDK || !c.after.FromIndex() {
			return nil, nil
		}
		versions := string(c.after.Range)
		if c.after.Version != "" {
			versions = "==" + c.after.Version
		}
		m.summary = "Adds " + summarize.MarkdownCode(m.name+versions) + "."
		return m, nil
	case err == nil && !isSDK:
		return nil, nil
	case c.after == nil:
		if c.before.Path != "" {
			return nil, nil
		}
		return m, r.describeRemoval(ctx, m, m.name)
	}

	if err == nil {
		m.before, err = r.sideOf(ctx, r.commits.before, *c.before, c, m)
	}
	if err == nil {
		m.after, err = r.sideOf(ctx, r.commits.after, *c.after, c, m)
	}
	switch {
	case isFatal(ctx, err):
		return nil, err
	case err != nil:
		r.req.Bot.Log.Infof("%s: %v", present.File, err)
		m.before, m.after, m.missingFolder = nil, nil, c.after.Path
		m.unseen = fmt.Sprintf("It moves from %s to %s, but was not compared: %s", describe(*c.before), describe(*c.after), publishable(err))
	case m.before.release != nil && m.after.release != nil && pypi.Compare(m.before.version, m.after.version) == 0:
		return nil, nil
	}
	return m, nil
}

// describe leaves out a link, which may hold a password.
func describe(dependency pydeps.Dependency) string {
	if dependency.URL != "" {
		return "a link"
	}
	return cmp.Or(dependency.Version, dependency.Path, string(dependency.Range), "any version")
}

// describeRemoval leaves it to a person where the project's own code still imports what is removed.
func (r *reviewer) describeRemoval(ctx context.Context, m *move, distribution string) error {
	program, err := r.program(ctx, *m)
	own := pydeps.Subset(program, func(name string, isDir bool) bool {
		return isDir || slices.ContainsFunc(m.users, func(user string) bool { return project.Within(name, user) })
	})
	if err == nil && pydeps.Imports(own)[distribution] != pydeps.NotImported {
		m.unseen = "It is no longer listed, but the program still imports it."
	} else {
		m.summary = "Removes " + summarize.MarkdownCode(m.name) + ", which the program does not import."
	}
	return err
}

// isSDK asks the base's side first, so that the head cannot make a package look harmless.
func (r *reviewer) isSDK(ctx context.Context, c change, useOf func(name string) pydeps.Import) (bool, error) {
	commit, dependency := r.commits.before, c.before
	if dependency == nil || !dependency.FromIndex() && c.after != nil && c.after.FromIndex() && !r.isLocalSDK(commit, *dependency, useOf) {
		commit, dependency = r.commits.after, c.after
	}
	switch {
	case dependency.Path != "":
		return r.isLocalSDK(commit, *dependency, useOf), nil
	case dependency.URL != "":
		return dependency.MayBeSDK(), nil
	}
	return dependency.IsSDK(ctx, r.req.Index, r.req.Index.SearchWithin(dependency.Sources, c.trusted), useOf)
}

// isLocalSDK goes by a folder's content, or by the lock file where git ignores the folder.
// What lies in an archive or a submodule is out of sight, so there it goes by the name.
func (r *reviewer) isLocalSDK(c *commit, dependency pydeps.Dependency, useOf func(name string) pydeps.Import) bool {
	if _, found := localPlace(c, dependency.Path); found || dependency.Path == "" {
		return found
	}
	if dependency.Version != "" && !pydeps.IsArchive(dependency.Path) && !c.hasFolder(dependency.Path) {
		return dependency.MayBeSDK()
	}
	if !pydeps.IsArchive(dependency.Path) && !r.isReplaced(dependency.Path) {
		return false
	}
	return strings.Contains(dependency.Name+dependency.Path, "pulumi") || strings.Contains(dependency.Path, "sdk") ||
		useOf("pulumi-"+pypi.Normalize(path.Base(dependency.Path))) != pydeps.NotImported
}

func localPlace(c *commit, folder string) (place, bool) {
	for _, candidate := range []string{folder, path.Join(folder, "src")} {
		if pydeps.IsSDKFolder(c.tree, candidate) {
			return place{folder: candidate}, true
		}
		if packages := pydeps.SDKPackages(c.tree, candidate); len(packages) == 1 {
			return place{folder: candidate, only: packages[0]}, true
		}
	}
	return place{}, false
}

// sideOf finds what a dependency installs, and adds to m what a reader must know of that.
func (r *reviewer) sideOf(ctx context.Context, c *commit, dependency pydeps.Dependency, of change, m *move) (*side, error) {
	if at, found := localPlace(c, dependency.Path); found && dependency.Path != "" {
		return r.folderSide(c, at), nil
	}
	switch {
	case pydeps.IsArchive(dependency.Path) && c.tree.ID(dependency.Path) != "":
		return archiveSide(c, dependency.Path), nil
	case dependency.Path != "":
		return nil, fault.Input("the SDK in %s is not committed in this repository", dependency.Path)
	case dependency.URL != "":
		return nil, fault.Input("a review follows no link from a project's files")
	}
	search := r.req.Index.SearchWithin(dependency.Sources, of.trusted)
	resolved, err := dependency.Resolve(ctx, r.req.Index, search)
	if err != nil {
		return nil, err
	}
	version := summarize.MarkdownCode(resolved.Release.Version)
	if dependency.Version == "" {
		m.notices = append(m.notices, fmt.Sprintf("%s fixes no version. %s is the highest release that it allows.",
			summarize.MarkdownCode(dependency.Name+string(dependency.Range)), version))
	}
	if resolved.Release.Yanked {
		m.notices = append(m.notices, version+" is yanked on its index.")
	}
	if resolved.HashesDiffer {
		m.unseen = fmt.Sprintf("The hashes in %s match no file of %s on the index. The report is on the index's file.", dependency.File, resolved.Release.Version)
	}
	return r.releaseSide(resolved.Release, search), nil
}
