package acttest

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

// Binary returns the path of sdkregen, built from the working tree.
func Binary(t testing.TB) string {
	t.Helper()
	path, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// build keeps the program in one place, so that go links it again only after a change.
var build = sync.OnceValues(func() (string, error) {
	root := testenv.Root()
	// Listing the sources tells go test's cache that the result depends on them.
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != root && strings.HasPrefix(entry.Name(), ".") {
			return fs.SkipDir
		}
		return err
	})
	path := filepath.Join(root, ".cache", "acttest", "sdkregen")
	if err := errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o755)); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(path + ".lock").Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	cmd := exec.Command("go", "build", "-buildvcs=false", "-ldflags", "-s -w", "-o", path, "./cmd/sdkregen")
	cmd.Dir, cmd.Env = root, append(cmd.Environ(), "CGO_ENABLED=0")
	if output, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("go build: %w\n%s", err, output)
	}
	return path, nil
})

var archive = sync.OnceValues(func() ([]byte, error) {
	path, err := build()
	if err != nil {
		return nil, err
	}
	program, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	zipped, _ := gzip.NewWriterLevel(&packed, gzip.NoCompression)
	files := tar.NewWriter(zipped)
	headerErr := files.WriteHeader(&tar.Header{Name: "sdkregen", Mode: 0o755, Size: int64(len(program))})
	_, err = files.Write(program)
	err = errors.Join(headerErr, err, files.Close(), zipped.Close())
	return packed.Bytes(), err
})

// Release serves Binary as a release, and returns the action.sum that names it.
func Release(t testing.TB) string {
	t.Helper()
	packed, err := archive()
	if err != nil {
		t.Fatal(err)
	}
	name := fmt.Sprintf("sdkregen_1.0.0_%s_%s.tar.gz", runtime.GOOS, runtime.GOARCH)
	routes := http.NewServeMux()
	routes.HandleFunc("GET /"+name, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(packed) })
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return fmt.Sprintf("version 1.0.0\nurl %s\n%s %x\n", server.URL, name, sha256.Sum256(packed))
}
