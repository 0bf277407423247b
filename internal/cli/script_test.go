package cli_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/sdkregen/sdkregen/internal/cli"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"sdkregen": func() { os.Exit(cli.Main()) }})
}

// scriptCommands are the commands of the scripts in testdata/script. Other files add theirs in init.
var scriptCommands = map[string]func(ts *testscript.TestScript, neg bool, args []string){
	"exits": exits,
	"needs": needs,
}

// TestScripts plays whole user stories with the real program.
func TestScripts(t *testing.T) {
	testenv.Program(t, "git")
	// Under nohup, programs would inherit an ignored SIGHUP. A signal with a handler reaches them as usual.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	// A script that starts no GitHub or index of its own gets this one, and cannot reach the real ones.
	nowhere := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "this script has started no such server", http.StatusBadRequest)
	}))
	t.Cleanup(nowhere.Close)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "script"),
		Cmds:                scriptCommands,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Values[testKey{}] = env.T()
			env.Values[sceneKey{}] = &scene{}
			for _, entry := range gittest.Environ() {
				name, value, _ := strings.Cut(entry, "=")
				env.Setenv(name, value)
			}
			// The sdkregen under test comes first, whatever the tools folder holds.
			own, _, _ := strings.Cut(os.Getenv("PATH"), string(os.PathListSeparator))
			env.Setenv("PATH", own+string(os.PathListSeparator)+testenv.Path())
			env.Setenv("GITHUB_API_URL", nowhere.URL)
			env.Setenv("PIP_INDEX_URL", nowhere.URL+"/simple")
			env.Setenv("PIP_CONFIG_FILE", os.DevNull)
			env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
			env.Setenv("REPOSITORY_ROOT", testenv.Root())
			return os.Mkdir(env.Getenv("HOME"), 0o755)
		},
	})
}

type testKey struct{}

// testOf returns the test that runs a script.
func testOf(ts *testscript.TestScript) testing.TB { return ts.Value(testKey{}).(testing.TB) }

// exits CODE PROGRAM ARGS... is exec with the exit code checked.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	err = ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

// needs shared sets $SHARED. needs program NAME looks for a program. needs tool PATH VARIABLE sets
// the variable to a path in the tools folder. Each skips the script, or fails it under CI=true.
func needs(ts *testscript.TestScript, _ bool, args []string) {
	switch t := testOf(ts); args[0] {
	case "shared":
		ts.Setenv("SHARED", testenv.Shared(t, "."))
	case "program":
		testenv.Program(t, args[1])
	case "tool":
		ts.Setenv(args[2], testenv.Tool(t, args[1]))
	default:
		ts.Fatalf("needs shared, program or tool, not %q", args[0])
	}
}
