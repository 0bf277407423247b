package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Scratch is a bare, partial clone in a temporary folder. It starts empty, and fetches the
// content of files only when they are read.
type Scratch struct {
	Repo
	folder string
}

// NewScratch makes an empty clone of remote. It makes no request. Close removes it.
func NewScratch(ctx context.Context, remote Remote, environ []string) (*Scratch, error) {
	folder, err := os.MkdirTemp("", "sdkregen-")
	if err != nil {
		return nil, fmt.Errorf("make a scratch folder: %w", err)
	}
	scratch := &Scratch{folder: folder, Repo: Repo{dir: folder, environ: environ}}
	if _, err := scratch.text(ctx, "init", "--quiet", "--bare", "--template=", "store.git"); err != nil {
		return nil, errors.Join(err, scratch.Close())
	}
	scratch.dir = filepath.Join(folder, "store.git")
	scratch.remote = remote
	scratch.settings = []setting{
		{"safe.bareRepository", "all"},
		{"remote.origin.url", remote.PublicURL()},
		{"remote.origin.pushurl", withoutLogin(remote.pushURL())},
		{"remote.origin.promisor", "true"},
		{"remote.origin.partialCloneFilter", "blob:none"},
		// What is committed must not depend on the user's own settings.
		{"core.autocrlf", "false"},
		{"core.safecrlf", "false"},
		{"core.eol", "lf"},
		{"core.excludesFile", os.DevNull},
		{"core.attributesFile", os.DevNull},
		{"core.sparseCheckout", "false"},
		{"core.splitIndex", "false"},
		{"core.ignoreStat", "false"},
		{"merge.conflictStyle", "merge"},
		{"filter.lfs.process", ""}, {"filter.lfs.clean", ""}, {"filter.lfs.smudge", ""}, {"filter.lfs.required", "false"},
		{"core.longpaths", "true"},
		{"commit.gpgSign", "false"},
		{"push.gpgSign", "false"},
		// Nothing here outlives the run.
		{"core.fsync", "none"},
		{"core.looseCompression", "1"},
	}
	return scratch, nil
}

// Close removes the clone and its work tree.
func (s *Scratch) Close() error {
	if os.RemoveAll(s.folder) == nil {
		return nil
	}
	// Builds leave read-only folders behind, as Go's module cache does.
	_ = filepath.WalkDir(s.folder, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(s.folder)
}

// Branches is what a remote has under refs/heads.
type Branches struct {
	Default string
	// Tips maps a branch's name to its commit.
	Tips map[string]string
}

// Branches asks the remote for its branches.
func (s *Scratch) Branches(ctx context.Context) (Branches, error) {
	out, err := s.runRetrying(ctx, call{args: []string{"ls-remote", "--symref", "origin", "HEAD", "refs/heads/*"}})
	branches := Branches{Tips: map[string]string{}}
	for line := range strings.Lines(string(out)) {
		value, ref, _ := strings.Cut(strings.TrimSpace(line), "\t")
		target, symbolic := strings.CutPrefix(value, "ref: refs/heads/")
		if name, ok := strings.CutPrefix(ref, "refs/heads/"); ok && !symbolic {
			branches.Tips[name] = value
		} else if symbolic && ref == "HEAD" {
			branches.Default = target
		}
	}
	return branches, err
}

// Tags asks the remote for the names of its tags.
func (s *Scratch) Tags(ctx context.Context) ([]string, error) {
	out, err := s.runRetrying(ctx, call{args: []string{"ls-remote", "--tags", "--refs", "origin"}})
	var names []string
	for line := range strings.Lines(string(out)) {
		if _, name, ok := strings.Cut(strings.TrimSpace(line), "\trefs/tags/"); ok {
			names = append(names, name)
		}
	}
	return names, err
}

// RemoteTip returns the commit of a full ref on the remote, or "" when it does not exist.
func (s *Scratch) RemoteTip(ctx context.Context, ref string) (string, error) {
	out, err := s.runRetrying(ctx, call{args: []string{"ls-remote", "--", withoutLogin(s.remote.pushURL()), ref}})
	for line := range strings.Lines(string(out)) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); name == ref {
			return id, nil
		}
	}
	return "", err
}

// Fetch gets a commit, given by id, with its folders but without its history.
func (s *Scratch) Fetch(ctx context.Context, commit string) error {
	if !s.wholeHistory {
		return s.fetch(ctx, []string{"--filter=blob:none", "--depth=1"}, []string{commit})
	}
	// Git fetches nothing for a commit that came with the history, although its folders did not.
	if err := s.FetchHistory(ctx, commit); err != nil {
		return err
	}
	tree, err := s.TreeID(ctx, commit)
	if err != nil {
		return err
	}
	return s.FetchBlobs(ctx, tree)
}

// FetchHistory gets commits, given by id, and all their ancestors.
func (s *Scratch) FetchHistory(ctx context.Context, commits ...string) error {
	options := []string{"--filter=tree:0"}
	if _, err := os.Stat(filepath.Join(s.dir, "shallow")); err == nil {
		options = append(options, "--unshallow")
	}
	if err := s.fetch(ctx, options, commits); err != nil {
		return err
	}
	s.wholeHistory = true
	return nil
}

func (s *Scratch) fetch(ctx context.Context, options, commits []string) error {
	args := append(append(fetchArgs(), options...), "origin")
	for _, commit := range commits {
		if !IsID(commit) {
			return fmt.Errorf("%q is not a commit id", commit)
		}
		args = append(args, commit+":refs/fetched/"+commit)
	}
	_, err := s.runRetrying(ctx, call{args: args})
	return err
}

func fetchArgs() []string {
	return []string{"fetch", "--quiet", "--no-tags", "--no-recurse-submodules", "--no-write-fetch-head"}
}

// FetchContent gets every file of the given trees in one request, which reading them one by
// one would not. A tree is an id, COMMIT^{tree} or COMMIT:FOLDER; one that does not exist is skipped.
func (s *Scratch) FetchContent(ctx context.Context, trees ...string) error {
	var ids []string
	for _, tree := range trees {
		id, err := s.runRetrying(ctx, call{args: []string{"rev-parse", "--verify", "--quiet", "--end-of-options", tree}})
		if err != nil && !exitedWith(err, 1) {
			return err
		}
		ids = append(ids, strings.Fields(string(id))...)
	}
	if len(ids) == 0 {
		return nil
	}
	// The first round may find only a missing folder, whose files show in the second.
	for range 2 {
		listing, err := s.text(ctx, append([]string{"rev-list", "--objects", "--no-object-names", "--missing=print"}, ids...)...)
		if exitedWith(err, 128) {
			listing = "?" + strings.Join(ids, "\n?")
		} else if err != nil {
			return err
		}
		var missing []string
		for line := range strings.Lines(listing) {
			if id, ok := strings.CutPrefix(strings.TrimSpace(line), "?"); ok {
				missing = append(missing, id)
			}
		}
		if len(missing) == 0 {
			break
		}
		if err := s.FetchBlobs(ctx, missing...); err != nil {
			return err
		}
	}
	return nil
}

// FetchBlobs gets files, or folders without their files, by id in one request.
func (s *Scratch) FetchBlobs(ctx context.Context, ids ...string) error {
	if len(ids) == 0 {
		return nil
	}
	// Negotiation is off: told of our commits, the server would assume that we have their files.
	args := append([]string{"-c", "fetch.negotiationAlgorithm=noop"}, fetchArgs()...)
	_, err := s.runRetrying(ctx, call{
		args:  append(args, "--filter=blob:none", "--stdin", "origin"),
		stdin: strings.NewReader(strings.Join(ids, "\n") + "\n"),
	})
	return err
}

// IsID reports whether text is a full object id.
func IsID(text string) bool {
	return len(text) == 40 && strings.Trim(text, "0123456789abcdef") == ""
}
