package detect

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
)

type tree struct{ fstest.MapFS }

func (tree) Submodule(string) (string, error) { return "", nil }

func provider(dir, name string) map[string]string {
	return map[string]string{
		dir + "provider/go.mod": "module example.com/pulumi-" + name + "/provider\n" +
			"require github.com/pulumi/pulumi-terraform-bridge/v3 v3.133.0\n" +
			"require github.com/acme/terraform-provider-" + name + " v1.0.0\n",
		dir + "provider/cmd/pulumi-tfgen-" + name + "/main.go": "",
		dir + "sdk/python/setup.py":                            "",
	}
}

func entries(text string) map[string]string {
	return map[string]string{config.FileName: "packages: [" + text + "]"}
}

func detectIn(t *testing.T, parts ...map[string]string) ([]project.Package, error) {
	t.Helper()
	files := fstest.MapFS{}
	for _, part := range parts {
		for name, content := range part {
			files[name] = &fstest.MapFile{Data: []byte(content)}
		}
	}
	loaded, err := config.Load(files, ".", "")
	if err != nil {
		t.Fatal(err)
	}
	return Packages(project.Search{Tree: tree{files}, Dir: ".", Config: loaded})
}

func want(t *testing.T, packages []project.Package, err error, wantIDs, wantErr string) {
	t.Helper()
	if got := strings.Join(idsOf(packages), " "); got != wantIDs {
		t.Errorf("got the packages [%s], want [%s]", got, wantIDs)
	}
	if (err == nil) != (wantErr == "") || err != nil && !strings.Contains(err.Error(), wantErr) {
		t.Errorf("got the error %v, want %q", err, wantErr)
	}
}

const widget = "{name: widget, upstream: acme/widget, schema: {path: schema.json}}"

func TestKindsAreJoinedAndAdjusted(t *testing.T) {
	packages, err := detectIn(t, provider("providers/tls/", "tls"), entries(widget+", {name: tls, upstream: {constraint: <2}}"))
	want(t, packages, err, "widget providers/tls:tls", "")
	if packages[0].Kind != project.KindSchema || packages[1].Kind != project.KindBridged || packages[1].Upstream.Constraint != "<2" {
		t.Errorf("got %+v", packages)
	}
}

func TestADefinedPackageReplacesTheDetectedOne(t *testing.T) {
	packages, err := detectIn(t, provider("", "tls"), entries(widget))
	want(t, packages, err, "widget", "")
}

func TestABrokenProjectHidesNoOther(t *testing.T) {
	packages, err := detectIn(t, provider("a/", "tls"), provider("b/", "random"), entries("{name: tls}"),
		map[string]string{"a/.upgrade-config.yml": "a: b: c"})
	want(t, packages, err, "b:random", "a/.upgrade-config.yml:1")
	if strings.Contains(err.Error(), "no package of that name") {
		t.Errorf("the broken project's entry is blamed too: %v", err)
	}
}

func TestAnEntryThatMatchesNothing(t *testing.T) {
	packages, err := detectIn(t, provider("", "random"), entries("{name: randm}"))
	want(t, packages, err, "random", `did you mean "random"?`)
	packages, err = detectIn(t, entries("{name: tls, upstream: pulumi/pulumi-tls}"))
	want(t, packages, err, "", ".sdkregen.yml:1: tls has no schema source")
}

func TestNoPackage(t *testing.T) {
	if _, err := detectIn(t, map[string]string{"README.md": ""}); !errors.Is(err, ErrNoPackage) {
		t.Errorf("got %v", err)
	}
}

func TestSelect(t *testing.T) {
	all := []project.Package{{Dir: ".", Name: "tls"}, {Dir: "a", Name: "tls"}, {Dir: "a", Name: "aws"}, {Dir: "b/c", Name: "aws"}, {Dir: "a", Name: "time"}}
	for _, c := range []struct{ id, want, wantErr string }{
		{id: "", want: "tls a:tls a:aws b/c:aws a:time"},
		{id: "tls", want: "tls"},
		{id: ".:tls", want: "tls"},
		{id: "a:tls", want: "a:tls"},
		{id: `.\b\c\:aws`, want: "b/c:aws"},
		{id: "Time", want: "a:time"},
		{id: "time tls a:time", want: "a:time tls"},
		{id: "aws", wantErr: "use one of a:aws, b/c:aws"},
		{id: "b:time", wantErr: `did you mean "a:time"?`},
	} {
		packages, err := Select(all, strings.Fields(c.id)...)
		want(t, packages, err, c.want, c.wantErr)
	}
}
