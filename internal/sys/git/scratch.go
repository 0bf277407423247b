package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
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
		return nil, fault.Failed("cannot make a scratch folder: %w", err).Hint("set TMPDIR to a folder that can be written")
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
func (s *Scratch) Close() error { return RemoveScratchFolder(s.folder) }

// RemoveScratchFolder removes a temporary folder that a provider's programs have run in.
func RemoveScratchFolder(folder string) error {
	if os.RemoveAll(folder) == nil {
		return nil
	}
	// Builds leave read-only folders behind, as Go's module cache does.
	_ = filepath.WalkDir(folder, func(path string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	return os.RemoveAll(folder)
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
