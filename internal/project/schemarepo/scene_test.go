package schemarepo

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

type files = map[string]string

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func widgetSchema(resource string) string {
	return fmt.Sprintf(`{"name": "widget", "resources": {"widget:index:%s": {}}}`, resource)
}

// widgetConfig defines the package widget at 1.0, with further keys of its entry.
func widgetConfig(keys ...string) string {
	return "packages:\n  - name: widget\n    version: v1.0 # the pin\n    upstream: acme/pulumi-widget\n    " + strings.Join(keys, "\n    ") + "\n"
}

const fromPath = "schema: {path: schema.json}"

// scene is a checkout, and an upstream whose 1.0.0 has the resource Old, 1.1.0 New, and 1.2.0 a broken schema.
type scene struct {
	t  *testing.T
	gh *ghfake.Server
	ws project.Workspace
}

func newScene(t *testing.T, checkout files) scene {
	t.Helper()
	gh := ghfaketest.Start(t)
	repo := gh.CreateRepo("acme/pulumi-widget")
	for tag, schema := range (files{"v1.0.0": widgetSchema("Old"), "v1.1.0": widgetSchema("New"), "v1.2.0": `{"name": "widget", "resources": {"x": {}}}`}) {
		repo.Publish(ghfake.Release{Tag: tag, Files: ghfake.Files{"schema.json": schema}})
	}
	s := scene{t, gh, project.Workspace{
		Root:    t.TempDir(),
		Catalog: upstream.NewCatalog(upstream.CatalogOptions{GitHub: must(ghclient.New(ghclient.Options{APIURL: gh.APIURL})), WebURL: gh.URL}),
		Runner:  proc.NewRunner(proc.Options{Environ: os.Environ(), Log: progress.Discard}),
		Log:     progress.Discard,
	}}
	s.write(checkout)
	return s
}

func (s scene) write(checkout files) {
	s.t.Helper()
	for name, content := range checkout {
		file := filepath.Join(s.ws.Root, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			s.t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(content), 0o644); err != nil {
			s.t.Fatal(err)
		}
	}
}

func (s scene) read() files {
	s.t.Helper()
	found := files{}
	err := fs.WalkDir(os.DirFS(s.ws.Root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			found[name] = string(must(os.ReadFile(filepath.Join(s.ws.Root, name))))
		}
		return err
	})
	if err != nil {
		s.t.Fatal(err)
	}
	return found
}

type tree struct{ fs.FS }

func (tree) Submodule(string) (string, error) { return "", nil }

func findIn(fsys fs.FS, dir string, settings map[string]string) project.Package {
	loaded := must(must(config.Load(fsys, dir, "")).With(dir, settings))
	return must(Find(project.Search{Tree: tree{fsys}, Dir: dir, Config: loaded}))[0]
}

func (s scene) find() project.Package { return findIn(os.DirFS(s.ws.Root), ".", nil) }

func (s scene) upgrade(pkg project.Package, version string) (project.Outcome, error) {
	ctx := s.t.Context()
	return pkg.Driver.Upgrade(ctx, s.ws, project.Move{
		Pin: pkg.Pin(), From: must(pkg.Pinned(ctx, s.ws.Catalog)), To: must(s.ws.Catalog.Resolve(ctx, pkg.Upstream, version)),
	})
}
