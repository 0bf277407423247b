package pulumiproj

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

type files map[string]string

func (f files) fs() fs.FS {
	fsys := fstest.MapFS{}
	for name, content := range f {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

// tree records which files are read.
type tree struct {
	fs.FS
	read []string
}

func (*tree) Submodule(string) (string, error) { return "", nil }

// Stat reads no file, as with a commit that comes through the API.
func (t *tree) Stat(name string) (fs.FileInfo, error) { return fs.Stat(t.FS, name) }

func (t *tree) Open(name string) (fs.File, error) {
	if info, err := fs.Stat(t.FS, name); err == nil && !info.IsDir() {
		t.read = append(t.read, name)
	}
	return t.FS.Open(name)
}

func newSearch(t testing.TB, fsys fs.FS) (project.Search, *strings.Builder) {
	t.Helper()
	settings, err := config.Load(fsys, ".", "")
	if err != nil {
		t.Fatal(err)
	}
	log := &strings.Builder{}
	return project.Search{Tree: &tree{FS: fsys}, Dir: ".", Config: settings, Log: infoLog{progress.Discard, log}}, log
}

type infoLog struct {
	progress.Log
	text *strings.Builder
}

func (l infoLog) Infof(format string, args ...any) { fmt.Fprintf(l.text, format+"\n", args...) }

// head takes up a project file's first three lines.
const head = "name: app\nruntime: python\npackages:\n"

// describe gives a package's id, SDK folder, upstream, pinned version and range.
func describe(t *testing.T, packages []project.Package) string {
	t.Helper()
	var lines []string
	for _, pkg := range packages {
		pinned, err := pkg.Pinned(t.Context(), nil)
		if err != nil {
			t.Fatal(err)
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintln(pkg.ID(), pkg.SDK, pkg.Upstream.Registry+pkg.Upstream.GitHub, pinned, pkg.Upstream.Constraint)))
	}
	return strings.Join(lines, "\n")
}

func bridgedSDK(version string) string {
	return `{"name": "terraform-provider", "version": "1.1.3", "parameterization": {"version": "` + version + `"}}`
}

const randomSDK = "sdks/random/pulumi_random/pulumi-plugin.json"

func TestEveryFormOfAnEntry(t *testing.T) {
	const bridged = "  random:\n    source: terraform-provider\n    version: 1.1.3\n    parameters: "
	for _, test := range []struct {
		entry, want string
		more        files
	}{
		{entry: bridged + "[hashicorp/random, 3.7.2]", want: "random sdks/random hashicorp/random 3.7.2"},
		{entry: bridged + "[HashiCorp/Random, v3.7.2]", want: "random sdks/random hashicorp/random 3.7.2"},
		{entry: bridged + "[random, 1.10]", want: "random sdks/random hashicorp/random 1.10.0"},
		{entry: bridged + "[tf.corp.test/acme/random]", want: "random sdks/random tf.corp.test/acme/random <nil>"},
		{entry: bridged + "[--include, random_id, random, --provider-name=dice, 3.7.2]", want: "random sdks/dice hashicorp/random 3.7.2"},
		{bridged + "[hashicorp/random]", "random sdks/random hashicorp/random 3.7.2", files{randomSDK: bridgedSDK("3.7.2")}},
		{bridged + "[random, ~> 3.7]", "random sdks/random hashicorp/random 3.7.2 >=3.7.0, <4.0.0", files{randomSDK: bridgedSDK("3.7.2")}},
		{bridged + "[random, 3.9.0]", "random sdks/random hashicorp/random 3.7.2", files{randomSDK: bridgedSDK("3.7.2")}},
		{bridged + "[random, 3.7.2]", "random sdks/random hashicorp/random 3.7.2", files{randomSDK: bridgedSDK("3.9.0")}},
		{bridged + "[random, ~> 3.7]", "random python/random hashicorp/random <nil> >=3.7.0, <4.0.0, <3.9",
			files{".sdkregen.yml": "packages: [{name: random, sdk: python/random, upstream: {registry: hashicorp/random, constraint: <3.9}}]"}},
		{entry: "  random: {source: pulumi/pulumi/terraform-provider@1.1.3, parameters: [random, 3.7.2]}", want: "random sdks/random hashicorp/random 3.7.2"},
		{entry: "  aws: aws@7.16.0", want: "aws sdks/aws pulumi/pulumi-aws 7.16.0"},
		{entry: "  aws: {source: pulumi/pulumi/aws, version: 7.10}", want: "aws sdks/aws pulumi/pulumi-aws 7.10.0"},
		{"  aws: aws", "aws sdks/aws pulumi/pulumi-aws 7.1.0", files{"sdks/aws/pulumi_aws/pulumi-plugin.json": `{"version": "7.1.0"}`}},
		{"  cloud: aws", "cloud sdks/cloud pulumi/pulumi-aws 7.1.0", files{"sdks/cloud/pulumi_aws/pulumi-plugin.json": `{"version": "7.1.0"}`}},
		{"  box: box@1.0.0", "box sdks/box pulumi/pulumi-box 1.0.0", files{"sdks/big-box/pulumi_big_box/pulumi-plugin.json": `{"version": "0.1.0"}`}},
		{entry: "  box: {source: box, version: 1.0.0, pluginDownloadURL: 'github://api.github.com/acme'}", want: "box sdks/box acme/pulumi-box 1.0.0"},
		{"  box: pulumi/acme/box@1.0.0", "box sdks/acme-box acme/tools 1.0.0",
			files{"sdks/acme-box/acme_box/pulumi-plugin.json": `{"name": "box", "version": "1.0.0", "server": "github://api.github.com/acme/tools"}`}},
		{"  box: {source: box@1.0.0, pluginDownloadURL: 'https://files.test'}", "box sdks/box acme/box 1.0.0",
			files{".sdkregen.yml": "packages: [{name: box, upstream: {github: acme/box}}]"}},
	} {
		repository := files{"Pulumi.yaml": head + test.entry + "\n"}
		for name, content := range test.more {
			repository[name] = content
		}
		search, _ := newSearch(t, repository.fs())
		packages, err := Find(search)
		if got := describe(t, packages); err != nil || got != test.want {
			t.Errorf("%s\ngot  %s, %v\nwant %s", test.entry, got, err, test.want)
		}
	}
}

func TestSkipsSayWhy(t *testing.T) {
	for entry, want := range map[string]string{
		"../component":                       "local path",
		`{source: 'C:\plugins\box'}`:         "local path",
		"schemas/box.json":                   "local path",
		"github.com/acme/box@0x1a2b3c":       "git repository",
		"https://git.test/acme/box.git@v1.0": "git repository",
		"git@git.test:acme/box":              "git repository",
		"opentofu/acme/box@1.0.0":            "Pulumi's registry alone",
		"{source: terraform-provider, parameters: [acme/box, ~> 1]}": "git ignores its SDK",
		"acme/box@1.0.0":           "give it a pluginDownloadURL",
		"terraform-provider@1.1.3": "no parameters",
		"{source: terraform-provider, parameters: [./terraform-provider-box]}": "local program",
		"{source: terraform-module, parameters: [acme/vpc/aws, 1.0.0, vpc]}":   "name no provider",
		"{source: kubernetes, extensions: [crds.yaml]}":                        "extension",
		"{source: box@1.0.0, pluginDownloadURL: 'https://files.test'}":         "set upstream.github",
		"{source: box, version: 1.0.0, checksums: {plan9-arm: x}}":             "one release",
	} {
		search, log := newSearch(t, files{"Pulumi.yaml": head + "  box: " + entry + "\n", ".gitignore": "venv/\r\n/sdks/\r\n"}.fs())
		packages, err := Find(search)
		if err != nil || len(packages) > 0 || !strings.HasPrefix(log.String(), "Skipping box (Pulumi.yaml:4): ") || !strings.Contains(log.String(), want) {
			t.Errorf("%s: got %d packages, %v, and the log %q; want %q", entry, len(packages), err, log, want)
		}
	}
}

func TestMistakesNameTheirLineAndHideNoOtherPackage(t *testing.T) {
	const bridged = "\n    source: terraform-provider\n    "
	for entry, want := range map[string]string{
		"":                                                "5: the package has no source",
		" [aws]":                                          "5: the package has no source",
		" aws 7.0.0":                                      `5: "aws 7.0.0" is not a plugin's name`,
		" aws@latest":                                     `5: "latest" is not a version`,
		bridged + "parameter: [random]":                   "7: unknown key \"parameter\"\n  hint: did you mean parameters?",
		bridged + "pluginDownloadUrl: x":                  "did you mean pluginDownloadURL?",
		bridged + "parameters: random, 3.7.2":             "7: parameters must be a list",
		bridged + "parameters: [[random]]":                "7: a parameter must be one value",
		bridged + "parameters: [--fullDocs]":              "7: the parameters name no provider",
		bridged + "parameters: [a/b@1.0.0]":               `7: "a/b@1.0.0" is not a provider address`,
		bridged + "parameters: [a/b, ^1.0]":               `7: "^1.0" is neither a version nor a range`,
		bridged + "parameters: [a/b, --include]":          "7: --include needs a value",
		bridged + "parameters: [a/b, --include x]":        "has a space after its flag",
		bridged + "parameters: [a/b, ~> 1.2, < 1.5]":      `7: "< 1.5" is one parameter too many`,
		bridged + "parameters: [a/b, --provider-name=..]": `7: ".." is not a package's name`,
	} {
		search, _ := newSearch(t, files{"Pulumi.yaml": head + "  aws: aws@7.0.0\n  box:" + entry + "\n"}.fs())
		packages, err := Find(search)
		if kind, _ := fault.KindOf(err); kind != fault.BadInput || !strings.HasPrefix(err.Error(), "Pulumi.yaml:") || !strings.Contains(err.Error(), want) || len(packages) != 1 {
			t.Errorf("%s: got %d packages and %v; want 1 and %q", entry, len(packages), err, want)
		}
	}
	const aws = head + "  aws: aws@7.0.0\n"
	const adjustsBox = "packages: [{name: box, upstream: {registry: acme/box}}]"
	for want, repository := range map[string]files{
		"Pulumi.yaml:3: unknown key \"Packages\"":  {"Pulumi.yaml": strings.Replace(aws, "packages", "Packages", 1)},
		"Pulumi.yaml:4: the package has no source": {"Pulumi.yaml": head + "  box:\n", ".sdkregen.yml": adjustsBox},
		"Pulumi.yaml:3: packages must be a map":    {"Pulumi.yaml": "name: app\n\npackages: box\n", ".sdkregen.yml": adjustsBox},
		"Pulumi.yaml:4: packages must be a map":    {"Pulumi.yaml": head + "  - aws@7.0.0\n"},
		"infra/Pulumi.yml:":                        {"infra/Pulumi.yml": head + "\taws: aws\n"},
		"pulumi-plugin.json:2: invalid character":  {"Pulumi.yaml": aws, "sdks/aws/pulumi_aws/pulumi-plugin.json": "{\n<<<<<<< HEAD\n"},
		"but .sdkregen.yml:1 has one too":          {"Pulumi.yaml": aws, ".sdkregen.yml": "packages: [{name: aws, version: 7.0.0}]"},
	} {
		search, _ := newSearch(t, repository.fs())
		if packages, err := Find(search); err == nil || !strings.Contains(err.Error(), want) || len(packages) > 0 {
			t.Errorf("got %d packages and %v, want %q", len(packages), err, want)
		}
	}
}

func TestFindsProjectsInSubfoldersWithFewReads(t *testing.T) {
	const aws = head + "  aws: aws@7.0.0\n"
	repository := files{
		"uv.lock":                        "",
		"infra/prod é/Pulumi.yml":        aws,
		"infra/prod é/Pulumi.dev.yaml":   "",
		"infra/staging/Pulumi.yaml":      strings.Replace(aws, "runtime: python", "runtime: {name: python}\nmain: src/", 1),
		"infra/staging/src/poetry.lock":  "",
		"component/PulumiPlugin.yaml":    aws,
		"json/Pulumi.json":               `{"runtime": "python", "packages": {"aws": "aws@7.0.0"}}`,
		"plain/Pulumi.yaml":              "name: plain\nruntime: python\n",
		"template/Pulumi.yaml":           "name: {{ name }\n",
		"yaml/Pulumi.yaml":               strings.Replace(aws, "python", "yaml", 1),
		"web/Pulumi.yaml":                aws,
		"web/package.json":               "",
		"web/node_modules/x/Pulumi.yaml": aws,
		".cache/Pulumi.yaml":             aws,
		"env/pyvenv.cfg":                 "",
		"env/lib/Pulumi.yaml":            aws,
	}
	search, log := newSearch(t, repository.fs())
	packages, err := Find(search)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string][]string{}
	for _, pkg := range packages {
		got[pkg.ID()] = pkg.Inputs
	}
	if diff := cmp.Diff(map[string][]string{
		"component:aws":     {"component/PulumiPlugin.yaml", "uv.lock"},
		"infra/prod é:aws":  {"infra/prod é/Pulumi.yml", "uv.lock"},
		"infra/staging:aws": {"infra/staging/Pulumi.yaml", "infra/staging/src/poetry.lock"},
		"json:aws":          {"json/Pulumi.json", "uv.lock"},
	}, got); diff != "" {
		t.Error(diff)
	}
	if want := "Skipping yaml/Pulumi.yaml: its runtime is \"yaml\", and only Python SDKs are generated\n"; log.String() != want {
		t.Errorf("the log is %q", log)
	}
	if read := search.Tree.(*tree).read; len(read) != 7 || slices.Contains(read, "web/Pulumi.yaml") {
		t.Errorf("read %q", read)
	}

	repository["provider/go.mod"] = ""
	search, _ = newSearch(t, repository.fs())
	if packages, _ := Find(search); len(packages) > 0 {
		t.Errorf("a provider's examples were taken for projects:\n%s", describe(t, packages))
	}
}
