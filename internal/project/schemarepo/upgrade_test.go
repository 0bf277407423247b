package schemarepo

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

func TestUpgradeInASubfolder(t *testing.T) {
	const configFile, sdk = "mon infra/.sdkregen.yaml", "mon infra/sdk/python/"
	before := "\ufeff" + strings.ReplaceAll(widgetConfig("schema: {path: schema.json, file: copy.json}"), "\n", "\r\n")
	s := newScene(t, files{configFile: before, sdk + "notes.txt": "mine"})
	pkg := findIn(os.DirFS(s.ws.Root), "mon infra", nil)
	if want := []string{configFile, "mon infra/copy.json"}; !slices.Equal(pkg.Inputs, want) || !*pkg.Upstream.AllowMajor || pkg.RunsCode || !pkg.Embedded {
		t.Errorf("got %+v", pkg)
	}
	must(s.upgrade(pkg, "1.0.0"))
	if got := s.read()[configFile]; got != before {
		t.Errorf("regenerating the pinned version changed the config to %q", got)
	}
	outcome := must(s.upgrade(pkg, "1.1.0"))
	after := s.read()
	if want := strings.Replace(before, "v1.0", "v1.1.0", 1); after[configFile] != want {
		t.Errorf("the config is %q", after[configFile])
	}
	if !strings.Contains(after[sdk+"pulumi_widget/new.py"], "class New(") || after[sdk+"pulumi_widget/old.py"] != "" || after[sdk+"notes.txt"] != "mine" {
		t.Errorf("the generated files are %v", outcome.Generated)
	}
	if !slices.Contains(outcome.Generated, sdk+"pulumi_widget/new.py") || after["mon infra/copy.json"] != widgetSchema("New") {
		t.Errorf("got %v and the copy %q", outcome.Generated, after["mon infra/copy.json"])
	}

	s.gh.ClearRequests()
	schema := must(findIn(os.DirFS(s.ws.Root), "mon infra", nil).Driver.Schema(t.Context(), s.ws, upstream.Release{}))
	if string(schema.Data) != widgetSchema("New") || len(s.gh.Requests(0)) > 0 {
		t.Errorf("the pinned schema is %q, after the requests %v", schema.Data, s.gh.Requests(0))
	}
}

func TestCommandsGetTheVersionsAsVariables(t *testing.T) {
	s := newScene(t, files{"source.yaml": "name: widget", config.FileName: widgetConfig(
		`schema: {command: 'cp source.yaml built.yaml', file: built.yaml}`,
		`commands:`,
		`  generate:`,
		`    - mkdir -p "$SDKREGEN_SDK/pkg" "$SDKREGEN_SDK/build"; touch "$SDKREGEN_SDK/build/a.py"`,
		`    - echo $SDKREGEN_OLD_VERSION $SDKREGEN_NEW_VERSION $SDKREGEN_TAG $(cat "$SDKREGEN_SCHEMA") > sdk/python/pkg/__init__.py`,
	)})
	pkg := s.find()
	outcome := must(s.upgrade(pkg, "1.1.0"))
	if got := s.read()["sdk/python/pkg/__init__.py"]; got != `1.0.0 1.1.0 v1.1.0 {"name":"widget"}`+"\n" {
		t.Errorf("the command wrote %q", got)
	}
	if !slices.Equal(outcome.Generated, []string{"sdk/python/pkg/__init__.py", config.FileName}) || !pkg.RunsCode || pkg.Embedded {
		t.Errorf("got %v from %+v", outcome.Generated, pkg)
	}
}

func TestFailuresAreExplained(t *testing.T) {
	s := newScene(t, nil)
	for _, c := range []struct {
		config, to, want string
		kind             fault.Kind
	}{
		{widgetConfig("schema: {path: schema.json, file: copy.json}"), "1.2.0", "cannot generate widget 1.2.0", fault.BadInput},
		{widgetConfig("schema: {asset: schema.json}"), "1.1.0", `has no asset "schema.json"`, fault.BadInput},
		{widgetConfig("schema: {path: schema.json, refs: gone.json}"), "1.1.0", ".sdkregen.yml:2: schema.refs: cannot read gone.json", fault.BadInput},
		{widgetConfig("schema: {command: 'true'}"), "1.1.0", "did not write provider/cmd/pulumi-resource-widget/schema.json", fault.BadInput},
		{widgetConfig("schema: {command: 'exit 7', file: copy.json}"), "1.1.0", "schema.command: exit status 7", fault.RunFailed},
		{widgetConfig(fromPath, "commands: {generate: 'exit 7'}"), "1.1.0", "commands.generate: exit status 7", fault.RunFailed},
		{widgetConfig(fromPath, "commands: {generate: rm -rf sdk}"), "1.1.0", "left no Python package", fault.BadInput},
		{strings.Replace(widgetConfig(fromPath), "v1.0", "&pin v1.0", 1) + "x-other: *pin\n", "1.1.0", ".sdkregen.yml:3: cannot change", fault.BadInput},
	} {
		s.write(files{config.FileName: c.config})
		_, err := s.upgrade(s.find(), c.to)
		if kind, _ := fault.KindOf(err); err == nil || kind != c.kind || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s\ngot %v (exit code %d), want %q", c.config, err, kind, c.want)
		}
	}
}

func TestSymlinksDoNotLeadOutside(t *testing.T) {
	s, outside := newScene(t, nil), t.TempDir()
	if err := os.Symlink(outside, filepath.Join(s.ws.Root, "link")); err != nil {
		t.Skipf("cannot make symlinks: %v", err)
	}
	for _, keys := range [][]string{
		{fromPath, "sdk: link/python"},
		{"schema: {path: schema.json, file: link/copy.json}"},
		{"schema: {path: schema.json, refs: link/other.json}"},
	} {
		s.write(files{config.FileName: widgetConfig(keys...)})
		if _, err := s.upgrade(s.find(), "1.1.0"); err == nil || !strings.Contains(err.Error(), "through a symlink, is outside the repository") {
			t.Errorf("%v: got %v", keys, err)
		}
	}
	if entries := must(os.ReadDir(outside)); len(entries) > 0 {
		t.Errorf("wrote %v outside", entries)
	}
}

func TestReferencesComeFromFilesOrGitHub(t *testing.T) {
	tls := string(testenv.ReadShared(t, "schemas/tls-v4.6.1.json"))
	s := newScene(t, files{"tls.json": tls})
	s.gh.Repo("acme/pulumi-widget").Publish(ghfake.Release{Tag: "v2.0.0", Files: ghfake.Files{
		"schema.json": string(testenv.ReadShared(t, "schemas/tls-self-signed-cert-v0.1.3.json")),
	}})
	upgrade := func(keys ...string) error {
		s.write(files{config.FileName: widgetConfig(keys...)})
		_, err := s.upgrade(s.find(), "2.0.0")
		return err
	}
	err := upgrade(fromPath)
	if kind, _ := fault.KindOf(err); kind != fault.BadInput || !strings.Contains(err.Error(), "schema.refs") {
		t.Errorf("with no schema of tls: %v", err)
	}
	if err := upgrade("schema: {path: schema.json, refs: tls.json}"); err != nil {
		t.Error(err)
	}
	s.gh.CreateRepo("pulumi/pulumi-tls").Publish(ghfake.Release{Tag: "v4.6.1", Files: ghfake.Files{"provider/cmd/pulumi-resource-tls/schema.json": tls}})
	if err := upgrade(fromPath); err != nil {
		t.Error(err)
	}
}
