package bridged_test

import (
	"bytes"
	"fmt"
	"maps"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	modzip "golang.org/x/mod/zip"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
	"github.com/sdkregen/sdkregen/internal/testenv"
)

const (
	notes  = "github.com/acme/terraform-provider-notes"
	bridge = "github.com/pulumi/pulumi-terraform-bridge/v3"
)

type files = map[string]string

// world is an upstream that releases to a local GitHub and a file-based GOPROXY, and a provider
// that bridges it. Nothing in it reaches the network.
type world struct {
	t        *testing.T
	github   *ghfake.Server
	upstream *ghfake.Repo
	provider gittest.Repo
	home     string
	proxy    string
	// env is the environment of sdkregen and of the maintainer.
	env []string
	// remoteTags are the provider's own, for a test that calls the driver itself.
	remoteTags []string
	// tick orders the pseudo-versions.
	tick time.Time
}

var goCaches = sync.OnceValue(func() []string {
	out, _ := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	return strings.Split(string(out), "\n")
})

func newWorld(t *testing.T) *world {
	testenv.Program(t, "make")
	testenv.Program(t, "go")
	w := &world{t: t, github: ghfaketest.Start(t), provider: gittest.Init(t), home: t.TempDir(), proxy: t.TempDir()}
	w.tick = time.Date(2026, 1, 5, 12, 0, 0, 0, time.UTC)
	w.upstream = w.github.CreateRepo("acme/terraform-provider-notes")
	write(t, w.home, files{
		".gitconfig":                fmt.Sprintf("[url %q]\ninsteadOf = https://github.com/\n", w.github.URL+"/"),
		".config/go/telemetry/mode": "off",
	})
	w.env = []string{
		"PATH=" + testPath(), "HOME=" + w.home, "MISE_OFFLINE=1",
		"GOPROXY=" + fileProxy(w.proxy), "GOSUMDB=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0",
		"GOCACHE=" + goCaches()[0], "GOFLAGS=-modcacherw -buildvcs=false",
	}
	return w
}

// testPath has the sdkregen under test first, then the tools folder.
func testPath() string { return filepath.SplitList(os.Getenv("PATH"))[0] + ":" + testenv.Path() }

// miseTool returns the folder in which mise finds a tool's versions installed.
func (w *world) miseTool(name string) string {
	testenv.Program(w.t, "mise")
	return filepath.Join(w.home, ".local", "share", "mise", "installs", name)
}

// fileProxy escapes what would end an entry of GOPROXY: temporary folders are named after tests.
func fileProxy(dir string) string {
	return strings.ReplaceAll((&url.URL{Scheme: "file", Path: dir}).String(), ",", "%2C")
}

// release publishes a version of the upstream, and returns the module version that Go knows it by.
func (w *world) release(tag string, content files) string {
	commit := w.upstream.CommitFiles(content)
	w.upstream.Publish(ghfake.Release{Tag: tag, Notes: "The notes of " + tag + "."})
	mod := module.Version{Path: modfile.ModulePath([]byte(content["go.mod"])), Version: tag}
	if module.Check(mod.Path, tag) != nil {
		w.tick = w.tick.Add(time.Hour)
		mod.Version = module.PseudoVersion("", "", w.tick, commit[:12])
	}
	w.serve(mod, content, commit)
	return mod.Version
}

// serve puts a module version into the GOPROXY, which also finds it by each alias.
func (w *world) serve(mod module.Version, content files, aliases ...string) {
	source := w.t.TempDir()
	write(w.t, source, content)
	var archive bytes.Buffer
	if err := modzip.CreateFromDir(&archive, mod, source); err != nil {
		w.t.Fatal(err)
	}
	served := files{mod.Version + ".mod": content["go.mod"], mod.Version + ".zip": archive.String()}
	for _, name := range append(aliases, mod.Version) {
		served[name+".info"] = fmt.Sprintf(`{"Version": %q}`, mod.Version)
	}
	write(w.t, filepath.Join(w.proxy, mod.Path, "@v"), served)
}

// sh runs a script in dir as the maintainer, and returns its output.
func (w *world) sh(dir, script string) string {
	w.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = dir, w.env
	out, err := cmd.CombinedOutput()
	if err != nil {
		w.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

// commitProvider adds files to the provider, generates its SDKs and commits them though they are ignored.
func (w *world) commitProvider(content ...files) {
	w.t.Helper()
	for _, part := range content {
		write(w.t, w.provider.Dir, part)
	}
	w.sh(w.provider.Dir, `
		[ ! -f .gitmodules ] || make upstream
		for module in provider/shim provider examples; do [ ! -d $module ] || go -C $module mod tidy; done
		(
			export MISE_TRUSTED_CONFIG_PATHS="$PWD"
			[ ! -f .config/mise.toml ] || eval "$(mise env --shell bash)"
			make tfgen generate_sdks
		)
		git add --force sdk`)
	w.provider.Commit("Bridge the provider", nil)
}

// fixture reads an archive of testdata, with upstream in place of the word UPSTREAM.
func fixture(t *testing.T, name, upstream string) files {
	archive, err := txtar.ParseFile(filepath.Join("testdata", name+".txtar"))
	if err != nil {
		t.Fatal(err)
	}
	content := files{}
	for _, file := range archive.Files {
		content[file.Name] = strings.ReplaceAll(string(file.Data), "UPSTREAM", upstream)
	}
	return content
}

func merge(parts ...files) files {
	all := files{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

func write(t *testing.T, dir string, content files) {
	t.Helper()
	for name, text := range content {
		path, mode := filepath.Join(dir, name), os.FileMode(0o644)
		if strings.HasPrefix(text, "#!") {
			mode = 0o755
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), mode); err != nil {
			t.Fatal(err)
		}
	}
}

func read(t *testing.T, dir, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}
