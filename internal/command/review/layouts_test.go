package review_test

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/sdkregen/sdkregen/internal/command/review"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/upstream/pypi/pypifake"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// schemaOf is a provider whose version 2 loses the input heat, and replaces an oven when its size changes.
func schemaOf(distribution, version string) string {
	inputs := `"heat": {"type": "integer"}, "size": {"type": "integer"}`
	if strings.HasPrefix(version, "2") {
		inputs = `"size": {"type": "integer", "willReplaceOnChanges": true}`
	}
	_, name, _ := strings.Cut(distribution, "_")
	return fmt.Sprintf(`{"name": %q, "repository": "https://github.com/acme/pulumi-%[1]s",
		"language": {"python": {"packageName": %q, "respectSchemaVersion": true, "pyproject": {"enabled": true}}},
		"resources": {"%[1]s:index:Oven": {"inputProperties": {%[3]s}}}}`, name, distribution, inputs)
}

var generated sync.Map

func generate(distribution, version string) fs.FS {
	once, _ := generated.LoadOrStore(distribution+version, sync.OnceValue(func() fs.FS {
		sdk, err := regen.Generate(context.Background(), []byte(schemaOf(distribution, version)), regen.Options{Version: version})
		if err != nil {
			panic(err)
		}
		return sdk.FS()
	}))
	return once.(func() fs.FS)()
}

// with returns the files together with the kiln's SDK in a folder.
func with(files ghfake.Files, folder, version string) ghfake.Files {
	files = maps.Clone(files)
	sdk := generate("pulumi_kiln", version)
	_ = fs.WalkDir(sdk, ".", func(name string, entry fs.DirEntry, _ error) error {
		if content, _ := fs.ReadFile(sdk, name); !entry.IsDir() && name[0] != '.' {
			files[folder+"/"+name] = string(content)
		}
		return nil
	})
	return files
}

func wheelOf(distribution, version string) pypifake.File {
	var folder fs.FS = fstest.MapFS{distribution + "/__init__.py": {}}
	if distribution != "requests" {
		folder = generate(distribution, version)
	}
	file, err := pypifake.Wheel(distribution, version, folder)
	if err != nil {
		panic(err)
	}
	return file
}

func startIndex(t *testing.T, options pypifake.Options) (index *pypifake.Index, url string) {
	index = &pypifake.Index{}
	index.Configure(options)
	for _, distribution := range []string{"pulumi_kiln", "acme_glaze", "requests"} {
		index.Publish(wheelOf(distribution, "1.0.0"), wheelOf(distribution, "1.1.0"), wheelOf(distribution, "2.0.0"))
	}
	server := httptest.NewServer(index)
	t.Cleanup(server.Close)
	return index, server.URL + "/simple"
}

const (
	project      = "name: a\nruntime: python\n"
	program      = "import pulumi_kiln as kiln\n\nkiln.Oven('o', heat=9)\n"
	glazeProgram = "import acme_glaze\n\nacme_glaze.Oven('o', heat=9)\n"
)

// projects returns the files together with a project in each folder.
func projects(files ghfake.Files, folders ...string) ghfake.Files {
	files = maps.Clone(files)
	for _, folder := range folders {
		prefix := strings.TrimPrefix(folder+"/", "./")
		files[prefix+"Pulumi.yaml"], files[prefix+"__main__.py"] = project, program
	}
	return files
}

func lock(source string, pins ...string) string {
	text := "version = 1\n"
	for pin := range slices.Chunk(pins, 2) {
		text += fmt.Sprintf("[[package]]\nname = %q\nversion = %q\n%s\n", pin[0], pin[1], source)
		if pin[0] != "requests" {
			text += "dependencies = [{name = 'pulumi'}, {name = 'semver'}]\n"
		}
	}
	return text
}

const fromPyPI = `source = {registry = "https://pypi.org/simple"}`

// outline gives each SDK with its breaking findings and the files that they break, and then all else.
func outline(result *review.Result) string {
	var parts []string
	for _, sdk := range result.SDKs {
		part := fmt.Sprintf("%s: %d breaking", sdk.Name, sdk.Report.Count(summarize.LevelBreaking))
		for _, change := range sdk.Report.Changes {
			for _, use := range change.Uses {
				if change.Level == summarize.LevelBreaking {
					part += fmt.Sprintf(" %s:%d", use.File, use.Line)
				}
			}
		}
		parts = append(parts, part)
	}
	for _, unseen := range result.Unseen {
		parts = append(parts, "unseen "+unseen.Name+": "+unseen.Reason)
	}
	return strings.Join(append(parts, result.Summaries...), "; ")
}

// replacing returns the commit that makes one set of files of another.
func replacing(base, head ghfake.Files) ghfake.Commit {
	commit := ghfake.Commit{Files: head}
	for name := range base {
		if _, stays := head[name]; !stays {
			commit.Delete = append(commit.Delete, name)
		}
	}
	return commit
}

func TestLayouts(t *testing.T) {
	type files = ghfake.Files
	requirements := func(text string, folders ...string) files {
		return projects(files{"requirements.txt": text}, append(folders, ".")...)
	}
	workspace := projects(files{
		"pyproject.toml":          "[tool.uv.workspace]\nmembers = ['stacks/*', 'sdks/*']\n[tool.uv.sources]\npulumi-kiln = {workspace = true}\n",
		"stacks/a/pyproject.toml": "[project]\nname = 'a'\ndependencies = ['pulumi-kiln']\n",
	}, "stacks/a")
	workspace["stacks/a/Pulumi.yaml"] += "packages:\n  kiln: kiln\n"
	editable := projects(files{"a/requirements.txt": "-e ../third_party/kiln\n", "b/requirements.txt": "pulumi-kiln==1.0.0\n"}, "a", "b")
	vendored := func(version string) files {
		all := with(projects(files{}, "a"), "a", version)
		delete(all, "a/pyproject.toml")
		return all
	}
	locked := func(name, source string, pins ...string) files {
		return projects(files{name: lock(source, pins...), "pyproject.toml": "[project]\ndependencies = ['pulumi-kiln>=1']\n", "lib/glaze.py": glazeProgram}, "stacks/a", "stacks/b")
	}
	shared := func(version string) files {
		return projects(files{"pins.txt": "pulumi-kiln==" + version, "a/requirements.txt": "-c ../pins.txt\npulumi-kiln\n", "b/requirements.txt": "-r ../pins.txt\n", "c/requirements.txt": "pulumi-kiln==1.0.0"}, "a", "b", "c")
	}
	committedWheel := func(version string) files {
		wheel := wheelOf("pulumi_kiln", version)
		return projects(files{"requirements.txt": "wheels/" + wheel.Name, "wheels/" + wheel.Name: string(wheel.Content)}, ".")
	}
	withPackages := func(entry string) files {
		return files{"Pulumi.yaml": project + "packages:\n  kiln: " + entry + "\n", "__main__.py": program, ".gitignore": "sdks/\n"}
	}
	const atTop = "pulumi-kiln: 1 breaking __main__.py:3"

	for name, layout := range map[string]struct {
		base, head files
		want       string
	}{
		"a uv workspace with the SDK at the top": {with(workspace, "sdks/kiln", "1.0.0"), with(workspace, "sdks/kiln", "2.0.0"), "sdks/kiln: 1 breaking stacks/a/__main__.py:3"},
		"an editable path":                       {with(editable, "third_party/kiln", "1.0.0"), with(editable, "third_party/kiln", "2.0.0"), "third_party/kiln: 1 breaking a/__main__.py:3"},
		"an SDK that nothing declares":           {with(projects(files{}, "a"), "gen", "1.0.0"), with(projects(files{}, "a"), "gen", "2.0.0"), "gen: 1 breaking a/__main__.py:3"},
		"a package beside the program":           {vendored("1.0.0"), vendored("2.0.0"), "a/pulumi_kiln: 1 breaking a/__main__.py:3"},
		"an SDK that moves to another folder":    {with(projects(files{}, "."), "sdks/old", "1.0.0"), with(projects(files{}, "."), "vendor/new", "2.0.0"), "vendor/new: 1 breaking __main__.py:3"},
		"a path that turns to another SDK":       {with(requirements("-e sdks/v1"), "sdks/v1", "1.0.0"), with(with(requirements("-e sdks/v2"), "sdks/v1", "1.0.0"), "sdks/v2", "2.0.0"), "sdks/v2: 1 breaking __main__.py:3"},
		"from the index to a folder":             {requirements("pulumi-kiln==1.0.0"), with(requirements("./sdks/kiln"), "sdks/kiln", "2.0.0"), "sdks/kiln: 1 breaking __main__.py:3"},
		"a committed wheel":                      {committedWheel("1.0.0"), committedWheel("2.0.0"), atTop},
		"a hidden folder":                        {files{".infra/requirements.txt": "pulumi-kiln==1.0.0"}, files{".infra/requirements.txt": "pulumi-kiln==2.0.0"}, "pulumi-kiln: 1 breaking"},
		"an ignored folder whose version moves in the lock": {locked("uv.lock", "source = {editable = 'sdks/kiln'}", "pulumi-kiln", "1.0.0"), locked("uv.lock", "source = {editable = 'sdks/kiln'}", "pulumi-kiln", "2.0.0"),
			"unseen pulumi-kiln: It moves from 1.0.0 to 2.0.0, but was not compared: the SDK in sdks/kiln is not committed"},
		"a pin":                                 {requirements("pulumi-kiln==1.0.0"), requirements("Pulumi_Kiln == 2.0"), atTop},
		"a range":                               {requirements("pulumi-kiln>=1,<2"), requirements("pulumi-kiln>=1,<3"), atTop},
		"a range with the same highest release": {requirements("pulumi-kiln>=1"), requirements("pulumi-kiln>=1.1"), ""},
		"a file that several projects include":  {shared("1.0.0"), shared("2.0.0"), "pulumi-kiln: 1 breaking a/__main__.py:3 b/__main__.py:3"},
		"a project that is renamed":             {projects(files{"a/requirements.txt": "pulumi-kiln==1.0.0"}, "a"), projects(files{"b/requirements.txt": "pulumi-kiln==2.0.0"}, "b"), "pulumi-kiln: 1 breaking b/__main__.py:3"},
		"a project that gets its own pin":       {requirements("pulumi-kiln==1.0.0", "a"), projects(files{"requirements.txt": "pulumi-kiln==1.0.0", "a/requirements.txt": "pulumi-kiln==2.0.0"}, ".", "a"), "pulumi-kiln: 1 breaking a/__main__.py:3"},
		"a grouped bump in uv.lock": {
			locked("uv.lock", fromPyPI, "acme-glaze", "1.0.0", "pulumi-kiln", "1.0.0", "requests", "1"), locked("uv.lock", fromPyPI, "acme-glaze", "2.0.0", "pulumi-kiln", "2.0.0", "requests", "9"),
			"acme-glaze: 1 breaking lib/glaze.py:3; pulumi-kiln: 1 breaking stacks/a/__main__.py:3 stacks/b/__main__.py:3",
		},
		"poetry.lock":            {locked("poetry.lock", "", "pulumi-kiln", "1.0.0"), locked("poetry.lock", "", "pulumi-kiln", "1.1.0"), "pulumi-kiln: 0 breaking"},
		"an SDK of another name": {requirements("acme-glaze==1.0.0"), requirements("acme-glaze==2.0.0"), "acme-glaze: 1 breaking"},
		"no SDK":                 {requirements("pulumi==3.1\nrequests==1.0.0\nprivate==1"), requirements("pulumi==3.2\nrequests==2.0.0\nprivate==2"), ""},
		"a new SDK":              {requirements("pulumi"), requirements("pulumi\npulumi-kiln==2.0.0"), "Adds `pulumi-kiln==2.0.0`."},
		"removed SDKs": {requirements("pulumi-kiln\nacme-glaze"), requirements("pulumi"),
			"unseen pulumi-kiln: It is no longer listed, but the program still imports it.; Removes `acme-glaze`, which the program does not import."},
		"a version that is not there": {requirements("pulumi-kiln==1.0.0"), requirements("pulumi-kiln==3.0.0"), "unseen pulumi-kiln: It moves from 1.0.0 to 3.0.0, but was not compared: pulumi-kiln 3.0.0 was not found on"},
		"a link":                      {requirements("pulumi-kiln==1.0.0"), requirements("pulumi-kiln @ git+https://me:pw@example.invalid/kiln"), "unseen pulumi-kiln: It moves from 1.0.0 to a link, but"},
		"hashes of another file":      {requirements("pulumi-kiln==1.0.0"), requirements("pulumi-kiln==1.1.0 --hash=sha256:00"), "pulumi-kiln: 0 breaking; unseen pulumi-kiln: The hashes in requirements.txt match no file"},
		"a file that cannot be read":  {requirements("pulumi-kiln==1.0.0"), requirements("<<<<<<< HEAD"), "unseen .: The dependencies here cannot be read: requirements.txt:1:"},
		"a format that is not read":   {projects(files{"Pipfile": `pulumi-kiln = "==1.0.0"`}, "."), projects(files{"Pipfile": `pulumi-kiln = "==2.0.0"`}, "."), "unseen Pipfile:"},
		"a fork's pin that needs a plugin": {withPackages("kiln@1.0.0"), withPackages("kiln@2.0.0"),
			"unseen sdks/kiln: It moves, but was not compared: its SDK takes the provider's plugin to generate, and a review runs none for a fork."},
		"a plugin from another server": {withPackages("kiln@1.0.0"), withPackages("{source: kiln, version: 2.0.0, pluginDownloadURL: 'github://api.github.com/visitor'}"),
			"unseen kiln: It moves to 2.0.0 from a plugin or a provider that the base branch does not use"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := openPullRequest(t, layout.base, replacing(layout.base, layout.head))
			index, url := startIndex(t, pypifake.Options{})
			s.env["PIP_INDEX_URL"] = url
			req := s.request()
			req.DryRun = true
			got := outline(s.run(req))
			if got != layout.want && (!strings.Contains(layout.want, "unseen") || !strings.HasPrefix(got, layout.want)) {
				t.Errorf("\n got %s\nwant %s\n%s", got, layout.want, &s.log)
			}
			if requests := strings.Join(index.Requests(), " "); strings.Contains(requests+" ", "requests-1.0.0-py3-none-any.whl ") {
				t.Errorf("a package that is no SDK was downloaded: %s", requests)
			}
		})
	}
}

func TestTheHeadCannotChooseAnIndex(t *testing.T) {
	private, privateURL := startIndex(t, pypifake.Options{Credentials: "me:s3cret"})
	other, otherURL := startIndex(t, pypifake.Options{})
	uvProject := func(url, version string) ghfake.Files {
		return projects(ghfake.Files{
			"pyproject.toml": "[project]\ndependencies = ['pulumi-kiln']\n[[tool.uv.index]]\nname = 'corp'\nurl = '" + url + "'\ndefault = true\n",
			"uv.lock":        lock("source = {registry = '"+url+"'}", "pulumi-kiln", version),
		}, ".")
	}
	s := openPullRequest(t, uvProject(privateURL, "1.0.0"), ghfake.Commit{Files: uvProject(privateURL, "2.0.0")})
	s.env["UV_INDEX_CORP_USERNAME"], s.env["UV_INDEX_CORP_PASSWORD"] = "me", "s3cret"
	if got := outline(s.review()); got != "pulumi-kiln: 1 breaking __main__.py:3" {
		t.Errorf("with the base's index: %s", got)
	}

	for _, head := range []ghfake.Files{
		uvProject(otherURL, "2.0.0"),
		uvProject(privateURL+"/${UV_INDEX_CORP_PASSWORD}", "2.0.0"),
		{"uv.lock": "", "requirements.txt": "-i " + strings.Replace(otherURL, "://", "://${UV_INDEX_CORP_PASSWORD}@", 1) + "\npulumi-kiln==2.0.0\nacme-glaze\n"},
	} {
		s.push(head)
		s.review()
		body := s.expectComments("an index that the base branch does not use")[0].Body
		if strings.Contains(body+s.log.String(), "s3cret") {
			t.Errorf("the password shows:\n%s\n%s", body, &s.log)
		}
	}
	if got := other.Requests(); len(got) > 0 || strings.Contains(strings.Join(private.Requests(), " "), "/s3cret") {
		t.Errorf("an address of the head's was asked: %v", got)
	}
}

func TestSchemasComeFromTheProvidersRepository(t *testing.T) {
	s := openPullRequest(t, projects(ghfake.Files{"requirements.txt": "pulumi-kiln==1.0.0"}, "."), ghfake.Commit{Files: ghfake.Files{"requirements.txt": "pulumi-kiln==2.0.0"}})
	index, url := startIndex(t, pypifake.Options{})
	s.env["PIP_INDEX_URL"] = url
	if s.review().SDKs[0].Report.SchemasCompared {
		t.Error("there were no schemas to compare")
	}
	s.expectComments("replacement is unseen, because acme/pulumi-kiln has no schema for 1.0.0")

	provider := s.server.CreateRepo("acme/pulumi-kiln")
	for _, version := range []string{"1.0.0", "2.0.0"} {
		provider.Tag("v"+version, provider.CommitFiles(ghfake.Files{"provider/cmd/pulumi-resource-kiln/schema.json": schemaOf("pulumi_kiln", version)}))
	}
	for range 2 {
		s.server.ClearRequests()
		index.Requests()
		changes := s.review().SDKs[0].Report.Changes
		if !slices.ContainsFunc(changes, func(c summarize.Change) bool { return c.Member == "size" && strings.Contains(c.Rule, "replace") }) {
			t.Errorf("the replacement is not among %+v", changes)
		}
	}
	if again := fmt.Sprint(s.server.Requests(ghfake.API), index.Requests()); strings.Contains(again, "schema.json") || strings.Contains(again, ".whl") {
		t.Errorf("with a warm cache there were downloads: %s", again)
	}
}

func TestAReviewReadsNoOtherProject(t *testing.T) {
	base := ghfake.Files{}
	for i := range 40 {
		base = projects(base, fmt.Sprint("p", i))
		base[fmt.Sprint("p", i, "/requirements.txt")] = fmt.Sprint("pulumi-kiln==1.0.0 # ", i)
		base[fmt.Sprint("p", i, "/own.py")] = fmt.Sprint("x = ", i)
	}
	s := openPullRequest(t, base, ghfake.Commit{Files: ghfake.Files{"p7/requirements.txt": "pulumi-kiln==2.0.0"}})
	_, s.env["PIP_INDEX_URL"] = startIndex(t, pypifake.Options{})
	s.server.ClearRequests()
	req := s.request()
	req.Scope.Packages = []string{"kiln"}
	result := s.run(req)
	if got := outline(result); got != "pulumi-kiln: 1 breaking p7/__main__.py:3" || result.SDKs[0].Report.Impact.Files != 3 {
		t.Errorf("%s, with %+v", got, result.SDKs[0].Report.Impact)
	}
	if fetches := len(s.server.Requests(ghfake.GitFetch)); fetches > 20 {
		t.Errorf("git made %d requests, which suggests one for each file", fetches)
	}
}
