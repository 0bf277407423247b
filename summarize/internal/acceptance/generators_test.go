package acceptance

import (
	"flag"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

var update = flag.Bool("update", false, "add the embedded generator's _utilities.py to utilities.sum")

// shopSDKs returns testdata/shop.json as past generators and the embedded one write it.
func shopSDKs(t *testing.T) map[string]sdk {
	t.Helper()
	schema, err := os.ReadFile("testdata/shop.json")
	if err != nil {
		t.Fatal(err)
	}
	sdks := map[string]sdk{"embedded": generate(t, schema)}
	for _, version := range []string{"v3.0.0", "v3.90.0", "v3.145.0"} {
		archive, err := txtar.ParseFile("testdata/shop-" + version + ".txtar")
		if err != nil {
			t.Fatal(err)
		}
		files := regen.Files{}
		for _, file := range archive.Files {
			files[file.Name] = file.Data
		}
		sdks[version] = sdk{schema, files}
	}
	return sdks
}

func wantOnlyNewSpelling(t *testing.T, report *summarize.Report) {
	t.Helper()
	for _, change := range report.Changes {
		if rules.Get(rules.ID(change.Rule)).Aspect != rules.Packaging {
			t.Errorf("%s %s: %s to %s", change.Rule, change.Name(), change.Before, change.After)
		}
	}
	respelt := 0
	for _, file := range report.Files {
		switch file.Cause {
		case summarize.CauseAPI, summarize.CauseOther:
			t.Errorf("%s has the cause %s", file.Path, file.Cause)
		case summarize.CauseGenerator:
			respelt++
		}
	}
	if respelt == 0 {
		t.Error("no file is put down to the generator")
	}
}

func TestOneSchemaThroughAnyTwoGenerators(t *testing.T) {
	sdks := shopSDKs(t)
	for from, before := range sdks {
		for to, after := range sdks {
			if from != to {
				t.Run(from+" to "+to, func(t *testing.T) { wantOnlyNewSpelling(t, compare(t, before, after)) })
			}
		}
	}
}

func TestAChangeShowsThroughAChangeOfGenerator(t *testing.T) {
	sdks := shopSDKs(t)
	schema := strings.NewReplacer(`"required": ["aisleName", "status"]`, `"required": ["status"]`, `"default": 40`, `"default": 45`).Replace(string(sdks["embedded"].schema))
	after := generate(t, []byte(schema))
	for version, before := range sdks {
		got := slices.DeleteFunc(findings(compare(t, before, after)), func(line string) bool { return !strings.Contains(line, "Shelf") })
		if want := []string{"output-now-optional Shelf.aisle_name", "default-changed Shelf.depth"}; !slices.Equal(got, want) {
			t.Errorf("from %s: got %q, want %q", version, got, want)
		}
	}
}

func TestRealSchemasThroughAnOlderGenerator(t *testing.T) {
	program := testenv.Tool(t, "gen-sdk/bin/pulumi")
	for _, name := range []string{"tls-v5.0.0", "command-v1.2.1", "pulumiservice-v0.40.0", "digitalocean-v4.34.1", "azure-native-v2.41.0-subset"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			command := exec.CommandContext(t.Context(), program, "package", "gen-sdk", "--language", "python", "--out", dir, testenv.Shared(t, "schemas/"+name+".json"))
			if output, err := command.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			report, err := summarize.Compare(os.DirFS(filepath.Join(dir, "python")), generateShared(t, name).files.FS(), summarize.Options{})
			if err != nil {
				t.Fatal(err)
			}
			wantOnlyNewSpelling(t, report)
		})
	}
}

// This test fails when an upgrade of Pulumi brings a spelling that the reader does not know.
func TestTheReaderExplainsAllThatTheGeneratorWrites(t *testing.T) {
	const sums = "../pyapi/utilities.sum"
	for _, name := range []string{"tls-v5.5.1", "command-v1.2.1", "pulumiservice-v0.40.0", "iterative-v0.11.20", "azure-native-v2.41.0-subset"} {
		var reader pyapi.Reader
		for file, content := range generateShared(t, name).files {
			_, below, inPackage := strings.Cut(file, "/")
			if !inPackage || !strings.HasPrefix(path.Ext(file), ".py") {
				continue
			}
			if *update && below == pyapi.UtilitiesFile {
				addLines(t, sums, pyapi.UtilitiesSums(string(content)))
				continue
			}
			read, err := reader.Read(below, slices.Values([]string{string(content)}), nil)
			if err != nil {
				t.Errorf("%s: %s: %v", name, file, err)
			} else if read.UnknownCodeHash != 0 {
				t.Errorf("%s: %s: add this to spellings.go, or for _utilities.py run with -update: %s", name, file, read.FirstUnknownCode)
			}
		}
	}
}

func addLines(t *testing.T, file string, lines []string) {
	t.Helper()
	content, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	known := string(content)
	for _, line := range lines {
		if !strings.Contains(known, line) {
			known += line + "\n"
		}
	}
	if err := os.WriteFile(file, []byte(known), 0o644); err != nil {
		t.Fatal(err)
	}
}
