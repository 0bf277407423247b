package bridged_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/mod/module"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/ghfake"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/bridged"
	"github.com/sdkregen/sdkregen/internal/sys/git"
	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

const resourceList = "provider/cmd/pulumi-resource-notes/resources.txt"

// quickWorld has an empty module in place of the bridge.
func quickWorld(t *testing.T) *world {
	t.Parallel()
	w := newWorld(t)
	w.serve(module.Version{Path: bridge, Version: "v3.0.0"}, files{"go.mod": goMod(bridge), "bridge.go": "package bridge\n"})
	return w
}

func goMod(path string, lines ...string) string {
	return fmt.Sprintf("module %s\n\ngo 1.24.0\n\n%s\n", path, strings.Join(lines, "\n"))
}

func providerMod(lines ...string) files {
	return files{"provider/go.mod": goMod("github.com/acme/pulumi-notes/provider/v4", append(lines, "require "+bridge+" v3.0.0")...)}
}

// notesAt is the upstream's code, with the same constant in a public and an internal package.
func notesAt(path, resources string) files {
	code := fmt.Sprintf("package notes\n\nconst Resources = %q\n", resources)
	return files{"go.mod": goMod(path), "notes/notes.go": code, "internal/notes/notes.go": code, "agent.txt": "terraform\n"}
}

func (w *world) plainProvider(path, version string, more ...files) {
	w.commitProvider(fixture(w.t, "provider", path+"/notes"), providerMod("require "+path+" "+version), merge(more...))
}

// shimmedProvider also has examples that are built with the provider.
func (w *world) shimmedProvider(path, version string, more ...files) {
	shim := path + "/shim"
	w.commitProvider(fixture(w.t, "provider", shim), providerMod("require "+shim+" v0.0.0", "replace "+shim+" => ./shim"), files{
		"provider/shim/go.mod":  goMod(shim, "require "+path+" "+version),
		"provider/shim/shim.go": fmt.Sprintf("package shim\n\nimport %q\n\nconst Resources = notes.Resources\n", path+"/internal/notes"),
		"examples/go.mod":       goMod("examples", "require "+shim+" v0.0.0", "replace "+shim+" => ../provider/shim"),
		"examples/examples.go":  fmt.Sprintf("package examples\n\nimport _ %q\n", shim),
	}, merge(more...))
}

func (w *world) patchedProvider(path, tag string, more ...files) {
	w.sh(w.provider.Dir, "mkdir upstream")
	w.provider.Commit("Start", files{"README.md": ""})
	w.provider.Git("update-index", "--add", "--cacheinfo", "160000,"+w.upstream.Head(tag)+",upstream")
	w.commitProvider(fixture(w.t, "provider", path+"/notes"), fixture(w.t, "patches", ""),
		providerMod("require "+path+" "+tag, "replace "+path+" => ../upstream"), merge(more...))
}

func newCatalog(t *testing.T, github *ghfake.Server) *upstream.Catalog {
	client, err := ghclient.New(ghclient.Options{APIURL: github.APIURL})
	if err != nil {
		t.Fatal(err)
	}
	return upstream.NewCatalog(upstream.CatalogOptions{GitHub: client})
}

// find returns the one package at the head of a repository.
func (w *world) find(dir string) project.Package {
	w.t.Helper()
	repo, err := git.Open(w.t.Context(), dir, gittest.Environ())
	if err != nil {
		w.t.Fatal(err)
	}
	tree, err := repo.Tree(w.t.Context(), "HEAD")
	if err != nil {
		w.t.Fatal(err)
	}
	defer tree.Close()
	cfg, err := config.Load(tree, ".", "")
	if err != nil {
		w.t.Fatal(err)
	}
	packages, err := bridged.Find(project.Search{Tree: tree, Dir: ".", Config: cfg, Log: progress.Discard})
	if err != nil || len(packages) != 1 {
		w.t.Fatalf("found %v, %v", packages, err)
	}
	return packages[0]
}

// tryUpgrade upgrades a fresh shallow clone of the provider.
func (w *world) tryUpgrade(from, to string) (string, project.Outcome, error) {
	w.t.Helper()
	return w.tryMove("", from, to)
}

func (w *world) tryMove(pinName, from, to string) (string, project.Outcome, error) {
	w.t.Helper()
	ctx, catalog := w.t.Context(), newCatalog(w.t, w.github)
	dir := filepath.Join(w.t.TempDir(), "a café")
	w.provider.Git("clone", "--quiet", "--depth=1", "file://"+w.provider.Dir, dir)
	pkg := w.find(dir)
	pin, _ := pkg.PinNamed(pinName)
	pinned, err := pkg.Driver.Pinned(ctx, catalog, pin)
	if err != nil || pinned.String() != from {
		w.t.Fatalf("pinned at %v, %v; want %s", pinned, err, from)
	}
	release, err := catalog.Resolve(ctx, pin.Upstream, to)
	if err != nil {
		w.t.Fatal(err)
	}
	outcome, err := pkg.Driver.Upgrade(ctx, project.Workspace{
		Root: dir, Catalog: catalog, Runner: proc.NewRunner(proc.Options{Environ: w.env}),
		Getenv: func(string) string { return "" }, Log: progress.Discard,
		RemoteTags: func(context.Context) ([]string, error) { return w.remoteTags, nil },
	}, project.Move{Pin: pin, From: pinned, To: release})
	return dir, outcome, err
}

// upgrade commits a successful upgrade, and checks it as the provider's CI would.
func (w *world) upgrade(from, to, resources string) (string, project.Outcome) {
	w.t.Helper()
	dir, outcome, err := w.tryUpgrade(from, to)
	if failed, ok := errors.AsType[*proc.Error](err); ok {
		w.t.Log(failed.Tail)
	}
	if err != nil {
		w.t.Fatal(err)
	}
	if got := read(w.t, dir, resourceList); got != resources+"\n" {
		w.t.Errorf("generated from %q, want %q", got, resources)
	}
	gittest.At(w.t, dir).Commit("Upgrade", nil)
	if pinned, err := w.find(dir).Pinned(w.t.Context(), newCatalog(w.t, w.github)); err != nil || pinned.String() != to {
		w.t.Errorf("pinned at %v, %v after the upgrade", pinned, err)
	}
	w.sh(dir, `for module in provider/shim provider examples; do [ ! -d $module ] || go -C $module mod tidy -diff; done`)
	return dir, outcome
}

func TestPlainRequirement(t *testing.T) {
	w := quickWorld(t)
	w.plainProvider(notes, w.release("v1.0.0", notesAt(notes, "note")))
	w.release("v1.1.0", notesAt(notes, "note folder"))

	dir, outcome := w.upgrade("1.0.0", "1.1.0", "note folder")
	wantIn(t, read(t, dir, "provider/go.mod"), notes+" v1.1.0")
	want := project.Outcome{
		Generated: []string{"sdk/nodejs/folder.ts", "sdk/python/pulumi_notes/folder.py"},
		OtherSDKs: []string{"sdk/nodejs"},
		Schema:    []byte(`{"name": "notes"}` + "\n"),
	}
	if diff := cmp.Diff(want, outcome); diff != "" {
		t.Error(diff)
	}
}

func TestShim(t *testing.T) {
	for _, test := range []struct{ name, path, from, to string }{
		{"by tag", notes + "/v2", "2.0.0", "2.1.0"},
		{"by commit, as the module path lacks the major version", notes, "3.0.0", "3.1.0"},
		{"a new major version under the same module path", notes, "1.0.0", "2.0.0"},
		{"back to an older release", notes, "1.1.0", "1.0.0"},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := quickWorld(t)
			w.shimmedProvider(test.path, w.release("v"+test.from, notesAt(test.path, "note")))
			version := w.release("v"+test.to, notesAt(test.path, "folder"))

			dir, _ := w.upgrade(test.from, test.to, "folder")
			for _, module := range []string{"provider/shim", "provider", "examples"} {
				wantIn(t, read(t, dir, module+"/go.mod"), test.path+" "+version)
			}
		})
	}
}

func TestReplaceWithTheUpstreamItself(t *testing.T) {
	const hostless = "terraform-provider-notes"
	w := quickWorld(t)
	for _, tag := range []string{"v1.0.0", "v1.1.0"} {
		w.upstream.Publish(ghfake.Release{Tag: tag, Files: notesAt(hostless, tag)})
		w.serve(module.Version{Path: notes, Version: tag}, notesAt(hostless, tag))
	}
	w.commitProvider(fixture(t, "provider", hostless+"/notes"), providerMod("require "+hostless+" v0.0.0", "replace "+hostless+" => "+notes+" v1.0.0"))

	dir, _ := w.upgrade("1.0.0", "1.1.0", "v1.1.0")
	wantIn(t, read(t, dir, "provider/go.mod"), hostless+" => "+notes+" v1.1.0")
}

func TestNewMajorVersion(t *testing.T) {
	for _, test := range []struct {
		name, old, from string
		provide         func(*world, string, string, ...files)
	}{
		{"plain", notes + "/v2", "2.0.0", (*world).plainProvider},
		{"shim", notes + "/v2", "2.0.0", (*world).shimmedProvider},
		{"shim from v1", notes, "1.0.0", (*world).shimmedProvider},
		{"submodule", notes + "/v2", "2.0.0", (*world).patchedProvider},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := quickWorld(t)
			test.provide(w, test.old, w.release("v"+test.from, notesAt(test.old, "note")), files{
				".ci-mgmt.yaml": "extra-ld-flags: [-X " + test.old + "/version.Version=dev]\n",
			})
			w.release("v3.0.0", notesAt(notes+"/v3", "folder"))

			dir, outcome := w.upgrade(test.from, "3.0.0", "folder")
			wantIn(t, read(t, dir, "provider/go.mod"), notes+"/v3 v3.0.0", "module github.com/acme/pulumi-notes/provider/v5\n")
			if left := w.sh(dir, `git grep -h '`+notes+`' -- provider examples | grep -v '`+notes+`/v3[ /]' || true`); left != "" {
				t.Errorf("the old path is left in:\n%s", left)
			}
			wantIn(t, strings.Join(outcome.Notices, "\n"), "from version 4 to 5", "to `"+notes+"/v3`", "`.ci-mgmt.yaml` still names")
			if !outcome.Unfinished {
				t.Error("the linker flag is stale, but the upgrade counts as finished")
			}
		})
	}
}

func TestSubmodule(t *testing.T) {
	for _, test := range []struct {
		name, agent, notice string
		more                files
	}{
		{name: "the patch is rebased", agent: "terraform\n"},
		{name: "the upstream has taken the patch", agent: "pulumi\n", notice: "fewer files in `patches`"},
		{name: "a script that only applies patches", agent: "terraform\n", more: files{
			"scripts/upstream.sh": "#!/bin/sh\ngit submodule update --force --init && git -C upstream apply \"$PWD\"/patches/*\n",
		}},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := quickWorld(t)
			w.patchedProvider(notes, w.release("v1.0.0", notesAt(notes, "note")), test.more)
			w.release("v1.1.0", merge(notesAt(notes, "folder"), files{"agent.txt": test.agent}))
			w.upstream.CommitFiles(notesAt(notes, "unreleased"))

			dir, outcome := w.upgrade("1.0.0", "1.1.0", "folder")
			wantIn(t, read(t, dir, "upstream/agent.txt"), "pulumi")
			if notices := strings.Join(outcome.Notices, ""); !strings.Contains(notices, test.notice) || test.notice == "" && notices != "" {
				t.Errorf("notices: %q", notices)
			}
		})
	}
}

func TestFailures(t *testing.T) {
	for _, test := range []struct {
		name          string
		provide       func(*world, string, string, ...files)
		ours, theirs  files
		command, tail string
		want          []string
	}{
		{
			name: "the build", provide: (*world).plainProvider, theirs: files{"notes/notes.go": "package notes\n"},
			command: "make tfgen", tail: "undefined: upstream.Resources",
			want: []string{"`sdkregen run --local`"},
		},
		{
			name: "a patch", provide: (*world).patchedProvider, theirs: files{"agent.txt": "opentofu\n"},
			command: "./scripts/upstream.sh rebase -o ", tail: "CONFLICT",
			want: []string{"do not rebase onto v1.1.0", "conflict in agent.txt", "`./scripts/upstream.sh check_in`", "`make tfgen generate_sdks`"},
		},
		{
			name: "a script that commits its patches", provide: (*world).patchedProvider,
			ours: files{".sdkregen.yml": "packages:\n- name: notes\n  commands:\n    generate: git -C upstream checkout --force patched\n"},
			want: []string{"left the submodule upstream at"},
		},
		{
			name: "no target", provide: (*world).plainProvider,
			ours: files{"GNUmakefile": "tfgen:\n\t$(MAKE) -f Makefile tfgen generate_sdks\ngenerate_%: ; @true\n"},
			want: []string{"none of the targets generate_sdks", "commands.generate"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			w := quickWorld(t)
			test.provide(w, notes, w.release("v1.0.0", notesAt(notes, "note")), test.ours)
			w.release("v1.1.0", merge(notesAt(notes, "folder"), test.theirs))

			_, _, err := w.tryUpgrade("1.0.0", "1.1.0")
			wantIn(t, fmt.Sprint(err), test.want...)
			if failed, ok := errors.AsType[*proc.Error](err); ok != (test.command != "") {
				t.Errorf("got %v, want the failure of %q", err, test.command)
			} else if ok {
				wantIn(t, failed.Command+"\n"+failed.Tail, test.command, test.tail)
			}
		})
	}
}

func TestAForkNeedsAPerson(t *testing.T) {
	const fork = "github.com/pulumi/terraform-provider-notes"
	w := quickWorld(t)
	w.release("v1.1.0", notesAt(notes, "folder"))
	w.serve(module.Version{Path: fork, Version: "v1.0.0-fork.2"}, notesAt(notes, "note"))
	w.commitProvider(fixture(t, "provider", notes+"/notes"), providerMod("require "+notes+" v0.9.0", "replace "+notes+" => "+fork+" v1.0.0-fork.2"))

	packages, warned, _ := search(t, repository(files{"provider/go.mod": read(t, w.provider.Dir, "provider/go.mod")}))
	wantIn(t, warned, "a fork, "+fork)
	if !*packages[0].Upstream.AllowMajor {
		t.Error("a wrong guess of the fork's major version would hide every release")
	}

	dir, _, err := w.tryUpgrade("1.0.0", "1.1.0")
	wantIn(t, fmt.Sprint(err), "a fork, "+fork+" v1.0.0-fork.2, so a person has to upgrade it")
	if status := w.sh(dir, "git status --porcelain"); status != "" {
		t.Errorf("changed:\n%s", status)
	}
}

func TestConfigReplacesTheTargets(t *testing.T) {
	w := quickWorld(t)
	w.plainProvider(notes, w.release("v1.0.0", notesAt(notes, "note")), files{
		".sdkregen.yml": "packages:\n- name: notes\n  commands:\n    generate:\n    - echo $SDKREGEN_OLD_VERSION $SDKREGEN_TAG >" + resourceList + "\n",
	})
	w.release("v1.1.0", notesAt(notes, "folder"))
	w.upgrade("1.0.0", "1.1.0", "1.0.0 v1.1.0")
}

func TestMiseIsTrustedAndRefreshedAfterTheBump(t *testing.T) {
	w := quickWorld(t)
	tools := w.miseTool("github-acme-stamp")
	write(t, tools, files{"1.0.0/bin/stamp": "#!/bin/sh\necho old\n", "1.1.0/bin/stamp": "#!/bin/sh\necho new\n"})
	// A workflow's mise step leaves the old tools in front of mise's shims.
	w.env = append(w.env, "PATH="+filepath.Join(tools, "1.0.0", "bin")+":"+filepath.Join(tools, "..", "..", "shims")+":"+testPath())
	w.plainProvider(notes, w.release("v1.0.0", notesAt(notes, "note")), files{
		".config/mise.toml": "[env]\n_.source = 'versions.sh'\n[tools]\n'github:acme/stamp' = '{{ env.STAMP_VERSION }}'\n",
		"versions.sh":       "export STAMP_VERSION=$(sed -n 's/.*provider-notes v//p' provider/go.mod)\n",
		".mk/stamp.mk":      "tfgen: stamp\nstamp:\n\tmise install -q\n\tstamp >stamp.txt\n",
	})
	w.release("v1.1.0", notesAt(notes, "folder"))

	dir, _ := w.upgrade("1.0.0", "1.1.0", "folder")
	if got := read(t, dir, "stamp.txt"); got != "new\n" {
		t.Errorf("make ran the %q tool", got)
	}
}
