package bridged_test

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/ghfake/ghfaketest"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/bridged"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

const (
	tagged   = "f8d869dc98d9aaaaaaaaaaaaaaaaaaaaaaaaaaaa"
	untagged = "0123456789abaaaaaaaaaaaaaaaaaaaaaaaaaaaa"
)

// tree is a repository in memory that notes which files are read. A file that holds only a
// commit's id stands for a submodule.
type tree struct {
	content files
	read    []string
}

func (t *tree) mapFS() fstest.MapFS {
	all := fstest.MapFS{}
	for name, text := range t.content {
		all[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return all
}

func (t *tree) Open(name string) (fs.File, error) {
	if _, isFile := t.content[name]; isFile {
		t.read = append(t.read, name)
	}
	return t.mapFS().Open(name)
}

func (t *tree) Stat(name string) (fs.FileInfo, error) { return t.mapFS().Stat(name) }

func (t *tree) Submodule(name string) (string, error) {
	if text := t.content[name]; text == tagged || text == untagged {
		return text, nil
	}
	return "", nil
}

type warnings struct {
	progress.Log
	text string
}

func (w *warnings) Warnf(format string, args ...any) { w.text += fmt.Sprintf(format+"\n", args...) }

func repository(parts ...files) *tree {
	base := files{"provider/cmd/pulumi-tfgen-notes/main.go": "", "sdk/python/pyproject.toml": ""}
	return &tree{content: merge(base, providerMod("require "+notes+" v1.2.3"), merge(parts...))}
}

func search(t testing.TB, in *tree) (packages []project.Package, warned string, err error) {
	cfg, err := config.Load(in, ".", "")
	if err != nil {
		t.Fatal(err)
	}
	log := &warnings{Log: progress.Discard}
	packages, err = bridged.Find(project.Search{Tree: in, Dir: ".", Config: cfg, Log: log})
	return packages, log.text, err
}

func TestPins(t *testing.T) {
	github := ghfaketest.Start(t)
	current := github.CreateRepo("old-acme/terraform-provider-notes")
	current.Rename("acme/terraform-provider-notes")
	current.Publish(ghfake.Release{Tag: "v3.10.0", Files: files{"README.md": ""}})
	current.ListTag("v3.9.0", tagged)
	github.CreateRepo("young/terraform-provider-notes").Publish(ghfake.Release{Tag: "v1.4.0", Files: files{"README.md": ""}})

	dated := github.CreateRepo("dated/terraform-provider-notes")
	for tag, month := range map[string]time.Month{"v2.24.0": time.March, "v2.25.2": time.April, "v2.26.0": time.June} {
		dated.Publish(ghfake.Release{Tag: tag, Files: files{"README.md": tag}, Published: time.Date(2026, month, 1, 0, 0, 0, 0, time.UTC)})
	}

	const oldPath, datedPath = "github.com/old-acme/terraform-provider-notes", "github.com/dated/terraform-provider-notes"
	pseudo := func(base, commit string) string { return " " + base + "-0.20260513075824-" + commit[:12] }
	shim := func(path, version string) files {
		return merge(
			providerMod("require "+path+"/shim v0.0.0", "replace "+path+"/shim => ./shim", "require "+path+version+" // indirect"),
			files{"provider/shim/go.mod": goMod(path+"/shim", "require "+path+version)},
		)
	}
	submodule := func(commit, url string) files {
		return merge(providerMod("require "+oldPath+" v0.0.0", "replace "+oldPath+" => ../upstream"), files{
			"upstream":    commit,
			".gitmodules": "[submodule \"docs\"]\r\n\turl = https://github.com/a/b\r\n\tpath = docs\r\n[submodule \"tf\"]\r\n\turl = " + url + "\r\n\tpath = upstream # ours\r\n",
		})
	}
	stated := files{".sdkregen.yml": "packages:\n- {name: notes, version: 3.8.0}\n"}

	for name, test := range map[string]struct {
		content       files
		upstream, pin string
	}{
		"plain":                 {nil, "acme", "1.2.3"},
		"major version":         {providerMod("require " + notes + "/v2 v2.79.0"), "acme", "2.79.0"},
		"prerelease":            {providerMod("require " + notes + " v1.0.0-rc.1"), "acme", "1.0.0-rc.1"},
		"incompatible":          {providerMod("require " + notes + " v2.1.0+incompatible"), "acme", "2.1.0"},
		"capitals":              {providerMod("require github.com/Acme/Terraform-Provider-Notes v1.2.3"), "acme", "1.2.3"},
		"beside another":        {providerMod("require github.com/a/terraform-provider-b v1.0.0", "require "+notes+" v1.2.3"), "acme", "1.2.3"},
		"shim":                  {shim(notes+"/v2", " v2.60.4"), "acme", "2.60.4"},
		"pseudo-version":        {shim(oldPath, pseudo("v1.3.2", tagged)), "old-acme", "3.9.0"},
		"owner in the settings": {merge(shim(oldPath, " v1.0.0"), files{".upgrade-config.yml": "upstream-provider-org: acme"}), "acme", "1.0.0"},
		"upstream in the config": {
			merge(providerMod("require go.acme.test/notes v1.0.0", "require go.acme.test/terraform-provider-notes v1.2.3"),
				files{".sdkregen.yml": "packages:\n- {name: notes, upstream: {github: young/terraform-provider-notes}}\n"}), "young", "1.2.3",
		},
		"submodule":                 {submodule(tagged, "git@github.com:Acme/terraform-provider-notes.git"), "acme", "3.9.0"},
		"submodule, relative URL":   {submodule(tagged, "../terraform-provider-notes.git"), "old-acme", "3.9.0"},
		"submodule between tags":    {submodule(untagged, "https://"+notes), "acme", "cannot tell which release"},
		"between tags, stated":      {merge(submodule(untagged, "https://"+notes), stated), "acme", "3.8.0"},
		"between tags":              {shim(notes+"/v3", pseudo("v3.9.1", untagged)), "acme", "3.9.0"},
		"between tags of v1":        {shim("github.com/young/terraform-provider-notes", pseudo("v1.3.2", untagged)), "young", "1.3.1"},
		"between tags that Go lost": {shim(notes, pseudo("v1.3.2", untagged)), "acme", "cannot tell which release"},
		"fork": {
			providerMod("require "+datedPath+" v1.22.2", "replace "+datedPath+" => github.com/pulumi/terraform-provider-notes"+pseudo("v1.19.1", untagged)), "dated", "2.25.2",
		},
		"fork from before any release": {
			providerMod("require "+notes+" v1.22.2", "replace "+notes+" => github.com/pulumi/terraform-provider-notes"+pseudo("v1.19.1", untagged)), "acme", "1.22.2",
		},
		"replaced by itself": {providerMod("require "+notes+" v1.0.0", "replace "+notes+" v1.0.0 => "+notes+pseudo("v1.3.2", tagged)), "acme", "3.9.0"},
	} {
		t.Run(name, func(t *testing.T) {
			packages, _, err := search(t, repository(test.content))
			if err != nil || len(packages) != 1 {
				t.Fatalf("found %v, %v", packages, err)
			}
			if got := packages[0].Upstream.GitHub; got != test.upstream+"/terraform-provider-notes" {
				t.Errorf("the upstream is %s", got)
			}
			pinned, err := packages[0].Pinned(t.Context(), newCatalog(t, github))
			if err != nil {
				wantIn(t, err.Error(), test.pin, "hint:")
			} else if pinned.String() != test.pin {
				t.Errorf("pinned at %s, want %s", pinned, test.pin)
			}
		})
	}
}

func TestSettingsAsPeopleSaveThem(t *testing.T) {
	const clean = "upstream-provider-name: terraform-provider-memo\nupstream-provider-org: hashi\nallow-major: true\npr-reviewers: alice,acme/sdk\npr-assign: bob\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	yml := func(replacements ...string) files {
		return files{".upgrade-config.yml": strings.NewReplacer(replacements...).Replace(clean)}
	}
	for name, content := range map[string]files{
		"clean":           yml(),
		"CRLF":            yml("\n", "\r\n"),
		"BOM and comment": {".upgrade-config.yml": "\ufeff# Generated.\n\n---\n" + clean + "remove-plugins: true # old\n"},
		"UTF-16":          {".upgrade-config.yml": utf16},
		".yaml":           {".upgrade-config.yaml": clean},
		".json": {".upgrade-config.json": `{"upstream-provider-name": "terraform-provider-memo", "upstream-provider-org": "hashi",
			"allow-major": true, "pr-reviewers": ["alice", "acme/sdk"], "pr-assign": "bob"}`},
		"yes":         yml("true", "yes"),
		"capitals":    yml("true", "True", "hashi", "Hashi", "memo", "Memo", "pr-assign", "PR-Assign"),
		"URL":         yml("upstream-provider-org: hashi\n", "", "terraform-provider-memo", "https://github.com/hashi/terraform-provider-memo.git"),
		"owner's URL": yml("hashi", "https://github.com/hashi/"),
		"list":        yml(" alice,acme/sdk", "\n  - alice\n  - '@acme/sdk'"),
		"lines":       yml(" alice,acme/sdk", " |\n  alice\n  acme/sdk", "bob", "'@me, bob'"),
		"anchor":      yml("allow-major: true", "no-submit: &on true\nallow-major: *on"),
	} {
		t.Run(name, func(t *testing.T) {
			packages, warned, err := search(t, repository(content, providerMod("require "+notes+" v1.0.0", "require github.com/old/terraform-provider-memo v1.0.0")))
			if err != nil || warned != "" || len(packages) != 1 {
				t.Fatalf("found %v, %q, %v", packages, warned, err)
			}
			pkg := packages[0]
			got := fmt.Sprint(pkg.Upstream.GitHub, " ", *pkg.Upstream.AllowMajor, pkg.Reviewers, pkg.Assignees)
			if want := "hashi/terraform-provider-memo true [alice acme/sdk] [bob]"; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
}

func TestBadInput(t *testing.T) {
	for want, content := range map[string]files{
		".upgrade-config.yml:2":                  {".upgrade-config.yml": "pr-assign: bob\nallow-major: perhaps\n"},
		`:1: "$(id)" is not a user`:              {".upgrade-config.yml": "pr-reviewers: alice, $(id)\n"},
		"does not name a repository":             {".upgrade-config.yml": "upstream-provider-name: --upload-pack=x\n"},
		"does not name an organization":          {".upgrade-config.yml": "upstream-provider-org: a b\n"},
		"expected keys and values":               {".upgrade-config.yml": "- terraform-provider-notes\n"},
		"provider/go.mod:5":                      providerMod("require " + notes),
		"no module called terraform-provider-no": providerMod("require a.test/terraform-provider-a v1.0.0", "require a.test/terraform-provider-b v1.0.0"),
		"leading dash":                           providerMod("require -x/terraform-provider-notes v1.0.0"),
		"does not say where":                     providerMod("require terraform-provider-notes v1.0.0"),
	} {
		packages, _, err := search(t, repository(content))
		if kind, _ := fault.KindOf(err); kind != fault.BadInput || len(packages) > 0 {
			t.Errorf("%s: found %v, %v", want, packages, err)
		}
		wantIn(t, fmt.Sprint(err), want)
	}
}

func TestAMisspeltKeySuggestsTheRightOne(t *testing.T) {
	packages, warned, err := search(t, repository(files{".upgrade-config.yml": "---\nallow_major: true\n"}))
	if err != nil || *packages[0].Upstream.AllowMajor {
		t.Errorf("found %v, %v", packages, err)
	}
	wantIn(t, warned, ".upgrade-config.yml:2", `did you mean "allow-major"?`)
}

func TestProvidersInSubfolders(t *testing.T) {
	in := &tree{content: files{}}
	for dir, content := range map[string]files{
		"a café": nil, "broken": {".upgrade-config.yml": "["}, "deep/er": nil, "node_modules/x": nil,
		"native": {"provider/go.mod": goMod("native")},
		"no-sdk": nil,
	} {
		for name, text := range repository(content).content {
			in.content[dir+"/"+name] = text
		}
	}
	delete(in.content, "no-sdk/sdk/python/pyproject.toml")

	packages, warned, err := search(t, in)
	var got []string
	for _, pkg := range packages {
		got = append(got, pkg.ID()+" in "+pkg.SDK)
	}
	if diff := cmp.Diff([]string{"a café:notes in a café/sdk/python", "deep/er:notes in deep/er/sdk/python"}, got); diff != "" {
		t.Error(diff)
	}
	wantIn(t, fmt.Sprint(err), "broken/.upgrade-config.yml")
	wantIn(t, warned, "no Python SDK in no-sdk/sdk/python")
}

func TestASchemaEntryTakesThePlaceOfDetection(t *testing.T) {
	packages, _, err := search(t, repository(providerMod(), files{
		".sdkregen.yml": "packages:\n- {name: notes, version: 1.0.0, upstream: {github: a/b}, schema: {path: schema.json}}\n",
	}))
	if err != nil || len(packages) > 0 {
		t.Errorf("found %v, %v", packages, err)
	}
}

func TestFindReadsFewFiles(t *testing.T) {
	in := repository(files{"Makefile": "", "examples/go.mod": "", ".upgrade-config.yml": ""})
	if _, _, err := search(t, in); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]string{"provider/go.mod", ".upgrade-config.yml"}, in.read); diff != "" {
		t.Error(diff)
	}
}

func FuzzFind(f *testing.F) {
	f.Add("require "+notes+" v1.0.0\nreplace "+notes+" => ../upstream", "pr-reviewers: a, b\nupstream-provider-name: notes",
		"[submodule \"u\"]\npath = upstream\nurl = \"https://"+notes+"\"")
	f.Fuzz(func(t *testing.T, requirements, settings, gitmodules string) {
		packages, _, err := search(t, repository(providerMod(requirements), files{".upgrade-config.yml": settings, ".gitmodules": gitmodules, "upstream": tagged}))
		if _, explained := fault.KindOf(err); err != nil && !explained {
			t.Errorf("an error of no kind: %v", err)
		}
		for _, pkg := range packages {
			if _, _, err := config.ParseGitHub(pkg.Upstream.GitHub); err != nil {
				t.Error(err)
			}
		}
	})
}
