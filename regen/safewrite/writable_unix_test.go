//go:build unix

package safewrite_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// asNobody makes the test program give up root's rights, which ignore permissions.
const asNobody = "RUN_AS_NOBODY"

func init() {
	if os.Getenv(asNobody) != "" && os.Geteuid() == 0 {
		if err := syscall.Setuid(65534); err != nil {
			panic(err)
		}
	}
}

func TestAFolderThatCannotBeWrittenStopsAll(t *testing.T) {
	dir := write(t, t.TempDir(), oldFiles)
	err := filepath.WalkDir(filepath.Dir(dir), func(name string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chmod(name, 0o777))
	})
	locked := filepath.Join(dir, "sdk", "gone")
	if err := errors.Join(err, os.Chmod(locked, 0o555)); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Chmod(locked, 0o777) })

	program, _ := os.Executable()
	cmd := exec.Command(program)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), asNobody+"=1", killAt+"=-1")
	if out, _ := cmd.CombinedOutput(); !strings.Contains(string(out), "nothing was written, because the folder of sdk/gone/stale.py is not writable") {
		t.Errorf("got %s", out)
	}
	wantFiles(t, dir, oldFiles)
}
