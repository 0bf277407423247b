package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// CPython returns the path of the newest Python.
func CPython(t testing.TB) string {
	t.Helper()
	return Tool(t, "conda/cpython/bin/python")
}

// PulumiPython returns the path of a Python that can import Pulumi's runtime.
func PulumiPython(t testing.TB) string {
	t.Helper()
	return Tool(t, pulumiPython)
}

const pulumiPython = "conda/pulumi-runtime/bin/python"

// PulumiPythonPath is PulumiPython outside tests. The program may be missing.
func PulumiPythonPath() string { return filepath.Join(ToolsDir(), filepath.FromSlash(pulumiPython)) }

// SelfContainedSchemas returns the paths of the real schemas in ../shared that refer to no other package.
func SelfContainedSchemas(t testing.TB) []string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(Shared(t, "schemas"), "*.json")) // fails only on a bad pattern
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(filepath.Base(path), "tls-self-signed-cert") })
	if len(paths) == 0 {
		Missing(t, "needs schemas in ../shared/schemas")
	}
	return paths
}

// BuildSdkregen builds the command, and returns its path.
func BuildSdkregen(t testing.TB) string {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "sdkregen")
	output, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "github.com/sdkregen/sdkregen/cmd/sdkregen").CombinedOutput()
	if err != nil {
		t.Fatalf("go build: %v\n%s", err, output)
	}
	return binary
}

// WriteFile writes a file, and makes its folder first.
func WriteFile(t testing.TB, path string, content []byte) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, content, 0o644); err != nil {
		t.Fatal(err)
	}
}
