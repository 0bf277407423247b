package project

import (
	"slices"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/config"
)

func TestConfigureKeepsWhatTheEntryLeavesUnset(t *testing.T) {
	commands := config.Commands{Generate: []string{"make"}}
	search := Search{Dir: "infra", Config: config.Config{Path: "infra/.sdkregen.yml", Packages: []config.Package{{
		Name: "tls", SDK: "out", Commands: commands,
		Upstream: config.Upstream{Constraint: "<4.2 || >=4.5", AllowMajor: new(false)},
	}}}}
	detected := Package{
		Name: "tls", SDK: "infra/sdks/tls", Embedded: true,
		Upstream: config.Upstream{Registry: "hashicorp/tls", Constraint: "4.x", AllowMajor: new(true)},
	}
	want := Package{
		Name: "tls", SDK: "infra/out", Inputs: []string{"infra/.sdkregen.yml"}, Commands: commands, RunsCode: true, RunsCommands: true,
		Upstream: config.Upstream{Registry: "hashicorp/tls", Constraint: "4.x, <4.2 || 4.x, >=4.5", AllowMajor: new(false)},
	}
	if diff := cmp.Diff(want, search.Configure(detected)); diff != "" {
		t.Error(diff)
	}
	detected.Name = "random"
	if diff := cmp.Diff(detected, search.Configure(detected)); diff != "" {
		t.Errorf("another package changed: %s", diff)
	}
}

func TestSettingsWithoutANameAdjustEveryPackage(t *testing.T) {
	settings, err := config.Config{}.With(".", map[string]string{"constraint": "<6"})
	if got := (Search{Config: settings}).Configure(Package{Name: "tls"}); err != nil || got.Upstream.Constraint != "<6" {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestPythonSourcesLeaveOutBuildOutput(t *testing.T) {
	want := []string{"pkg/__init__.py", "pkg/build/job.py", "pkg/pulumi-plugin.json", "pkg/py.typed", "pyproject.toml"}
	sdk := fstest.MapFS{"bin/pkg/__init__.py": {}, "venv/lib/a.py": {}, "pkg/__pycache__/a.pyc": {}, "pkg.egg-info/PKG-INFO": {}, "notes.py": {}}
	for _, name := range want {
		sdk[name] = &fstest.MapFile{}
	}
	if got, err := PythonSources(sdk); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %v, %v", got, err)
	}
}
