package review

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/detect"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi"
)

// reviewer is the state of one review.
type reviewer struct {
	req      Request
	commits  *history
	settings config.Config
	// fromFork is also set where the fork has been deleted.
	fromFork bool
	// declared are the base's packages, where the review needs them.
	declared []project.Package
}

// move is one SDK that a pull request changes, adds or removes.
type move struct {
	// name is the package's, normalised, or "" where only its folder is known.
	name string
	// before or after is nil where the SDK is absent.
	before, after *side
	// users are the folders of the programs that run with the SDK. With none, any code may.
	users []string
	// files state the SDK's version.
	files []string
	// notices are sentences of safe Markdown for the SDK's section.
	notices []string
	// summary stands for the comparison where there is nothing to compare, as for a new dependency.
	summary string
	// unseen is a sentence of plain text on what could not be checked. It never has a program's output.
	unseen string
	// missingFolder is where an unseen SDK is installed from. A pin may still let us generate it.
	missingFolder string
}

// title names the SDK by its folder, where it has one.
func (m move) title() string {
	if present := cmp.Or(m.after, m.before); present != nil && present.folder != "" {
		return path.Join(present.folder, present.only)
	}
	return m.name
}

// isAt reports whether either side is in a folder.
func (m move) isAt(folder string) bool { return m.before.isAt(folder) || m.after.isAt(folder) }

func reviewCommits(ctx context.Context, req Request, pull ghclient.PullRequest) (*Result, error) {
	scratch, err := git.NewScratch(ctx, req.Repo.Remote, req.Bot.Environ)
	if err != nil {
		return nil, err
	}
	defer scratch.Close()
	r := &reviewer{req: req, fromFork: pull.Head.Repo != pull.Base.Repo}
	r.commits, err = openHistory(ctx, scratch, pull)
	defer r.commits.close()
	if err != nil {
		return nil, err
	}
	if r.settings, err = req.Scope.Config(r.commits.base.tree); err != nil {
		return nil, fmt.Errorf("on the base branch: %w", err)
	}

	moves, err := r.findMoves(ctx)
	if err != nil {
		return nil, err
	}
	result := &Result{Head: pull.Head.SHA, programURL: req.Repo.WebURL + "/blob/" + pull.Head.SHA}
	for _, m := range moves {
		if err := r.report(ctx, m, result); err != nil {
			return nil, fmt.Errorf("%s: %w", m.title(), err)
		}
	}
	return result, ctx.Err()
}

// findMoves starts from the touched files: those that state dependencies, those of SDKs, and Pulumi's project files.
func (r *reviewer) findMoves(ctx context.Context) ([]move, error) {
	if folder := r.req.SDK; folder != "" {
		if !r.commits.base.hasFolder(folder) && !r.commits.before.hasFolder(folder) && !r.commits.after.hasFolder(folder) {
			return nil, fault.Input("there is no folder %s in pull request %d or its base", folder, r.req.Number).
				Hint("name the folder that holds the Python SDK, such as sdk/python")
		}
		return []move{r.folderMove(place{folder: folder}, place{folder: folder})}, nil
	}
	onlyDependencies := !slices.ContainsFunc(r.commits.touchedFiles(), func(name string) bool { return !pydeps.IsDeclaration(name) && !pydeps.IsLock(name) })
	if !onlyDependencies || len(r.req.Scope.Packages) > 0 || len(r.settings.Packages) > 0 {
		var err error
		r.declared, err = r.detect(r.commits.base, r.req.Scope.Dir)
		if err != nil && !errors.Is(err, detect.ErrNoPackage) {
			r.req.Bot.Log.Warnf("on the base branch: %v", err) // SDKs are still found by their content
		}
	}

	moves, err := r.dependencyMoves(ctx)
	if err != nil {
		return nil, err
	}
	moves = append(moves, r.folderMoves(moves)...)
	pins, err := r.pinMoves(ctx, moves)
	if err != nil {
		return nil, err
	}
	moves = slices.DeleteFunc(moves, func(m move) bool {
		return slices.ContainsFunc(pins, func(pin move) bool { return pin.after.isAt(m.missingFolder) && pin.before.isAt(m.missingFolder) })
	})
	return r.selectMoves(group(slices.Concat(moves, pins, r.unreadFiles())))
}

func (r *reviewer) detect(c *commit, dir string) ([]project.Package, error) {
	return detect.WithNative(project.Search{Tree: c.tree, Dir: dir, Config: r.settings})
}

// group makes one move of the same move in several projects.
func group(moves []move) []move {
	var grouped []move
	for _, m := range moves {
		at := slices.IndexFunc(grouped, func(other move) bool {
			return other.title() == m.title() && other.before.id() == m.before.id() && other.after.id() == m.after.id() &&
				other.summary == m.summary && other.unseen == m.unseen
		})
		if at < 0 {
			grouped = append(grouped, m)
			continue
		}
		first := &grouped[at]
		first.users, first.files, first.notices = union(first.users, m.users), union(first.files, m.files), union(first.notices, m.notices)
	}
	slices.SortStableFunc(grouped, func(a, b move) int { return cmp.Compare(a.title(), b.title()) })
	return grouped
}

func union(a, b []string) []string {
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(a, b))))
}

// selectMoves applies --package, which names a package of the base or any dependency.
func (r *reviewer) selectMoves(moves []move) ([]move, error) {
	if len(r.req.Scope.Packages) == 0 {
		return moves, nil
	}
	var names, folders []string
	for _, id := range r.req.Scope.PackageIDs() {
		chosen, err := detect.Select(r.declared, id)
		if err == nil {
			names, folders = append(names, chosen[0].ID()), append(folders, chosen[0].SDK)
			continue
		}
		spellings := []string{pypi.Normalize(id), "pulumi-" + pypi.Normalize(id)}
		if !slices.ContainsFunc(moves, func(m move) bool { return slices.Contains(spellings, m.name) }) && !r.dependsOn(spellings) {
			return nil, err
		}
		names = append(names, spellings...)
	}
	return slices.DeleteFunc(moves, func(m move) bool {
		// A file that could not be read may hide any package.
		isUnreadFile := slices.Contains(m.files, m.name)
		return !isUnreadFile && !slices.Contains(names, m.name) && !slices.ContainsFunc(folders, m.isAt)
	}), nil
}

func (r *reviewer) dependsOn(names []string) bool {
	return slices.ContainsFunc(r.commits.base.deps.Homes(r.req.Scope.Dir), func(home string) bool {
		env, _ := r.commits.base.deps.Serving(home)
		return slices.ContainsFunc(env.Dependencies, func(d pydeps.Dependency) bool { return slices.Contains(names, d.Name) })
	})
}

// program returns the head's code that runs with an SDK, ready to be read.
func (r *reviewer) program(ctx context.Context, m move) (fs.FS, error) {
	after := r.commits.after
	var program fs.FS = after.tree
	if len(m.users) > 0 {
		program = after.deps.Program(m.users, m.name)
	}
	withoutSDKs := pydeps.Subset(program, func(name string, isDir bool) bool {
		if !isDir {
			return true
		}
		entries, _ := fs.ReadDir(after.tree, name)
		return !m.after.isAt(name) && !pydeps.IsSDKPackage(entries)
	})
	return withoutSDKs, r.commits.fetch(ctx, isProgramFile, withoutSDKs)
}

// publishable returns an error of ours as a sentence for the comment, without its hint.
func publishable(err error) string {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return cause + "."
}

// isFatal tells a failure of the review itself from a side that cannot be had.
func isFatal(ctx context.Context, err error) bool {
	_, fromGit := errors.AsType[*git.Error](err)
	return err != nil && (fromGit || ctx.Err() != nil)
}
