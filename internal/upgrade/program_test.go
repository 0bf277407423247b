package upgrade_test

import (
	"io/fs"
	"path"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/upgrade"
)

func TestProgramOf(t *testing.T) {
	const python, declares = "runtime: python\n", "runtime: python\npackages: {box: box@1.0.0}\n"
	inProject := project.Package{Name: "box", Kind: project.KindPulumi, Dir: "a", SDK: "a/sdks/box"}
	ours := []string{"a/Pulumi.yaml", declares, "a/main.py", "", "lib/shared.py", ""}
	with := func(more ...string) []string { return append(more, ours...) }
	for _, test := range []struct {
		name  string
		pkg   project.Package
		files []string
		// want lists the program's Python files. One that may not be mended ends in a !.
		want string
	}{
		{"shared code", inProject, ours, "a/main.py lib/shared.py"},
		{"no Python", inProject, []string{"a/Pulumi.yaml", declares}, ""},
		{"a project with an SDK of its own", inProject, with("b/Pulumi.yaml", declares, "b/main.py", ""), "a/main.py lib/shared.py!"},
		{"a project that takes it from PyPI", inProject, with("b/Pulumi.yaml", python, "b/main.py", "", "b/requirements.txt", "pulumi-box==0.1"), "a/main.py lib/shared.py!"},
		{"a project that shares the SDK", inProject, with("b/Pulumi.yaml", declares, "b/main.py", "", "b/requirements.txt", "-e ../a/sdks/box"), "a/main.py b/main.py lib/shared.py"},
		{"another copy above ours", inProject, with("Pulumi.yaml", declares, "main.py", ""), "a/main.py lib/shared.py! main.py!"},
		{"a schema repository with no project", box(), []string{"tools/release.py", ""}, ""},
		{"a schema repository with a project", box(), []string{"Pulumi.yaml", python, "main.py", ""}, "main.py"},
		{"a provider's examples", project.Package{Name: "box", Kind: project.KindBridged, Dir: ".", SDK: "sdk", Programs: []string{"make"}}, []string{
			"examples/py/Pulumi.yaml", python, "examples/py/main.py", "", "examples/py/requirements.txt", "pulumi-box", "tools/release.py", "",
		}, "examples/py/main.py"},
	} {
		var found []string
		if program := upgrade.ProgramOf(repositoryAt(t, nil, test.files...), test.pkg); program.Files != nil {
			err := fs.WalkDir(program.Files, ".", func(name string, _ fs.DirEntry, err error) error {
				if path.Ext(name) == ".py" {
					found = append(found, name+map[bool]string{false: "!"}[program.MayMend(name)])
				}
				return err
			})
			if err != nil {
				t.Fatal(err)
			}
		}
		if got := strings.Join(found, " "); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
