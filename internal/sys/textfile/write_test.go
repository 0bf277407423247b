//go:build unix

package textfile

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWriteKeepsModeAndSymlink(t *testing.T) {
	root := t.TempDir()
	file, link := filepath.Join(root, "real.yml"), filepath.Join(root, "link.yml")
	err := errors.Join(os.WriteFile(file, nil, 0o700), os.Symlink("real.yml", link), Write(root, "link.yml", []byte("new")))
	if err != nil {
		t.Fatal(err)
	}
	if got := must(os.ReadFile(file)); string(got) != "new" || must(os.Stat(file)).Mode() != 0o700 || must(os.Readlink(link)) != "real.yml" {
		t.Errorf("got %q with mode %v", got, must(os.Stat(file)).Mode())
	}
	if entries := must(os.ReadDir(root)); len(entries) != 2 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestWriteStaysInside(t *testing.T) {
	root, outside := t.TempDir(), t.TempDir()
	err := errors.Join(
		os.Mkdir(filepath.Join(root, ".git"), 0o755),
		os.Symlink(outside, filepath.Join(root, "out")),
		os.Symlink(".git", filepath.Join(root, "hidden")),
		os.Symlink(filepath.Join(outside, "new"), filepath.Join(root, "dangling")),
	)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"../x":         "is outside the repository",
		"out/new/x":    "through a symlink, is outside the repository",
		"hidden/x":     "through a symlink, is inside .git",
		".GitHub./x":   "is inside .github",
		"dangling":     "cannot follow dangling",
		"dangling/sub": "cannot follow dangling/sub",
	} {
		wantBadInput(t, Write(root, name, nil), want)
	}
	if entries := must(os.ReadDir(outside)); len(entries) > 0 {
		t.Errorf("wrote %v outside", entries)
	}
}
