package summarize_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// inAllLanguages compares two schemas and the Python SDKs that they give.
func inAllLanguages(t *testing.T, oldSchema, newSchema []byte, opts summarize.Options) *summarize.Report {
	t.Helper()
	var sdks []regen.Files
	for _, schema := range [][]byte{oldSchema, newSchema} {
		files, err := regen.Generate(t.Context(), schema, regen.Options{})
		if err != nil {
			t.Fatal(err)
		}
		sdks = append(sdks, files)
	}
	opts.OldSchema, opts.NewSchema, opts.Languages = oldSchema, newSchema, summarize.Languages()
	return explained(t, sdks[0].FS(), sdks[1].FS(), opts)
}

func diskSchema(body string) []byte {
	return []byte(`{"name":"acme","resources":{"acme:storage:Disk":{` + body + `}}}`)
}

func bumpsOf(report *summarize.Report) string {
	bumps := string(report.Bump)
	for _, language := range report.Languages {
		bumps += fmt.Sprintf(", %s %s", language.Language, language.Bump)
	}
	return bumps
}

func TestTheVerdictFollowsTheWorstLanguage(t *testing.T) {
	const (
		integer  = `"inputProperties":{"diskSize":{"type":"integer"}}`
		number   = `"inputProperties":{"diskSize":{"type":"number"}}`
		renamed  = `"inputProperties":{"diskSize":{"type":"integer","language":{"csharp":{"name":"Bytes"}}}}`
		optional = `"properties":{"zone":{"type":"string"}}`
		required = optional + `,"required":["zone"]`
	)
	type accept = map[string][]string
	for _, test := range []struct {
		name, before, after string
		opts                summarize.Options
		verdict, bumps      string
		breaking            int
	}{
		{
			name: "integer to number", before: integer, after: number, breaking: 1,
			verdict: "Python: no breaking changes, 1 harmless change. 1 breaking change only in Go and Java; 1 warning only in .NET. Suggested bump: major.",
			bumps:   "major, nodejs patch, go major, dotnet minor, java major",
		},
		{
			name: "an output becomes required", before: optional, after: required, breaking: 1,
			verdict: "Python: no breaking changes, 1 harmless change. 1 breaking change only in Go and Java. Suggested bump: major.",
			bumps:   "major, nodejs patch, go major, dotnet patch, java major",
		},
		{
			name: "a name in C#", before: integer, after: renamed, breaking: 1,
			verdict: "Python: no API changes. 1 breaking change only in .NET. Suggested bump: major.",
			bumps:   "major, nodejs none, go none, dotnet major, java none",
		},
		{
			name: "what breaks Python too is said once", before: integer, breaking: 1,
			verdict: "1 breaking change. Suggested bump: major.",
			bumps:   "major, nodejs major, go major, dotnet major, java major",
		},
		{
			name: "accepted by its Python name", before: integer,
			opts:    summarize.Options{Accept: accept{"input-removed": {"storage.Disk.disk_size"}}},
			verdict: "1 accepted change. Suggested bump: patch.",
			bumps:   "patch, nodejs patch, go patch, dotnet patch, java patch",
		},
		{
			name: "accepted in one language", before: optional, after: required, breaking: 1,
			opts:    summarize.Options{Accept: accept{"output-now-required": {"storage.Disk.Zone"}}},
			verdict: "Python: no breaking changes, 1 harmless change. 1 breaking change only in Java. Suggested bump: major.",
			bumps:   "major, nodejs patch, go patch, dotnet patch, java major",
		},
		{
			name: "accepted where Python has no change", before: integer, after: renamed,
			opts:    summarize.Options{Accept: accept{"input-renamed": {"Storage.Disk.DiskSize"}}},
			verdict: "No changes to the Python SDK.",
			bumps:   "patch, nodejs none, go none, dotnet patch, java none",
		},
		{
			name: "a rule's level in the config holds for all", before: optional, after: required,
			opts:    summarize.Options{Rules: map[string]string{"output-now-required": "warning"}},
			verdict: "No breaking changes, 1 warning. Suggested bump: minor.",
			bumps:   "minor, nodejs minor, go minor, dotnet minor, java minor",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			report := inAllLanguages(t, diskSchema(test.before), diskSchema(test.after), test.opts)
			want := []any{test.verdict, test.bumps, test.breaking}
			if diff := cmp.Diff(want, []any{report.Verdict(), bumpsOf(report), report.Count(summarize.LevelBreaking)}); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

// Real releases have removals, renames, list flips and enums. Each must be matched with Python's finding.
func TestOnlyWhatPythonLacksIsOnlyHere(t *testing.T) {
	for _, test := range []struct{ before, after, rules string }{
		{"tls-v4.4.0", "tls-v4.5.0", "output-now-optional"},
		{"tls-v4.11.4", "tls-v5.0.0", "package-renamed output-now-required"},
		{"random-v4.9.0", "random-v4.10.0", "output-now-optional"},
		{"command-v0.7.2", "command-v1.2.1", ""},
		{"pulumiservice-v0.39.0", "pulumiservice-v0.40.0", "input-type-widened output-now-required"},
	} {
		report := inAllLanguages(t, testenv.ReadShared(t, "schemas/"+test.before+".json"), testenv.ReadShared(t, "schemas/"+test.after+".json"), summarize.Options{})
		got, want := map[string]bool{}, map[string]bool{}
		for _, rule := range strings.Fields(test.rules) {
			want[rule] = true
		}
		for _, language := range report.Languages {
			for _, change := range language.Changes {
				if change.OnlyHere {
					got[change.Rule] = true
				}
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s to %s (-want +got):\n%s", test.before, test.after, diff)
		}
	}
}

func TestALanguageThatCannotBeJudgedIsNamed(t *testing.T) {
	for reason, schema := range map[string][]byte{
		"the two schemas could not be compared":                                      nil,
		`the new schema cannot be read: the token "Disk" is not package:module:name`: []byte(`{"resources":{"Disk":{}}}`),
	} {
		report := explained(t, fstest.MapFS{}, fstest.MapFS{}, summarize.Options{Languages: []string{"java", "go", "go"}, OldSchema: diskSchema(""), NewSchema: schema})
		var text strings.Builder
		_ = report.WriteText(&text, false)
		want := "Python: no API changes. Go and Java could not be judged.\n\nOnly in other languages\n- Go and Java, not judged: " + reason + ".\n"
		if text.String() != want || bumpsOf(report) != "none, go unknown, java unknown" {
			t.Errorf("got %s and:\n%s", bumpsOf(report), text.String())
		}
	}
	_, err := summarize.Compare(fstest.MapFS{}, fstest.MapFS{}, summarize.Options{Languages: []string{"rust"}})
	if !errors.Is(err, summarize.ErrInvalidInput) || !strings.Contains(err.Error(), "use nodejs, go, dotnet, java") {
		t.Errorf("got %v", err)
	}
}

func TestEveryFormatShowsWhatBreaksOnlyElsewhere(t *testing.T) {
	const name = "<img src=x> @someone"
	var before, after []string
	for i := range 200 {
		before = append(before, fmt.Sprintf(`"size%03d":{"type":"integer"}`, i))
		after = append(after, fmt.Sprintf(`"size%03d":{"type":"integer","language":{"csharp":{"name":"%s%03d"}}}`, i, name, i))
	}
	schemaOf := func(inputs []string) []byte {
		return diskSchema(`"inputProperties":{` + strings.Join(inputs, ",") + `}`)
	}
	made := inAllLanguages(t, schemaOf(before), schemaOf(after), summarize.Options{})

	// A saved report must give the same.
	var saved, text, whole, cut, page strings.Builder
	var report summarize.Report
	err := errors.Join(made.WriteJSON(&saved), json.Unmarshal([]byte(saved.String()), &report), report.WriteText(&text, false),
		report.WriteMarkdown(&whole, summarize.MarkdownOptions{}), report.WriteMarkdown(&cut, summarize.MarkdownOptions{Limit: 1000}),
		report.WriteHTML(&page, fstest.MapFS{}, fstest.MapFS{}))
	if err != nil {
		t.Fatal(err)
	}
	for format, test := range map[string]struct {
		got        string
		has, lacks []string
	}{
		"text":     {text.String(), []string{"- .NET, breaking: 200 inputs were renamed: Storage.Disk.Size000 → ", " and 197 more.", "have every name"}, []string{"Size003"}},
		"markdown": {whole.String(), []string{"### Only in other languages\n- **.NET, breaking:** 200 inputs", "  - `Storage.Disk.Size199` → `"}, []string{" @someone"}},
		"cut":      {cut.String(), []string{"**.NET, breaking:** 200 inputs", "lines on other languages"}, []string{"Size199"}},
		"html":     {page.String(), []string{"<li>.NET, breaking: 200 inputs were renamed", "<li>Storage.Disk.Size199 → &lt;img"}, []string{name}},
	} {
		for _, want := range test.has {
			if !strings.Contains(test.got, want) {
				t.Errorf("%s lacks %q:\n%.1000s", format, want, test.got)
			}
		}
		for _, unwanted := range test.lacks {
			if strings.Contains(test.got, unwanted) {
				t.Errorf("%s has %q", format, unwanted)
			}
		}
	}
}
