package release_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

const module = "github.com/sdkregen/sdkregen"

// TestGoInstall serves the working tree from a local git URL under the module's own name. It shares
// the usual module cache, because in any other Go would compile Pulumi again.
func TestGoInstall(t *testing.T) {
	t.Parallel()
	origin, bin := t.TempDir(), t.TempDir()
	for _, name := range sources(t) {
		content, err := os.ReadFile(filepath.Join(testenv.Root(), name))
		check(t, err)
		write(t, filepath.Join(origin, name), string(content))
	}
	// The same files give the same commit and version, so a second run compiles nothing.
	const date = "2020-01-01T00:00:00Z"
	run(t, origin, []string{"GIT_AUTHOR_DATE=" + date, "GIT_COMMITTER_DATE=" + date}, "sh", "-c", "git init && git add --force . && git commit -m Snapshot")
	version := "0.0.1-test.g" + run(t, origin, nil, "git", "rev-parse", "--short=12", "HEAD")
	run(t, origin, nil, "git", "tag", "v"+version)

	cache := moduleCache(t)
	t.Cleanup(func() { forget(t, cache, version) })
	run(t, bin, []string{
		"GOBIN=" + bin, "CGO_ENABLED=0", "GOPROXY=off", "GONOPROXY=" + module, "GOSUMDB=off", "GIT_ALLOW_PROTOCOL=file",
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://" + origin + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
	}, "go", "install", "-ldflags=-s -w", module+"/cmd/sdkregen@v"+version)
	tryInstalled(t, filepath.Join(bin, "sdkregen"), version)
}

// forget takes the test's version out of the module cache, whose folders are read-only.
func forget(t *testing.T, cache, version string) {
	unpacked := filepath.Join(cache, module+"@v"+version)
	_ = filepath.WalkDir(unpacked, func(path string, _ fs.DirEntry, _ error) error { return os.Chmod(path, 0o755) })
	downloads, err := filepath.Glob(filepath.Join(cache, "cache", "download", module, "@v", "v"+version+".*"))
	check(t, err)
	for _, path := range append(downloads, unpacked) {
		check(t, os.RemoveAll(path))
	}
}
