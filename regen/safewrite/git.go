package safewrite

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// status is what git knows about a file's present content.
type status int

const (
	unknown   status = iota // ignored, or outside any checkout
	untracked               // not in HEAD, though git add would take it or has
	modified                // HEAD has another version
	committed
)

// history asks git about the files of a batch, once for each checkout that they lie in.
type history struct {
	ctx context.Context
	top string
	// folder holds all the files, and limits what git lists.
	folder    string
	checkouts map[string]*checkout
}

// checkout is what git lists. The paths are slash paths from its top.
type checkout struct {
	blobs   map[string]string
	visible map[string]bool
}

func newHistory(ctx context.Context, top string, changes []Change) *history {
	folder := ""
	for _, change := range changes {
		if folder == "" {
			folder = path.Dir(change.Path)
		}
		for folder != "." && !strings.HasPrefix(change.Path, folder+"/") {
			folder = path.Dir(folder)
		}
	}
	return &history{ctx: ctx, top: top, folder: filepath.Join(top, folder), checkouts: map[string]*checkout{}}
}

func (h *history) statusOf(name string, file *File) (status, error) {
	absolute := filepath.Join(h.top, name)
	top, _ := checkoutOf(filepath.Dir(absolute))
	if top == "" {
		return unknown, nil
	}
	if h.checkouts[top] == nil {
		listed, err := h.list(top)
		if err != nil {
			return unknown, fmt.Errorf("cannot tell whether %s is committed: %w", name, err)
		}
		h.checkouts[top] = listed
	}
	relative, _ := filepath.Rel(top, absolute)
	listed, name := h.checkouts[top], filepath.ToSlash(relative)
	switch {
	case listed.blobs[name] != "" && isBlob(listed.blobs[name], file.Data):
		return committed, nil
	case listed.blobs[name] != "":
		return modified, nil
	case listed.visible[name]:
		return untracked, nil
	}
	return unknown, nil
}

func (h *history) list(top string) (*checkout, error) {
	listed := &checkout{blobs: map[string]string{}, visible: map[string]bool{}}
	folder, _ := filepath.Rel(top, h.folder)
	if !filepath.IsLocal(folder) {
		folder = "."
	}
	folder = filepath.ToSlash(folder)
	out, err := git(h.ctx, top, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", folder)
	if errors.Is(err, exec.ErrNotFound) {
		return listed, nil // without git, nothing can be brought back
	} else if err != nil {
		return nil, err
	}
	for name := range strings.SplitSeq(out, "\x00") {
		listed.visible[name] = true
	}
	// A new repository has no HEAD, and then nothing is committed.
	if head, _ := git(h.ctx, top, "rev-parse", "--verify", "--quiet", "HEAD"); head == "" {
		return listed, nil
	}
	out, err = git(h.ctx, top, "ls-tree", "-r", "-z", "HEAD", "--", folder)
	for record := range strings.SplitSeq(out, "\x00") {
		// A record reads "100644 blob ID", then a tab and the path.
		info, name, _ := strings.Cut(record, "\t")
		listed.blobs[name] = info[strings.LastIndex(info, " ")+1:]
	}
	return listed, err
}

// isBlob reports whether git stores content under id: as it is, with LF line ends, or in Git LFS.
// We hash it here because git status overlooks an edit to a file marked assume-unchanged, and
// starts the filter programs in the repository's config.
func isBlob(id string, content []byte) bool {
	hashesTo := func(stored []byte) bool {
		hash := sha1.New()
		if len(id) == 2*sha256.Size {
			hash = sha256.New()
		}
		fmt.Fprintf(hash, "blob %d\x00", len(stored))
		hash.Write(stored)
		return fmt.Sprintf("%x", hash.Sum(nil)) == id
	}
	return hashesTo(content) || hashesTo(bytes.ReplaceAll(content, []byte("\r\n"), []byte("\n"))) ||
		hashesTo(fmt.Appendf(nil, "version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", SumOf(content), len(content)))
}

// moveSubmodule can be repeated, as the journal needs.
func (t *tree) moveSubmodule(ctx context.Context, submodule Submodule) error {
	folder := filepath.Join(t.top, submodule.Path)
	if exists(filepath.Join(folder, ".git")) {
		if _, err := git(ctx, folder, "read-tree", "--reset", "--end-of-options", submodule.Commit); err != nil {
			return err
		}
		if _, err := git(ctx, folder, "update-ref", "--no-deref", "--end-of-options", "HEAD", submodule.Commit); err != nil {
			return err
		}
	}
	_, err := git(ctx, t.top, "update-index", "--add", "--cacheinfo", "160000,"+submodule.Commit+","+submodule.Path)
	return err
}

// git runs a command that starts no program from the repository's config. It is therefore safe in
// a checkout that another user owns, as in a container.
func git(ctx context.Context, dir string, args ...string) (string, error) {
	options := []string{"--literal-pathspecs", "-c", "safe.directory=*", "-c", "core.fsmonitor=false", "-c", "core.hooksPath=/dev/null"}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Dir = dir
	// Inside a git hook, these would point at another repository or index.
	cmd.Env = slices.DeleteFunc(cmd.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"}, name)
	})
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimSpace(exit.Stderr))
	}
	return string(out), err
}
