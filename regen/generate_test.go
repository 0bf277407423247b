package regen_test

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/tools/bench/plain"
)

func TestGenerateGivesPulumisBytes(t *testing.T) {
	want, err := plain.Generate(garden)
	must(t, err)
	got := generate(t, garden, regen.Options{})
	wantSameFiles(t, got, want)
	// One description, spelt for where it stands: a cache must not mix these up.
	wantText(t, got, "pulumi_garden/bed.py", "Depends on soil_kind.")
	wantText(t, got, "pulumi_garden/orchard/tree.py", "Depends on BedArgs.soil_kind.")
}

func TestNULsStayOutOfThePython(t *testing.T) {
	files := generate(t, bytes.Replace(garden, []byte("A raised bed."), []byte(`A raised\u0000 bed.`), 1), regen.Options{})
	wantText(t, files, "pulumi_garden/bed.py", "A raised bed.")
}

func TestConcurrentCallsAgree(t *testing.T) {
	want := generate(t, garden, regen.Options{})
	results := make([]regen.Files, 8)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i], _ = regen.Generate(t.Context(), garden, regen.Options{}) })
	}
	group.Wait()
	for _, got := range results {
		wantSameFiles(t, got, want)
	}
}

func TestVersionAndPackaging(t *testing.T) {
	noSection := with(t, garden, "language", "")
	bareSection := with(t, garden, "language", `{"python": {}}`)
	for name, test := range map[string]struct {
		schema     []byte
		opts       regen.Options
		file, text string
	}{
		"no version anywhere":       {garden, regen.Options{}, "pyproject.toml", `version = "0.0.0"`},
		"the schema's version":      {with(t, garden, "version", `"2.1.0"`), regen.Options{}, "pyproject.toml", `version = "2.1.0"`},
		"a short version":           {with(t, garden, "version", `"v1.10"`), regen.Options{}, "pyproject.toml", `version = "1.10.0"`},
		"the option wins":           {with(t, garden, "version", `"2.1.0"`), regen.Options{Version: "v3.0.0-beta.1"}, "pyproject.toml", `version = "3.0.0b1"`},
		"no Python section":         {noSection, regen.Options{Version: "1.10"}, "pyproject.toml", `version = "1.10.0"`},
		"a section without choices": {bareSection, regen.Options{Version: "1.2.3"}, "setup.py", `VERSION = "1.2.3"`},
		"the plugin's version":      {bareSection, regen.Options{Version: "1.2.3"}, "pulumi_garden/pulumi-plugin.json", `"version": "1.2.3"`},
	} {
		t.Run(name, func(t *testing.T) { wantText(t, generate(t, test.schema, test.opts), test.file, test.text) })
	}
}

// packageAdd takes the steps of `pulumi package add`: the CLI binds the schema, switches SupportPack on
// and hands the package to the language host as JSON.
func packageAdd(t *testing.T, text []byte) regen.Files {
	t.Helper()
	pkg, err := plain.Bind(text)
	must(t, err)
	pkg.SupportPack = true
	text, err = pkg.MarshalJSON()
	must(t, err)
	pkg, err = plain.Bind(text)
	must(t, err)
	files, err := python.GeneratePackage("pulumi-language-python", pkg, nil, nil)
	must(t, err)
	return files
}

func TestSupportPackEqualsPackageAdd(t *testing.T) {
	for _, text := range [][]byte{garden, with(t, garden, "language", "")} {
		got := generate(t, text, regen.Options{Version: "1.2.3", SupportPack: true})
		wantSameFiles(t, got, packageAdd(t, with(t, text, "version", `"1.2.3"`)))
	}
	_, err := regen.Generate(t.Context(), garden, regen.Options{SupportPack: true})
	wantRefusal(t, err, "#/version")
}

func TestReferences(t *testing.T) {
	shed := []byte(`{"name": "shed", "resources": {"shed:index:Shed": {"inputProperties": {
		"floor": {"$ref": "/garden/v2.0.0/schema.json#/types/garden:index:Size"},
		"door": {"$ref": "/garden/v2.0.0/schema.json#/resources/garden:index:Bed"}}}}}`)
	otherVersion := with(t, garden, "version", `"1.0.0"`, "types", "")
	offline := errors.New("offline")

	t.Run("the version referred to wins", func(t *testing.T) {
		given := [][]byte{otherVersion, with(t, garden, "version", `"2.0.0"`), otherVersion}
		wantText(t, generate(t, shed, regen.Options{References: given}), "pulumi_shed/shed.py", "'pulumi_garden.SizeArgs'")
	})
	t.Run("downloaded once", func(t *testing.T) {
		var asked []string
		generate(t, shed, regen.Options{Download: func(_ context.Context, name, version string) ([]byte, error) {
			asked = append(asked, name+"@"+version)
			return garden, nil
		}})
		if !slices.Equal(asked, []string{"garden@2.0.0"}) {
			t.Errorf("asked for %v", asked)
		}
	})
	t.Run("a failed download is not the schema's fault", func(t *testing.T) {
		_, err := regen.Generate(t.Context(), shed, regen.Options{Download: func(context.Context, string, string) ([]byte, error) {
			return nil, offline
		}})
		if !errors.Is(err, offline) || errors.Is(err, regen.ErrInvalidSchema) {
			t.Errorf("got %v", err)
		}
	})
	backwards := with(t, garden, "config", `{"variables": {"store": {"$ref": "/shed/v1.0.0/schema.json#/resources/shed:index:Shed"}}}`)
	for text, given := range map[string][][]byte{
		"the schema of garden 2.0.0, which was not given": nil,
		"type garden:index:Size not found":                {otherVersion},
		"in referenced schema 1: line 1, column 2":        {[]byte("{]")},
		"refers back to itself":                           {backwards, shed},
	} {
		_, err := regen.Generate(t.Context(), shed, regen.Options{References: given})
		wantRefusal(t, err, text)
	}
}

func TestCancelledGenerationWritesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	dir := filepath.Join(t.TempDir(), "sdk")
	_, err := regen.Update(ctx, dir, garden, regen.Options{Progress: func(int, int) { cancel() }})
	if !errors.Is(err, context.Canceled) || errors.Is(err, regen.ErrInvalidSchema) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the folder was made: %v", err)
	}
}

func TestProgressRisesToItsTotal(t *testing.T) {
	var seen []float64
	generate(t, garden, regen.Options{Progress: func(done, total int) { seen = append(seen, float64(done)/float64(total)) }})
	if !slices.IsSorted(seen) || seen[0] != 0 || seen[len(seen)-1] != 1 {
		t.Errorf("progress was %v", seen)
	}
}

func TestFilesAsFS(t *testing.T) {
	must(t, fstest.TestFS(generate(t, garden, regen.Options{}).FS(), "pyproject.toml", "pulumi_garden/orchard/tree.py"))
	must(t, fstest.TestFS(regen.Files{}.FS()))
}

func TestInspect(t *testing.T) {
	got, err := regen.Inspect([]byte("name: dns\nversion: 1.10\nnamespace: acme\n" +
		"parameterization: {baseProvider: {name: terraform-provider, version: 1.1.3}, parameter: e30=}"))
	must(t, err)
	want := regen.Info{Name: "dns", Version: "1.10", Namespace: "acme", Parameterization: &regen.Parameterization{
		BaseName: "terraform-provider", BaseVersion: "1.1.3", Parameter: []byte("{}"),
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestGeneratorVersionIsTheOneInGoMod(t *testing.T) {
	goMod, err := os.ReadFile(filepath.Join(testenv.Root(), "go.mod"))
	must(t, err)
	if !strings.Contains(string(goMod), "github.com/pulumi/pulumi/pkg/v3 "+regen.GeneratorVersion()+"\n") {
		t.Errorf("go.mod does not require %s", regen.GeneratorVersion())
	}
}
