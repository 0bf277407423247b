package acttest_test

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/testenv"
)

// runner runs action.sh alone, as a runner of any kind would. Its PATH has no Go.
type runner struct {
	t   *testing.T
	dir string
}

func newRunner(t *testing.T, sum string) runner {
	r := runner{t, filepath.Join(t.TempDir(), "a runner")}
	r.write("action.sum", sum)
	check(t, os.Mkdir(filepath.Join(r.dir, "bin"), 0o755))
	for _, name := range strings.Fields("awk tr mktemp curl sha256sum tar gzip rm") {
		check(t, os.Symlink(testenv.Program(t, name), filepath.Join(r.dir, "bin", name)))
	}
	return r
}

func (r runner) write(name, content string) {
	check(r.t, os.MkdirAll(filepath.Dir(filepath.Join(r.dir, name)), 0o755))
	check(r.t, os.WriteFile(filepath.Join(r.dir, name), []byte(content), 0o755))
}

// addGo adds a go whose builds write its own version.
func (r runner) addGo(path, version string) {
	r.write(path, fmt.Sprintf("#!/bin/sh\nif [ $1 = version ]; then echo go version go%s linux/amd64; else echo %[1]s $GOTOOLCHAIN >\"$5\"; fi\n", version))
}

// install returns the program's name and content, or the log of a failure.
func (r runner) install(environ ...string) string {
	cmd := exec.Command(testenv.Program(r.t, "bash"), filepath.Join(testenv.Root(), "action.sh"))
	cmd.Dir = r.dir
	cmd.Env = append([]string{
		"PATH=" + r.dir + "/bin", "GITHUB_ACTION_PATH=" + r.dir, "GITHUB_OUTPUT=" + r.dir + "/output",
		"RUNNER_TEMP=" + r.dir, "RUNNER_TOOL_CACHE=" + r.dir + "/cache", "RUNNER_OS=Linux", "RUNNER_ARCH=X64",
	}, environ...)
	r.write("output", "")
	if log, err := cmd.CombinedOutput(); err != nil {
		return string(log)
	}
	output, err := os.ReadFile(filepath.Join(r.dir, "output"))
	check(r.t, err)
	program := strings.TrimSuffix(strings.TrimPrefix(string(output), "program="), "\n")
	content, err := os.ReadFile(program)
	check(r.t, err)
	return filepath.Base(program) + ": " + string(content)
}

func TestEachRunnerGetsItsArchive(t *testing.T) {
	served := newRunner(t, "")
	server := httptest.NewServer(http.FileServer(http.Dir(served.dir)))
	defer server.Close()
	sum := "version 1.2.3\r\nurl " + server.URL + "\r\nsdkregen_1.2.3_linux_arm64.tar.gz 0123\r\n"
	for platform, program := range map[string]string{"linux_amd64": "sdkregen", "darwin_arm64": "sdkregen", "windows_amd64": "sdkregen.exe"} {
		served.write(program, platform)
		archive, err := exec.Command("tar", "-C", served.dir, "-czf", "-", program).Output()
		check(t, err)
		served.write("sdkregen_1.2.3_"+platform+".tar.gz", string(archive))
		sum += fmt.Sprintf("sdkregen_1.2.3_%s.tar.gz %x\r\n", platform, sha256.Sum256(archive))
	}
	r := newRunner(t, sum)
	contains(t, r.install(), "sdkregen: linux_amd64")
	contains(t, r.install("RUNNER_OS=macOS", "RUNNER_ARCH=ARM64"), "sdkregen: darwin_arm64")
	contains(t, r.install("RUNNER_OS=Windows", "RUNNER_TEMP="+strings.ReplaceAll(r.dir, "/", `\`)), "sdkregen.exe: windows_amd64")
	contains(t, r.install("RUNNER_ARCH=ARM64"), "::error", "Cannot download "+server.URL)
	contains(t, r.install("RUNNER_ARCH=X86"), "::error", "has no sdkregen_1.2.3_linux_x86.tar.gz")
}

func TestWithoutAReleaseAUsableGoBuilds(t *testing.T) {
	r := newRunner(t, "# No release yet.\n")
	contains(t, r.install(), "::error", "needs Go 1.21 or later")
	r.addGo("bin/go", "1.20.14")
	contains(t, r.install(), "::error", "needs Go 1.21 or later")
	r.addGo("cache/go/1.22.0/x64/bin/go", "1.22.0")
	contains(t, r.install("GOTOOLCHAIN=local"), "sdkregen: 1.22.0 auto")
	r.addGo("bin/go", "1.21.0")
	contains(t, r.install(), "sdkregen: 1.21.0 auto")
}

func TestBinaryMustBeAProgram(t *testing.T) {
	r := newRunner(t, "")
	r.write("bin/own", "on PATH")
	r.write("own", "in the workspace")
	contains(t, r.install("INPUT_BINARY= own\n"), "own: on PATH")
	for _, name := range []string{"./absent", "./bin"} {
		contains(t, r.install("INPUT_BINARY="+name), "::error", name+", which is no program")
	}
}
