package pydeps_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/sdkregen/sdkregen/internal/project/pydeps"
)

type files map[string]string

func (f files) tree() fs.FS { return f.savedAs(func(text string) string { return text }) }

func (f files) savedAs(save func(string) string) fs.FS {
	tree := fstest.MapFS{}
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(save(text))}
	}
	return tree
}

func (f files) withSDK(folder, name string) files {
	f[folder+"/pyproject.toml"] = "[project]\nname = '" + name + "'\ndependencies = ['pulumi>=3']\n"
	f[folder+"/"+name+"/__init__.py"], f[folder+"/"+name+"/pulumi-plugin.json"] = "", "{}"
	return f
}

// describe gives each dependency as NAME WHAT [in RANGE] [from INDEX].
func describe(env *pydeps.Environment) string {
	var all []string
	for _, d := range env.Dependencies {
		text := strings.TrimSpace(d.Name + " " + cmp.Or(d.Path, d.URL, d.Version))
		if d.FromIndex() && d.Range != "" && d.Range.Exact() == "" {
			text += " in " + string(d.Range)
		}
		if d.Sources.Only != nil && d.FromIndex() {
			text += " from " + d.Sources.Only.URL
		}
		all = append(all, text)
	}
	return env.Dir + ": " + strings.Join(all, "; ")
}

const uvLock = `version = 1
[[package]]
name = "a"
version = "0.1.0"
source = { virtual = "stacks/a" }

[[package]]
name = "pulumi-aws"
version = "6.1.0"
source = { registry = "https://corp.example/simple" }
dependencies = [{ name = "pulumi" }, { name = "semver" }]
wheels = [
    { url = "https://corp.example/a.whl", hash = "sha256:aa" },
]

[[package]]
name = "requests"
version = "2.0"
source = { registry = "https://pypi.org/simple" }
wheels = [
    { url = "https://corp.example/b.whl", hash = "sha256:bb" },
]
`

var layouts = map[string]struct {
	files        files
	folder, want string
}{
	"pins, ranges, extras, markers and hashes": {files{"requirements.txt": `# top
Pulumi_AWS [x, y] == 6.1.0 ; python_version >= "3.9" \
    --hash=sha256:aa \
	--hash sha256:bb  # why
pulumi-aws==5.0; python_version < "3.9"
pulumi (>=3.0, <4)
pulumi!=3.5
--require-hashes --no-binary :all:
requests
`}, ".", ".: pulumi in >=3.0,<4,!=3.5; pulumi-aws 6.1.0; pulumi-aws 5.0; requests"},
	"includes and constraints, in a circle": {files{
		"a/requirements.txt": "-r ../common/base.txt\n--constraint=../common/limits.txt\n",
		"common/base.txt":    "pulumi-aws>=6\npulumi-tls\n-r../a/requirements.txt\n",
		"common/limits.txt":  "pulumi-aws==6.1.0\npulumi-tls<5\n",
	}, "a/deep", "a: pulumi-aws 6.1.0; pulumi-tls in <5"},
	"pip-tools": {files{
		"requirements/main.in":  "pulumi-aws>=6,<7\n",
		"requirements/main.txt": "pulumi==3.1\n    # via\n    #   pulumi-aws\npulumi-aws==6.1.0  # via -r main.in\n",
	}, "requirements", ".: pulumi 3.1; pulumi-aws 6.1.0 in >=6,<7"},
	"paths and links": {files{
		"app/requirements.txt": "-e ../third_party/kiln\nsdks/ignored\n-e file:../lib[all]\nwheels/pulumi_x-1.0-py3-none-any.whl\n" +
			"git+https://git@example.com/acme/pulumi-y.git@release/1#subdirectory=sdk\nz @ https://example.com/z.zip ; os_name == 'nt'\n",
		"lib/pyproject.toml": "[project]\nname = 'lib'\ndependencies = ['pulumi-tls==5']\n",
	}.withSDK("third_party/kiln", "pulumi_kiln"), "app", "app: app/sdks/ignored; lib lib; pulumi-kiln third_party/kiln; pulumi-tls 5; " +
		"pulumi-x app/wheels/pulumi_x-1.0-py3-none-any.whl; pulumi-y git+https://git@example.com/acme/pulumi-y.git@release/1#subdirectory=sdk; z https://example.com/z.zip"},
	"pyproject with groups and uv's sources": {files{"pyproject.toml": `[project]
dependencies = ["pulumi-aws>=6", "pulumi_kiln", "pulumi-tls>=4"]
optional-dependencies = {x = ["pulumi-aws<7"]}
[dependency-groups]
dev = ["pulumi-random", {include-group = "other"}]
[tool.uv]
override-dependencies = ["pulumi-tls==3"]
sources = {Pulumi-Kiln = {path = "gen/kiln"}, pulumi-aws = {index = "corp"}}
index = [{name = "corp", url = "https://corp.example/simple", explicit = true}]
`}, ".", ".: pulumi-aws in >=6,<7 from https://corp.example/simple; pulumi-kiln gen/kiln; pulumi-random; pulumi-tls 3"},
	"one uv.lock above many projects": {files{
		"uv.lock":                 uvLock,
		"pyproject.toml":          "[tool.uv.workspace]\nmembers = ['stacks/*', 'sdks/*']\n[tool.uv.sources]\npulumi-kiln = {workspace = true}\npulumi-oven = {workspace = true}\n",
		"stacks/a/pyproject.toml": "[project]\nname = 'a'\ndependencies = ['pulumi-aws>=6', 'pulumi-kiln', 'pulumi-oven']\n",
	}.withSDK("sdks/acme", "pulumi_kiln"), "stacks/a",
		".: a stacks/a; pulumi-aws 6.1.0 in >=6 from https://corp.example/simple; pulumi-kiln sdks/acme; pulumi-oven sdks/oven; requests 2.0 from https://pypi.org/simple"},
	"a pyproject that only configures tools": {files{"requirements.txt": "pulumi\n", "a/pyproject.toml": "[tool.ruff]\n"}, "a", ".: pulumi"},
	"Poetry's ranges": {files{"pyproject.toml": `[tool.poetry.dependencies]
python = "^3.9"
a = "^0.2.3"
b = "~1.2"
c = {version = "1.2.*", source = "corp"}
d = "*"
e = ">= 1.0 <2 || ^3"
f = {path = "sdks/f", develop = true}
[tool.poetry.group.dev.dependencies]
g = [{version = "1.0", python = "<3.9"}, {version = "^2", python = ">=3.9"}]
[[tool.poetry.source]]
name = "corp"
url = "https://corp.example/simple"
`}, ".", ".: a in >=0.2.3,<0.3; b in >=1.2,<1.3; c in ==1.2.* from https://corp.example/simple; d; e in >=1.0,<2||>=3,<4; f sdks/f; g 1.0; g in >=2,<3"},
	"poetry.lock": {files{"pyproject.toml": "[tool.poetry.dependencies]\npulumi-aws = '^6'\n", "poetry.lock": `[[package]]
name = "pulumi_aws"
version = "6.1.0"
files = [
    {file = "a.whl", hash = "sha256:aa"},
]
[package.dependencies]
pulumi = ">=3"
[package.source]
type = "legacy"
url = "https://corp.example/simple"
reference = "corp"
[[package]]
name = "kiln"
version = "1"
source = {type = "directory", url = "sdks/kiln"}
`}, "stacks/a", ".: kiln sdks/kiln; pulumi-aws 6.1.0 in >=6,<7 from https://corp.example/simple"},
}

func TestLayoutsAsPeopleSaveThem(t *testing.T) {
	editors := map[string]func(string) string{
		"plain":        func(text string) string { return text },
		"BOM and CRLF": func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") },
		"no last line": strings.TrimSpace,
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text + "\n")
			return encoded
		},
	}
	for name, layout := range layouts {
		for editor, save := range editors {
			env, err := pydeps.Serving(layout.files.savedAs(save), layout.folder)
			if err != nil {
				t.Errorf("%s, %s: %v", name, editor, err)
			} else if got := describe(env); got != layout.want {
				t.Errorf("%s, %s:\n got %s\nwant %s", name, editor, got, layout.want)
			}
		}
	}
}

func TestHashesAndIndexesOfRequirements(t *testing.T) {
	env, err := pydeps.Serving(files{"requirements.txt": "-i https://a.example --extra-index-url=https://b.example\na==1 \\\n --hash=sha256:aa --hash=sha256:bb\n"}.tree(), ".")
	if err != nil {
		t.Fatal(err)
	}
	a := env.Dependencies[0]
	if got := fmt.Sprint(a.Hashes, a.Sources.Default.URL, a.Sources.Extra); got != "[sha256:aa sha256:bb]https://a.example[{ https://b.example}]" {
		t.Error(got)
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	for want, tree := range map[string]files{
		`requirements.txt:2: this is not a requirement`:     {"requirements.txt": "a\npulumi-aws 6.0\n"},
		`requirements.txt:1: "=6" is not a version`:         {"requirements.txt": "pulumi-aws=6"},
		`requirements.txt:1: cannot read gone.txt`:          {"requirements.txt": "-r gone.txt"},
		`pyproject.toml:2: `:                                {"pyproject.toml": "[project]\n<<<<<<< HEAD\n"},
		`pyproject.toml:2: this value is of the wrong type`: {"pyproject.toml": "[project]\ndependencies = 'a'\n"},
		`pyproject.toml: "a>>1"`:                            {"pyproject.toml": "[project]\ndependencies = ['a>>1']\n"},
		`uv.lock: the package "a" has no valid name`:        {"uv.lock": "[[package]]\nname = 'a'\n"},
		`uv.lock:13: `: {"uv.lock": strings.Split(uvLock, "a.whl")[0]},
	} {
		if _, err := pydeps.Serving(tree.tree(), "."); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestFilesPastALimitAreRefused(t *testing.T) {
	numbered := func(line string, count int) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, line, i)
		}
		return text.String()
	}
	for want, tree := range map[string]files{
		"uv.lock is larger than the limit of 16 MiB":  {"uv.lock": strings.Repeat("#\n", 9<<20)},
		"uv.lock has more than 20000 packages":        {"uv.lock": strings.Repeat("[[package]]\n", 20_001)},
		"one with more than 50000 keys and values":    {"poetry.lock": "package = [" + strings.Repeat("{},", 50_000) + "]"},
		"pyproject.toml has more than 50000 keys":     {"pyproject.toml": strings.Repeat("a.", 50_000) + "a = 1"},
		"pyproject.toml:1: arrays and inline tables":  {"pyproject.toml": "a = " + strings.Repeat("[", 20_000)},
		"requirements.txt has more than 100000 lines": {"requirements.txt": strings.Repeat("\n", 100_000)},
		"has more than 20000 requirements":            {"requirements.txt": numbered("a%d\n", 20_001)},
		"a is asked for in more than 100 ways":        {"requirements.txt": numbered("a==%d\n", 101)},
		"the range has more than 1000 characters":     {"requirements.txt": "a" + numbered("!=%d,", 300) + ">0"},
	} {
		if _, err := pydeps.Serving(tree.tree(), "."); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.200v, want %s", err, want)
		}
	}
	// The members of a large workspace all ask for the same.
	if env, err := pydeps.Serving(files{"requirements.txt": strings.Repeat("a>=1\n", 1000)}.tree(), "."); err != nil || len(env.Dependencies) != 1 {
		t.Errorf("got %v and %v, want one dependency", env, err)
	}
}

func TestAProgramLeavesOutOtherProjects(t *testing.T) {
	tree := files{
		"requirements.txt": "pulumi-aws==6", "shared/util.py": "", "lib/requirements.txt": "pulumi-aws>=5", "lib/lib.py": "",
		"a/Pulumi.yaml": "", "a/a.py": "", "b/Pulumi.yaml": "", "b/b.py": "", "b/requirements.txt": "pulumi-aws==7",
		"job/requirements.txt": "pulumi-aws==5", "job/job.py": "",
	}.withSDK("a/sdks/kiln", "pulumi_kiln").tree()
	for user, want := range map[string]string{".": "a/a.py lib/lib.py shared/util.py", "b": "b/b.py lib/lib.py shared/util.py"} {
		var got []string
		_ = fs.WalkDir(pydeps.NewReader(tree).Program([]string{user}, "pulumi-aws"), ".", func(name string, _ fs.DirEntry, err error) error {
			if strings.HasSuffix(name, ".py") {
				got = append(got, name)
			}
			return err
		})
		if strings.Join(got, " ") != want {
			t.Errorf("the program of %s is %v, want %s", user, got, want)
		}
	}
}

func TestImports(t *testing.T) {
	for source, want := range map[string]pydeps.Import{
		"# import acme_kiln\nfrom . import acme_kiln":              pydeps.NotImported,
		"\ufeffimport os, acme_kiln.x as k\nk.get(1), k.Session()": pydeps.Imported,
		"import acme_kiln\nacme_kiln.Client(url=u), other.A('a')":  pydeps.Imported,
		"import acme_kiln as k\nk.x.Oven(\n  f'{a}')":              pydeps.CalledLikeSDK,
		"from acme_kiln.x import (\n A,\n Oven)\nOven(name, a=1)":  pydeps.CalledLikeSDK,
		"if True: from acme_kiln import x\nx.OvenArgs(a=1)":        pydeps.CalledLikeSDK,
		"import acme_kiln\nacme_kiln.Oven.get('a', id)":            pydeps.CalledLikeSDK,
		"import acme_kiln\nacme_kiln.get_oven()":                   pydeps.CalledLikeSDK,
		"import acme_kiln\nclass Mine(acme_kiln.Oven):":            pydeps.CalledLikeSDK,
	} {
		if got := pydeps.Imports(files{"a.py": source}.tree())["acme-kiln"]; got != want {
			t.Errorf("%q: got %d, want %d", source, got, want)
		}
	}
}

func TestProjects(t *testing.T) {
	for want, tree := range map[string]files{
		"[{a a/src [a/src/uv.lock]}]": {"a/Pulumi.yaml": "runtime: {name: python}\nmain: src/app.py", "a/src/uv.lock": "", "b/Pulumi.yaml": "runtime: go"},
		"[{lib lib []}]":              {"lib/requirements.txt": "pulumi-aws", "docs/requirements.txt": "sphinx"},
	} {
		if got := fmt.Sprint(pydeps.Projects(tree.tree(), ".")); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func FuzzFiles(f *testing.F) {
	for _, layout := range layouts {
		for _, text := range layout.files {
			f.Add(text)
		}
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"requirements.txt", "pyproject.toml", "uv.toml", "uv.lock", "poetry.lock"} {
			env, err := pydeps.Serving(files{"app/" + name: text}.tree(), "app")
			if err != nil || env == nil {
				continue
			}
			for _, local := range env.LocalPaths() {
				if !fs.ValidPath(local) {
					t.Errorf("%q is outside the repository", local)
				}
			}
		}
	})
}
