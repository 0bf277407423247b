package regen_test

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/sdkregen/sdkregen/regen"
)

// smaller is the garden without its orchard module, its method and its function.
func smaller(t *testing.T) []byte {
	return with(t, garden, "functions", "", "resources", `{"garden:index:Bed": {}}`)
}

func merged(layers ...regen.Files) regen.Files {
	all := regen.Files{}
	for _, files := range layers {
		maps.Copy(all, files)
	}
	return all
}

func replaced(files regen.Files, oldAndNew ...string) regen.Files {
	changed := regen.Files{}
	for name, content := range files {
		changed[name] = []byte(strings.NewReplacer(oldAndNew...).Replace(string(content)))
	}
	return changed
}

func TestUpdateRemovesStaleFilesAndKeepsTheUsers(t *testing.T) {
	old := generate(t, garden, regen.Options{})
	users := regen.Files{
		"README.md":                      []byte("Written by hand."),
		"go.mod":                         []byte("module fake"),
		".gitignore":                     []byte("venv\n"),
		"setup.py":                       []byte("import setuptools"),
		"pulumi_garden/helpers.py":       []byte("def dig(): ..."),
		"bin/pulumi_garden/get_frost.py": old["pulumi_garden/get_frost.py"],
		"pulumi_shed/tools.py":           old["pulumi_garden/get_frost.py"],
	}
	olderHeader := replaced(old, "pulumi-language-python", "the Pulumi Terraform Bridge (tfgen) Tool")
	dir := folderWith(t, olderHeader, users)

	written := update(t, dir, smaller(t), regen.Options{})

	want := generate(t, smaller(t), regen.Options{})
	wantSameFiles(t, readFiles(t, dir), merged(want, users))
	delete(want, ".gitignore")
	if names := slices.Sorted(maps.Keys(want)); !slices.Equal(written, names) {
		t.Errorf("written is %v, want %v", written, names)
	}
	if left, _ := filepath.Glob(filepath.Join(dir, "*", "orchard")); len(left) > 0 {
		t.Errorf("left the empty folder %v", left)
	}
}

func TestUpdateFollowsARenamedPackage(t *testing.T) {
	dir := folderWith(t, generate(t, garden, regen.Options{}))
	renamed := with(t, garden, "language", `{"python": {"packageName": "acme_garden", "pyproject": {"enabled": true}}}`)
	update(t, dir, renamed, regen.Options{})
	wantSameFiles(t, readFiles(t, dir), generate(t, renamed, regen.Options{}))
}

func TestUpdateTouchesOnlyWhatChanged(t *testing.T) {
	dir := folderWith(t, generate(t, garden, regen.Options{Version: "1.0.0"}))
	unchanged, changed := filepath.Join(dir, "pulumi_garden", "bed.py"), filepath.Join(dir, "pyproject.toml")
	longAgo := time.Date(2020, 1, 1, 0, 0, 0, 0, time.UTC)
	must(t, os.Chtimes(unchanged, longAgo, longAgo))
	must(t, os.Chmod(changed, 0o755))
	before, err := os.Stat(changed)
	must(t, err)

	update(t, dir, garden, regen.Options{Version: "1.1.0"})

	wantSameFiles(t, readFiles(t, dir), generate(t, garden, regen.Options{Version: "1.1.0"}))
	if info, err := os.Stat(unchanged); err != nil || !info.ModTime().Equal(longAgo) {
		t.Errorf("an unchanged file was written again: %v", err)
	}
	if info, err := os.Stat(changed); err != nil || info.Mode() != before.Mode() {
		t.Errorf("a changed file lost its mode: %v", err)
	}
}

func TestUpdateKeepsTheOldSDKsConventions(t *testing.T) {
	setupPy := with(t, garden, "language", `{"python": {}}`)
	at := func(version string) regen.Files { return generate(t, garden, regen.Options{Version: version}) }
	for name, old := range map[string]regen.Files{
		"a dev placeholder":  at("4.0.0-alpha.0+dev"),
		"0.0.0":              at("0.0.0"),
		"no version at all":  generate(t, garden, regen.Options{}),
		"a variable":         replaced(at("7.7.7"), "7.7.7", "${VERSION}"),
		"setup.py":           generate(t, setupPy, regen.Options{Version: "5.0.0"}),
		"setup.py and 0.0.0": generate(t, setupPy, regen.Options{}),
		"from the environment": replaced(generate(t, setupPy, regen.Options{}),
			`VERSION = "0.0.0"`, `VERSION = os.getenv("PULUMI_PYTHON_VERSION", "0.0.0")`, "import errno\n", "import errno\nimport os\n"),
		"CRLF":                    replaced(at("5.0.0"), "\n", "\r\n"),
		"CRLF and a placeholder":  replaced(at("1.0.0-dev"), "\n", "\r\n"),
		"hand-written packaging":  merged(at("0.0.0"), regen.Files{"pyproject.toml": []byte("[project]\nname = \"mine\"\n")}),
		"hand-written attributes": merged(at("5.0.0"), regen.Files{".gitattributes": []byte("* -text\n")}),
	} {
		t.Run(name, func(t *testing.T) {
			dir := folderWith(t, old)
			update(t, dir, smaller(t), regen.Options{Version: "5.0.0"})
			update(t, dir, garden, regen.Options{Version: "5.0.0"})
			wantSameFiles(t, readFiles(t, dir), old)
		})
	}
}

func TestUpdateMovesARealVersion(t *testing.T) {
	for _, test := range []struct {
		old  string
		opts regen.Options
		want string
	}{
		{"0.0.1", regen.Options{Version: "2.0.0"}, "2.0.0"},
		{"2.0.0-alpha.1", regen.Options{Version: "2.0.0"}, "2.0.0"},
		{"2.0.0-dev.3", regen.Options{Version: "2.0.0"}, "2.0.0"},
		{"1.0.0", regen.Options{}, "1.0.0"},
		{"0.0.0", regen.Options{Version: "2.0.0", SupportPack: true}, "2.0.0"},
	} {
		dir := folderWith(t, generate(t, garden, regen.Options{Version: test.old}))
		update(t, dir, garden, test.opts)
		wantText(t, readFiles(t, dir), "pyproject.toml", `version = "`+test.want+`"`)
	}
}

func TestSupportPackReplacesTheOldPackaging(t *testing.T) {
	opts := regen.Options{Version: "1.0.0", SupportPack: true}
	dir := folderWith(t, generate(t, with(t, garden, "language", ""), opts))
	update(t, dir, garden, opts)
	wantSameFiles(t, readFiles(t, dir), generate(t, garden, opts))
}

func TestUpdateKeepsExportingHandWrittenModules(t *testing.T) {
	const index = "pulumi_garden/__init__.py"
	old := generate(t, garden, regen.Options{})
	old[index] = bytes.Replace(old[index], []byte("from .get_frost"), []byte("from .compost import *\nfrom .get_frost"), 1)
	old["pulumi_garden/compost.py"] = []byte("def turn(): ...")
	dir := folderWith(t, old)

	written := update(t, dir, garden, regen.Options{})

	wantSameFiles(t, readFiles(t, dir), old)
	if slices.Contains(written, "pulumi_garden/compost.py") {
		t.Error("the hand-written module counts as generated")
	}
	_, err := regen.Update(t.Context(), dir, with(t, smaller(t), "resources", `{"garden:index:Compost": {}}`), regen.Options{})
	wantRefusal(t, err, "pulumi_garden/compost.py")
	wantSameFiles(t, readFiles(t, dir), old)

	// The module stays behind when the package is renamed, so the new one must not import it.
	renamed := with(t, garden, "language", `{"python": {"packageName": "acme", "pyproject": {"enabled": true}}}`)
	update(t, dir, renamed, regen.Options{})
	want := generate(t, renamed, regen.Options{})
	want["pulumi_garden/compost.py"] = old["pulumi_garden/compost.py"]
	wantSameFiles(t, readFiles(t, dir), want)
}

func TestUpdateFollowsNoLink(t *testing.T) {
	for _, link := range []string{"pulumi_garden", "pulumi_garden/orchard", "pulumi_garden/bed.py"} {
		t.Run(link, func(t *testing.T) {
			old := generate(t, garden, regen.Options{Version: "1.0.0"})
			outside, dir := folderWith(t, old), folderWith(t, old)
			must(t, os.RemoveAll(filepath.Join(dir, link)))
			if err := os.Symlink(filepath.Join(outside, link), filepath.Join(dir, link)); err != nil {
				t.Skip(err)
			}
			before := readFiles(t, dir)
			_, err := regen.Update(t.Context(), dir, garden, regen.Options{Version: "2.0.0"})
			wantRefusal(t, err, "is a symbolic link")
			wantSameFiles(t, readFiles(t, dir), before)
			wantSameFiles(t, readFiles(t, outside), old)
		})
	}
}

func TestUpdateRefusesWhatIsInTheWay(t *testing.T) {
	for obstacle, want := range map[string]string{
		"sdk":                          "is a file, and an SDK needs a folder",
		"sdk/pulumi_garden/orchard":    "is a file, in the way",
		"sdk/pulumi_garden/bed.py/old": "is a folder, in the way",
	} {
		before := regen.Files{obstacle: []byte("mine")}
		dir := folderWith(t, before)
		_, err := regen.Update(t.Context(), filepath.Join(dir, "sdk"), garden, regen.Options{})
		wantRefusal(t, err, want)
		wantSameFiles(t, readFiles(t, dir), before)
	}
}

func TestUpdateLosesNoHandWrittenFile(t *testing.T) {
	small, whole := generate(t, smaller(t), regen.Options{}), generate(t, garden, regen.Options{})
	for name, content := range map[string][]byte{
		"pulumi_garden/get_frost.py":        []byte("def mine(): ..."),
		"pulumi_garden/orchard/__init__.py": []byte("def mine(): ..."),
		"pulumi_garden/bed_before.py":       small["pulumi_garden/bed.py"],
		"pulumi_garden/backup/__init__.py":  whole["pulumi_garden/orchard/__init__.py"],
	} {
		before := merged(small, regen.Files{name: content})
		dir := folderWith(t, before)
		_, err := regen.Update(t.Context(), dir, garden, regen.Options{})
		wantRefusal(t, err, "git could not bring back what is now in:\n    "+name+"\n")
		wantSameFiles(t, readFiles(t, dir), before)
	}
}
