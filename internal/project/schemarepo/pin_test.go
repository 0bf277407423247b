package schemarepo

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

var byInputs = map[string]string{"upstream": "acme/pulumi-widget", "schema-path": "schema.json"}

func TestPinWithoutAConfigFile(t *testing.T) {
	const plugin = "pulumi_widget/pulumi-plugin.json"
	for _, c := range []struct {
		sdk  files
		want string
	}{
		{files{}, "<nil>"},
		{files{pinFile: "\ufeffv1.10\r\n", plugin: `{"version": "1.0.0"}`}, "1.10.0"},
		{files{plugin: `{"version": "1.2.0-rc.1"}`, "bin/x": ""}, "1.2.0-rc.1"},
		{files{plugin: `{"version": "0.10.0", "parameterization": {"version": "3.7.2"}}`}, "3.7.2"},
		{files{plugin: `{"version": "4.0.0-alpha.0+dev"}`}, "<nil>"},
		{files{plugin: `{"version": "0.0.0"}`}, "<nil>"},
		{files{plugin: `{"name": "widget"}`}, "<nil>"},
		{files{pinFile: "latest"}, `sdk/python/.sdkregen-version:1: "latest" is not a version`},
	} {
		repository := fstest.MapFS{}
		for name, content := range c.sdk {
			repository["sdk/python/"+name] = &fstest.MapFile{Data: []byte(content)}
		}
		version, err := findIn(repository, ".", byInputs).Pinned(t.Context(), nil)
		got := fmt.Sprint(version)
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), "\n")
		}
		if got != c.want {
			t.Errorf("%v: got %s, want %s", c.sdk, got, c.want)
		}
	}
}

func TestUpgradeWritesThePinFile(t *testing.T) {
	s := newScene(t, nil)
	pkg := findIn(os.DirFS(s.ws.Root), ".", byInputs)
	for _, version := range []string{"1.0.0", "1.1.0"} {
		outcome := must(s.upgrade(pkg, version))
		if got := s.read()["sdk/python/"+pinFile]; got != version+"\n" || !slices.Contains(outcome.Generated, "sdk/python/"+pinFile) {
			t.Errorf("the pin is %q and the generated files are %v", got, outcome.Generated)
		}
	}
}
