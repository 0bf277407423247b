package pulumiproj

import (
	"archive/tar"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	pulumirpc "github.com/pulumi/pulumi/sdk/v3/proto/go"
	"google.golang.org/grpc"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/internal/upstream/plugin"
)

// schemaVariable makes the test program an ordinary plugin that serves the schema in this file.
const schemaVariable = "SERVE_SCHEMA"

func TestMain(m *testing.M) {
	if os.Getenv(schemaVariable) == "" {
		m.Run()
		return
	}
	listener, _ := net.Listen("tcp", "127.0.0.1:0")
	server := grpc.NewServer()
	pulumirpc.RegisterResourceProviderServer(server, ordinaryPlugin{})
	fmt.Println(listener.Addr().(*net.TCPAddr).Port)
	_ = server.Serve(listener)
}

type ordinaryPlugin struct {
	pulumirpc.UnimplementedResourceProviderServer
}

func (ordinaryPlugin) GetSchema(context.Context, *pulumirpc.GetSchemaRequest) (*pulumirpc.GetSchemaResponse, error) {
	schema, err := os.ReadFile(os.Getenv(schemaVariable))
	return &pulumirpc.GetSchemaResponse{Schema: string(schema)}, err
}

// checkout is a repository on disk, with the real bridge and two versions of random in its caches.
type checkout struct {
	*testing.T
	root string
	env  map[string]string
}

func newCheckout(t *testing.T, content files) *checkout {
	t.Helper()
	t.Parallel()
	c := &checkout{T: t, root: t.TempDir(), env: map[string]string{
		"HOME":                       t.TempDir(),
		"PATH":                       testenv.Path(),
		"PULUMI_HOME":                testenv.Tool(t, "pulumi"),
		plugin.ProviderCacheVariable: testenv.Tool(t, "tf-providers"),
	}}
	for name, text := range content {
		c.write(name, text)
	}
	return c
}

func (c *checkout) write(name, text string) {
	c.Helper()
	file := filepath.Join(c.root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o755), os.WriteFile(file, []byte(text), 0o644)); err != nil {
		c.Fatal(err)
	}
}

func (c *checkout) read(name string) string {
	content, _ := os.ReadFile(filepath.Join(c.root, name))
	return string(content)
}

func (c *checkout) wantIn(name string, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if !strings.Contains(c.read(name), part) {
			c.Errorf("%s lacks %q:\n%.2000s", name, part, c.read(name))
		}
	}
}

func (c *checkout) workspace() project.Workspace {
	var environ []string
	for name, value := range c.env {
		environ = append(environ, name+"="+value)
	}
	return project.Workspace{
		Root: c.root, Log: progress.Discard, Getenv: func(name string) string { return c.env[name] },
		Catalog: upstream.NewCatalog(upstream.CatalogOptions{}), Runner: proc.NewRunner(proc.Options{Environ: environ}),
	}
}

// try upgrades the first package.
func (c *checkout) try(to *semver.Version) (project.Outcome, error) {
	c.Helper()
	search, _ := newSearch(c, os.DirFS(c.root))
	packages, err := Find(search)
	if err != nil || len(packages) == 0 {
		c.Fatalf("found %d packages: %v", len(packages), err)
	}
	pinned, _ := packages[0].Pinned(c.Context(), nil)
	return packages[0].Driver.Upgrade(c.Context(), c.workspace(), project.Move{Pin: packages[0].Pin(), From: pinned, To: upstream.Release{Version: to}})
}

func (c *checkout) upgrade(to *semver.Version) project.Outcome {
	c.Helper()
	outcome, err := c.try(to)
	if err != nil {
		c.Fatal(err)
	}
	return outcome
}

func randomProject(parameters string) string {
	return head + "  random:\n    source: terraform-provider\n    version: 1.1.3\n    parameters: [hashicorp/random" + parameters + "]\n"
}

func TestUpgradeKeepsTheBridgesFlags(t *testing.T) {
	const flags = ", --provider-name, dice, '--include=random_id,random_uuid7'"
	c := newCheckout(t, files{"Pulumi.yaml": randomProject(flags)})
	if first := c.upgrade(v372); len(first.Generated) > 0 {
		t.Errorf("an SDK that the repository did not hold would be committed in spite of .gitignore: %q", first.Generated)
	}
	outcome := c.upgrade(v390)
	c.wantIn("Pulumi.yaml", randomProject(", 3.9.0"+flags))
	c.wantIn("sdks/dice/pyproject.toml", `version = "3.9.0"`)
	c.wantIn("sdks/dice/pulumi_dice/pulumi-plugin.json", `"version": "1.1.3"`, `"version": "3.9.0"`)
	if !slices.Contains(outcome.Generated, "sdks/dice/pulumi_dice/uuid7.py") || slices.Contains(outcome.Generated, "sdks/dice/pulumi_dice/uuid4.py") ||
		outcome.Unfinished || !strings.Contains(string(outcome.Schema), "dice:index/uuid7:Uuid7") {
		t.Errorf("generated %q, notices %q", outcome.Generated, outcome.Notices)
	}
}

func TestRefusalsChangeNothing(t *testing.T) {
	for want, text := range map[string]string{
		"3.9.0 is outside the range in Pulumi.yaml (>=3.7.0, <3.8.0)": randomProject(", ~> 3.7.0"),
		"Pulumi.yaml:7: cannot change":                                randomProject(", &pin 3.7.2") + "config: {pin: *pin}\n",
	} {
		t.Run("", func(t *testing.T) {
			c := newCheckout(t, files{"Pulumi.yaml": text})
			_, err := c.try(v390)
			if kind, _ := fault.KindOf(err); kind != fault.BadInput || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
			if entries, _ := os.ReadDir(c.root); len(entries) != 1 || c.read("Pulumi.yaml") != text {
				t.Errorf("the checkout changed: %v", entries)
			}
		})
	}
}

func TestSymlinksCannotLeadOutside(t *testing.T) {
	for _, link := range []string{"sdks", "uv.lock"} {
		t.Run(link, func(t *testing.T) {
			c := newCheckout(t, files{"Pulumi.yaml": randomProject(", 3.7.2")})
			outside := t.TempDir()
			if err := os.Symlink(outside, filepath.Join(c.root, link)); err != nil {
				t.Fatal(err)
			}
			_, err := c.try(v390)
			if entries, _ := os.ReadDir(outside); err == nil || len(entries) > 0 {
				t.Errorf("got %v, and %v outside", err, entries)
			}
			c.wantIn("Pulumi.yaml", "3.7.2")
		})
	}
}

func TestHugeFilesAreRefusedUnread(t *testing.T) {
	c := newCheckout(t, files{"Pulumi.yaml": randomProject(", 3.7.2"), "uv.lock": "", "schema.json": ""})
	for _, name := range []string{"uv.lock", "schema.json"} {
		if err := os.Truncate(filepath.Join(c.root, name), 1<<40); err != nil {
			t.Fatal(err)
		}
	}
	_, lockErr := c.try(v390)
	_, schemaErr := readCommitted(os.DirFS(c.root), "schema.json")
	const hint = "\n  hint: check that it is the right file"
	const want = "uv.lock is larger than the limit of 16 MiB" + hint + "\nschema.json is larger than the limit of 512 MiB" + hint
	if got := fmt.Sprint(errors.Join(lockErr, schemaErr)); got != want || c.read("Pulumi.yaml") != randomProject(", 3.7.2") {
		t.Errorf("got %q and\n%s", got, c.read("Pulumi.yaml"))
	}
}

func TestOrdinaryPluginIsDownloaded(t *testing.T) {
	program, _ := os.Executable()
	script := fmt.Sprintf("#!/bin/sh\n%s='%s' exec '%s'\n", schemaVariable, testenv.Shared(t, "schemas/tls-v4.5.0.json"), program)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if !strings.HasPrefix(request.URL.Path, "/pulumi-resource-tls-v4.5.0-") {
			http.NotFound(w, request)
			return
		}
		packer := gzip.NewWriter(w)
		archive := tar.NewWriter(packer)
		_ = archive.WriteHeader(&tar.Header{Name: "pulumi-resource-tls", Size: int64(len(script))})
		_, _ = archive.Write([]byte(script))
		_ = errors.Join(archive.Close(), packer.Close())
	}))
	t.Cleanup(server.Close)
	c := newCheckout(t, files{
		"Pulumi.yaml":   head + "  tls:\n    source: tls\n    version: 4.4.0\n    pluginDownloadURL: " + server.URL + "\n",
		".sdkregen.yml": "packages: [{name: tls, upstream: {github: pulumi/pulumi-tls}}]",
	})
	c.env["PULUMI_HOME"] = t.TempDir()

	if _, err := c.try(semver.MustParse("4.4.1")); err == nil || !strings.Contains(err.Error(), "HTTP 404") {
		t.Errorf("a missing plugin gave %v", err)
	}
	c.upgrade(semver.MustParse("4.5.0"))
	c.wantIn("Pulumi.yaml", "version: 4.5.0\n")
	c.wantIn("sdks/tls/pulumi_tls/pulumi-plugin.json", `"version": "4.5.0"`, `"server": "`+server.URL+`"`)
	c.wantIn("sdks/tls/pulumi_tls/_utilities.py", "def get_version():\n    return \"4.5.0\"")
}
