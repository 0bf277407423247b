package review

import (
	"context"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/regen"
)

// commit is a commit's files, with a reader of the dependencies that they state.
type commit struct {
	id   string
	tree *git.Tree
	deps *pydeps.Reader
}

func (c *commit) hasFolder(name string) bool {
	info, err := c.tree.Stat(name)
	return err == nil && info.IsDir()
}

// history is a pull request's commits in a partial clone.
type history struct {
	scratch *git.Scratch
	// base is the base branch's tip, and the only one that is trusted. before is the merge base, and after the head.
	base, before, after *commit
	// touched has the files and submodules that differ between before and after.
	touched map[string]bool

	mu      sync.Mutex
	fetched map[string]bool
}

// openHistory fetches the commits' folders, and the small files that say which SDKs there are.
func openHistory(ctx context.Context, scratch *git.Scratch, pull ghclient.PullRequest) (*history, error) {
	h := &history{scratch: scratch, touched: map[string]bool{}, fetched: map[string]bool{}}
	// A fork's commits are in the base repository too, under refs/pull.
	if err := scratch.FetchHistory(ctx, pull.Base.SHA, pull.Head.SHA); err != nil {
		return h, err
	}
	mergeBase, err := scratch.MergeBase(ctx, pull.Base.SHA, pull.Head.SHA)
	if err != nil {
		return h, err
	}
	if mergeBase == "" {
		return h, fault.Failed("pull request %d has no commit in common with its base", pull.Number).Hint("rebase it on the base branch")
	}
	if h.base, err = h.open(ctx, pull.Base.SHA); err != nil {
		return h, err
	}
	if h.before, err = h.open(ctx, mergeBase); err != nil {
		return h, err
	}
	if h.after, err = h.open(ctx, pull.Head.SHA); err != nil {
		return h, err
	}
	h.findTouched(".")
	return h, h.fetch(ctx, h.describesSDKs, h.base.tree, h.before.tree, h.after.tree)
}

func (h *history) open(ctx context.Context, id string) (*commit, error) {
	if h.base != nil && h.base.id == id {
		return h.base, nil
	}
	tree, err := h.scratch.Tree(ctx, id)
	if err != nil {
		return nil, err
	}
	return &commit{id: id, tree: tree, deps: pydeps.NewReader(tree)}, nil
}

func (h *history) close() {
	for _, c := range []*commit{h.base, h.before, h.after} {
		if c != nil {
			_ = c.tree.Close()
		}
	}
}

// findTouched descends only into folders whose ids differ.
func (h *history) findTouched(folder string) {
	subfolders := map[string]bool{}
	for _, c := range []*commit{h.before, h.after} {
		if info, err := c.tree.Lstat(folder); err != nil || !info.IsDir() {
			continue
		}
		entries, _ := fs.ReadDir(c.tree, folder)
		for _, entry := range entries {
			name := path.Join(folder, entry.Name())
			submodule, _ := c.tree.Submodule(name)
			switch {
			case h.before.tree.ID(name) == h.after.tree.ID(name):
			case entry.IsDir() && submodule == "":
				subfolders[name] = true
			default:
				h.touched[name] = true
			}
		}
	}
	for name := range subfolders {
		h.findTouched(name)
	}
}

func (h *history) touchedFiles() []string { return slices.Sorted(maps.Keys(h.touched)) }

func (h *history) describesSDKs(name string) bool {
	base := path.Base(name)
	return pydeps.IsDeclaration(name) || pydeps.IsProjectFile(name) || h.touched[name] && pydeps.IsLock(name) ||
		base == regen.PluginFileName || base == ".gitignore" || strings.Contains(base, "sdkregen") || strings.HasPrefix(base, "constraints")
}

// isProgramFile covers Python and the config of Pulumi's stacks.
func isProgramFile(name string) bool {
	return path.Ext(name) == ".py" || strings.HasPrefix(path.Base(name), "Pulumi.")
}

func anyFile(string) bool { return true }

// fetch gets the wanted files of parts of the commits in one request. Reading them would take one for each.
func (h *history) fetch(ctx context.Context, wanted func(name string) bool, parts ...fs.FS) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	missing := map[string]bool{}
	for _, part := range parts {
		err := fs.WalkDir(part, ".", func(name string, entry fs.DirEntry, err error) error {
			if blob, ok := entry.(interface{ ContentID() string }); ok && !entry.IsDir() && wanted(name) && !h.fetched[blob.ContentID()] {
				missing[blob.ContentID()] = true
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	if err := h.scratch.FetchBlobs(ctx, slices.Sorted(maps.Keys(missing))...); err != nil {
		return err
	}
	maps.Copy(h.fetched, missing)
	return nil
}
