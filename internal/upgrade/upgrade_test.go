package upgrade_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/config"
	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/internal/upgrade"
	"github.com/sdkregen/sdkregen/internal/upstream"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

var v1, v2, withdrawn = semver.MustParse("1.0.0"), semver.MustParse("2.0.0"), semver.MustParse("0.9.0")

// boxes is a driver whose upstream has the resource Crate at 1.0.0, and Parcel in its place at 2.0.0.
type boxes struct {
	project.Driver
}

func schemaOf(version *semver.Version) project.Schema {
	resource := map[string]string{"1.0.0": `"box:index:Crate": {}`, "2.0.0": `"box:index:Parcel": {"inputProperties": {"weight": {"type": "number"}}}`}[version.String()]
	return project.Schema{Data: []byte(`{"name": "box", "resources": {` + resource + `}}`), Options: regen.Options{Version: version.String()}}
}

func (boxes) Schema(_ context.Context, _ project.Workspace, release upstream.Release) (project.Schema, error) {
	if release.Version.Equal(withdrawn) {
		return project.Schema{}, errors.New("no such release")
	}
	return schemaOf(release.Version), nil
}

func (boxes) Upgrade(ctx context.Context, ws project.Workspace, move project.Move) (project.Outcome, error) {
	schema := schemaOf(move.To.Version)
	generated, err := project.WriteSDK(ctx, ws, box(), schema, nil)
	return project.Outcome{Generated: generated, Schema: schema.Data}, err
}

func box() project.Package {
	return project.Package{Name: "box", Dir: ".", SDK: "sdk", SchemaFile: "schema.json", Embedded: true, Driver: boxes{}}
}

// repositoryAt has the SDK of a version, and further files as pairs of a name and a text.
func repositoryAt(t *testing.T, version *semver.Version, more ...string) fstest.MapFS {
	t.Helper()
	repository := fstest.MapFS{}
	if version != nil {
		schema := schemaOf(version)
		files, err := regen.Generate(t.Context(), schema.Data, schema.Options)
		if err != nil {
			t.Fatal(err)
		}
		for name, content := range files {
			repository[path.Join("sdk", name)] = &fstest.MapFile{Data: content}
		}
	}
	for i := 0; i < len(more); i += 2 {
		repository[more[i]] = &fstest.MapFile{Data: []byte(more[i+1])}
	}
	return repository
}

func checkoutOf(t *testing.T, pkg project.Package, repository fs.FS) project.Workspace {
	t.Helper()
	ws := project.Workspace{Root: t.TempDir(), Log: progress.Discard, Runner: pkg.Runner(os.Environ(), nil)}
	if err := os.CopyFS(ws.Root, repository); err != nil {
		t.Fatal(err)
	}
	return ws
}

func moveToV2(from *semver.Version) project.Move {
	return project.Move{From: from, To: upstream.Release{Version: v2, Tag: "v2.0.0"}}
}

func TestApply(t *testing.T) {
	const note = `echo $SDKREGEN_OLD_VERSION $SDKREGEN_TAG $(ls sdk/pulumi_box | grep -E 'crate|parcel') >>steps`
	for _, test := range []struct {
		name, sdk      string
		from           *semver.Version
		commands       config.Commands
		steps, failure string
		oldSchema      bool
	}{
		{name: "commands around it", from: v1, commands: config.Commands{Before: []string{note}, After: []string{note}},
			steps: "1.0.0 v2.0.0 crate.py\n1.0.0 v2.0.0 parcel.py\n", oldSchema: true},
		{name: "no pin yet", commands: config.Commands{After: []string{note}}, steps: "v2.0.0 parcel.py\n"},
		{name: "the old schema is gone", from: withdrawn, commands: config.Commands{After: []string{note}}, steps: "0.9.0 v2.0.0 parcel.py\n"},
		{name: "a failure before", from: v1, commands: config.Commands{Before: []string{"exit 4"}, After: []string{note}}, failure: "exit status 4"},
		{name: "a failure after", from: v1, commands: config.Commands{After: []string{"exit 5", note}}, failure: "exit status 5"},
		{name: "the SDK is outside", from: v1, sdk: "../sdk", commands: config.Commands{Before: []string{note}}, failure: "outside the repository"},
	} {
		t.Run(test.name, func(t *testing.T) {
			pkg := box()
			pkg.Commands = test.commands
			if test.sdk != "" {
				pkg.SDK = test.sdk
			}
			ws := checkoutOf(t, pkg, repositoryAt(t, v1))
			result, err := upgrade.Apply(t.Context(), ws, pkg, moveToV2(test.from))
			if (err == nil) != (test.failure == "") || !strings.Contains(fmt.Sprint(err), test.failure) {
				t.Fatalf("got %v, want %q", err, test.failure)
			}
			if steps, _ := os.ReadFile(filepath.Join(ws.Root, "steps")); string(steps) != test.steps {
				t.Errorf("the commands saw %q, want %q", steps, test.steps)
			}
			if err != nil {
				return
			}
			report, err := result.Compare(t.Context(), ws, repositoryAt(t, v1), ws.Files(), summarize.Options{})
			if err != nil || report.SchemasCompared != test.oldSchema {
				t.Errorf("got %+v and %v, want schemas compared: %t", report, err, test.oldSchema)
			}
		})
	}
}

// slowBoxes gives neither schema before both are asked for.
type slowBoxes struct {
	boxes
	asked   *sync.WaitGroup
	failure error
}

func (s slowBoxes) Schema(ctx context.Context, ws project.Workspace, release upstream.Release) (project.Schema, error) {
	s.asked.Done()
	s.asked.Wait()
	return s.boxes.Schema(ctx, ws, release)
}

func (s slowBoxes) Stage(ctx context.Context, ws project.Workspace, move project.Move) (func() (project.Outcome, error), error) {
	_, _ = s.Schema(ctx, ws, move.To)
	return func() (project.Outcome, error) { return s.Upgrade(ctx, ws, move) }, s.failure
}

func TestTwoSchemasComeSideBySideAndLeaveNoFiles(t *testing.T) {
	upgrade.AssumeEnoughMemory(t)
	for _, failure := range []error{nil, errors.New("no such release")} {
		pkg, driver := box(), slowBoxes{asked: new(sync.WaitGroup), failure: failure}
		driver.asked.Add(2)
		pkg.Driver = driver
		ws, temporary := checkoutOf(t, pkg, repositoryAt(t, nil)), t.TempDir()
		t.Setenv("TMPDIR", temporary)
		result, err := upgrade.Apply(t.Context(), ws, pkg, moveToV2(v1))
		if !errors.Is(err, failure) {
			t.Fatalf("got %v, want %v", err, failure)
		}
		if err == nil {
			report, err := result.Compare(t.Context(), ws, nil, ws.Files(), summarize.Options{})
			if err != nil || report.Changes[0].Name() != "Crate" {
				t.Errorf("got %+v and %v, want the removal of Crate", report, err)
			}
			result.Close()
		}
		if left, _ := os.ReadDir(temporary); len(left) > 0 {
			t.Errorf("%v is left", left)
		}
	}
}

func TestCompare(t *testing.T) {
	const replaced, first = "resource-removed Crate, resource-added Parcel", "resource-added Parcel"
	withSchema := func(version *semver.Version) fs.FS {
		return repositoryAt(t, version, "schema.json", string(schemaOf(version).Data))
	}
	for _, test := range []struct {
		name          string
		before, after upgrade.Side
		plugin        bool
		want          string
		schemas       bool
	}{
		{name: "committed SDKs", before: upgrade.Side{Files: repositoryAt(t, v1)}, after: upgrade.Side{Files: repositoryAt(t, v2)}, want: replaced},
		{name: "committed schemas", before: upgrade.Side{Files: withSchema(v1)}, after: upgrade.Side{Files: withSchema(v2)}, want: replaced, schemas: true},
		{name: "a broken schema", before: upgrade.Side{Files: withSchema(v1)}, after: upgrade.Side{Files: repositoryAt(t, v2, "schema.json", "{")}, want: replaced},
		{name: "no SDK on either side", before: upgrade.Side{Version: v1}, after: upgrade.Side{Version: v2}, want: replaced, schemas: true},
		{name: "only a README of the old SDK", before: upgrade.Side{Files: repositoryAt(t, nil, "sdk/README.md", ""), Version: v1},
			after: upgrade.Side{Files: withSchema(v2)}, want: replaced, schemas: true},
		{name: "the first SDK", after: upgrade.Side{Files: repositoryAt(t, v2)}, want: first},
		{name: "the old schema is gone", before: upgrade.Side{Version: withdrawn}, after: upgrade.Side{Version: v2}},
		{name: "a plugin may not run", before: upgrade.Side{Version: v1}, after: upgrade.Side{Version: v2}, plugin: true},
	} {
		t.Run(test.name, func(t *testing.T) {
			pkg := box()
			pkg.RunsCode = test.plugin
			report, err := upgrade.Compare(t.Context(), project.Workspace{Log: progress.Discard}, pkg, test.before, test.after, summarize.Options{})
			if test.want == "" {
				if !errors.Is(err, upgrade.ErrNoSDK) || !strings.Contains(err.Error(), "box "+test.before.Version.String()) {
					t.Errorf("got %v, want ErrNoSDK with the name and version", err)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			var found []string
			for _, change := range report.Changes {
				if change.Owner == "Crate" || change.Owner == "Parcel" {
					found = append(found, change.Rule+" "+change.Owner)
				}
			}
			if got := strings.Join(found, ", "); got != test.want || report.SchemasCompared != test.schemas {
				t.Errorf("got %q with schemas %t, want %q with %t", got, report.SchemasCompared, test.want, test.schemas)
			}
		})
	}
}
