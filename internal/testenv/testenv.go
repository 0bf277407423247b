// Package testenv finds what tests need from outside the repository. A test that lacks
// something skips with the reason, and fails instead under CI=true.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Missing skips the test, or fails it under CI=true.
func Missing(t testing.TB, format string, args ...any) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Root returns the repository's top folder.
func Root() string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(file), "..", "..")
}

// Shared returns the path of a file or folder in ../shared.
func Shared(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs ../shared/%s beside the checkout", name)
	}
	return path
}

// ReadShared returns the content of a file in ../shared.
func ReadShared(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(Shared(t, name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Tool returns the path of something that a script in .ci/install.d put into the tools folder:
// $SDKREGEN_TOOLS, else sdkregen-tools in the user's cache folder.
func Tool(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(ToolsDir(), filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		Missing(t, "needs %s in the tools folder: run .ci/install", name)
	}
	return path
}

// Program returns the path of a program in the tools folder's bin, or on PATH.
func Program(t testing.TB, name string) string {
	t.Helper()
	if path, err := exec.LookPath(filepath.Join(ToolsDir(), "bin", name)); err == nil {
		return path
	}
	path, err := exec.LookPath(name)
	if err != nil {
		Missing(t, "needs the program %s: run .ci/install", name)
	}
	return path
}

// userCache is found when the program starts, because some tests change HOME later.
var userCache, _ = os.UserCacheDir()

// ToolsDir returns the folder that .ci/install fills.
func ToolsDir() string {
	if dir := os.Getenv("SDKREGEN_TOOLS"); dir != "" {
		return dir
	}
	return filepath.Join(userCache, "sdkregen-tools")
}

// Path returns PATH with the tools folder's bin in front.
func Path() string {
	return filepath.Join(ToolsDir(), "bin") + string(os.PathListSeparator) + os.Getenv("PATH")
}
