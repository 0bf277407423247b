package upgrade

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/regen/safewrite"
)

// Scratch is a copy of a person's working tree, uncommitted edits included, to upgrade one package in.
// Nothing reaches the working tree before [Scratch.Batch] is applied, so a failure needs no undoing.
type Scratch struct {
	// Dir is the copy's top folder.
	Dir string

	original string
	environ  []string
	pkg      project.Package
	// named are single files to copy, whether or not git ignores them.
	named []string
	// checkouts has the working tree's repository under ".", and each submodule that is checked out
	// under its path. It is empty outside git.
	checkouts map[string]*git.Repo
	// submodules maps every submodule's path to the commit that it started at.
	submodules map[string]string
	copied     map[string]copiedFile
}

// copiedFile is a file as it was when the copy was made.
type copiedFile struct {
	sum safewrite.Sum
	// info is the copy's, which tells an untouched file without reading it again.
	info fs.FileInfo
}

// NewScratch copies what an upgrade of pkg can need from the working tree at root, and the named
// files, which need not exist. Close removes the copy.
func NewScratch(ctx context.Context, root string, pkg project.Package, environ []string, named ...string) (_ *Scratch, err error) {
	s := &Scratch{original: root, environ: environ, pkg: pkg, copied: map[string]copiedFile{}}
	if s.pkg.SDK, err = project.SDKFolder(root, pkg); err != nil {
		return nil, err
	}
	s.named = withLinks(root, slices.Concat(named, []string{pkg.SDK}, pkg.Inputs))
	if err := s.openCheckouts(ctx); err != nil {
		return nil, err
	}
	folder, err := os.MkdirTemp("", "sdkregen-")
	if err == nil {
		// Programs such as mise compare paths, so links in the temporary folder's are resolved.
		folder, err = filepath.EvalSymlinks(folder)
	}
	if err != nil {
		return nil, fault.Failed("cannot make a scratch folder: %w", err).Hint("set TMPDIR to a folder that can be written")
	}
	s.Dir = filepath.Join(folder, "repo")
	if err := s.fill(ctx); err != nil {
		return nil, errors.Join(fmt.Errorf("cannot copy the working tree: %w", err), s.Close())
	}
	return s, nil
}

// Close removes the copy.
func (s *Scratch) Close() error { return git.RemoveScratchFolder(filepath.Dir(s.Dir)) }

func (s *Scratch) openCheckouts(ctx context.Context) error {
	s.checkouts = map[string]*git.Repo{}
	if !isCheckout(s.original) {
		return nil
	}
	top, err := git.Open(ctx, s.original, s.environ)
	if err != nil {
		return err
	}
	s.checkouts["."] = top
	if s.submodules, err = top.Submodules(ctx); err != nil {
		return err
	}
	for name := range s.submodules {
		if !isCheckout(filepath.Join(s.original, name)) {
			continue
		}
		if s.checkouts[name], err = git.Open(ctx, filepath.Join(s.original, name), s.environ); err != nil {
			return err
		}
		if s.submodules[name], err = s.checkouts[name].Resolve(ctx, "HEAD"); err != nil {
			return err
		}
	}
	return nil
}

func isCheckout(dir string) bool {
	_, err := os.Lstat(filepath.Join(dir, ".git"))
	return err == nil
}

func (s *Scratch) fill(ctx context.Context) error {
	if err := os.MkdirAll(filepath.Join(s.Dir, s.pkg.Dir), 0o777); err != nil {
		return err
	}
	names, err := s.list(ctx, s.original)
	if err != nil {
		return err
	}
	if err := s.copyFiles(ctx, append(names, s.neighbours()...)); err != nil {
		return err
	}
	if !s.pkg.RunsCommands || len(s.checkouts) == 0 {
		return nil
	}
	for name := range s.submodules {
		if err := os.MkdirAll(filepath.Join(s.Dir, name), 0o777); err != nil {
			return err
		}
	}
	for name, checkout := range s.checkouts {
		if err := checkout.LendTo(ctx, filepath.Join(s.Dir, name)); err != nil {
			return err
		}
	}
	if _, err := os.Stat(filepath.Join(s.Dir, ".gitmodules")); err == nil && len(s.checkouts) > 1 {
		top, err := git.Open(ctx, s.Dir, s.environ)
		if err != nil {
			return err
		}
		return top.AbsorbSubmodules(ctx)
	}
	return nil
}

func (s *Scratch) copyFiles(ctx context.Context, names []string) error {
	from, err := os.OpenRoot(s.original)
	if err != nil {
		return err
	}
	defer from.Close()
	to, err := os.OpenRoot(s.Dir)
	if err != nil {
		return err
	}
	defer to.Close()
	for _, name := range names {
		if _, done := s.copied[name]; done {
			continue
		}
		sum, err := copyFile(from, to, name)
		if err := errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		if sum == "" {
			continue
		}
		info, err := to.Lstat(name)
		if err != nil {
			return err
		}
		s.copied[name] = copiedFile{sum: sum, info: info}
	}
	return nil
}

// copyFile returns the zero Sum where there is no regular file or symlink to copy.
func copyFile(from, to *os.Root, name string) (safewrite.Sum, error) {
	info, err := from.Lstat(name)
	if isMissing(err) || err == nil && !isFileOrLink(info) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	if err := to.MkdirAll(path.Dir(name), 0o777); err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		link, err := safewrite.Read(from, name)
		if err != nil || link == nil {
			return "", err
		}
		return link.Sum(), to.Symlink(string(link.Data), name)
	}
	source, err := from.Open(name)
	if err != nil {
		return "", err
	}
	defer source.Close()
	target, err := to.Create(name)
	if err != nil {
		return "", err
	}
	sum, err := safewrite.SumOfStream(io.TeeReader(source, target))
	// make goes by the files' times.
	return sum, errors.Join(err, target.Close(), to.Chmod(name, info.Mode().Perm()), to.Chtimes(name, info.ModTime(), info.ModTime()))
}

func isFileOrLink(info fs.FileInfo) bool { return info.Mode().Type()&^fs.ModeSymlink == 0 }

func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
