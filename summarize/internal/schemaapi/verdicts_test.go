package schemaapi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/summarize/internal/analysis"
	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
	"github.com/sdkregen/sdkregen/summarize/internal/schemaapi"
)

// twoSchemas makes both versions from one text, in which <old|new> marks what differs.
func twoSchemas(text string) (oldSchema, newSchema []byte) {
	var before, after strings.Builder
	for text = `{"name":"acme",` + text + `}`; text != ""; {
		same, rest, _ := strings.Cut(text, "<")
		old, rest, _ := strings.Cut(rest, "|")
		current, rest, _ := strings.Cut(rest, ">")
		before.WriteString(same + old)
		after.WriteString(same + current)
		text = rest
	}
	return []byte(before.String()), []byte(after.String())
}

func disk(body string) string { return `"resources":{"acme:index:Disk":{` + body + `}}` }

func TestVerdicts(t *testing.T) {
	const part = `{"$ref":"#/types/acme:index:Part"}`
	for _, test := range []struct {
		name, schema string
		// want are the breaking changes and the warnings of all languages.
		want []string
	}{
		{"an input goes from integer to number", disk(`"inputProperties":{"size":{"type":"<integer|number>"}}`), []string{
			"go breaking input-type-widened Disk.Size *int → *float64",
			"dotnet warning input-type-widened Disk.Size int? → double?",
			"java breaking input-type-widened Disk.size Optional<Integer> → Optional<Double>",
		}},
		{"a text output becomes required", disk(`"properties":{"zone":{"type":"string"}}<|,"required":["zone"]>`), []string{
			"go breaking output-now-required Disk.Zone *string → string",
			"java breaking output-now-required Disk.zone Optional<String> → String",
		}},
		{"a number output becomes required", disk(`"properties":{"size":{"type":"integer"}}<|,"required":["size"]>`), []string{
			"go breaking output-now-required Disk.Size *int → int",
			"dotnet breaking output-now-required Disk.Size int? → int",
			"java breaking output-now-required Disk.size Optional<Integer> → Integer",
		}},
		{
			"a nested list becomes required",
			disk(`"properties":{"part":`+part+`}`) +
				`,"types":{"acme:index:Part":{"type":"object","properties":{"zones":{"type":"array","items":{"type":"string"}}}<|,"required":["zones"]>}}`,
			nil,
		},
		{"a property gets a name for C#", disk(`"inputProperties":{"size":{"type":"integer"<|,"language":{"csharp":{"name":"Bytes"}}>}}`), []string{
			"dotnet breaking input-renamed Disk.Size int? → int?",
		}},
		{"a resource gets a name for C#", disk(`<|"language":{"csharp":{"name":"Volume"}}>`), []string{
			"dotnet breaking resource-moved Disk Disk → Volume",
		}},
		{
			"a module gets another namespace",
			`"language":{"csharp":{"namespaces":{"blockstore":"<Blockstore|BlockStore>"}}},"resources":{"acme:blockstore:Disk":{}}`,
			[]string{"dotnet breaking resource-moved Blockstore.Disk Blockstore.Disk → BlockStore.Disk"},
		},
		{
			"a new resource takes a function's name",
			`"resources":{<|"acme:index:Disk":{}>},"functions":{"acme:index:getDisk":{"outputs":{"properties":{"id":{"type":"string"}}}}}`,
			[]string{"go breaking function-moved GetDisk GetDisk → LookupDisk"},
		},
		{
			"a new resource takes a type's name",
			`"resources":{"acme:index:Disk":{"properties":{"part":` + part + `}}<|,"acme:index:Part":{}>},` +
				`"types":{"acme:index:Part":{"type":"object","properties":{"size":{"type":"integer"}}}}`,
			[]string{"go breaking output-type-changed Disk.Part *Part → *PartType"},
		},
		{
			"a function starts to return a resource's type",
			`"language":{"csharp":{"compatibility":"tfbridge20"}},` + disk(`"properties":{"part":`+part+`}`) +
				`,"functions":{<|"acme:index:getParts":{"outputs":{"properties":{"first":` + part + `}}}>},` +
				`"types":{"acme:index:Part":{"type":"object","properties":{"size":{"type":"integer"}}}}`,
			[]string{"dotnet breaking output-type-changed Disk.Part Outputs.Part? → Outputs.PartResult?"},
		},
		{
			"an input that took an enum or text takes only text",
			disk(`"inputProperties":{"tier":<{"oneOf":[{"type":"string"},{"$ref":"#/types/acme:index:Tier"}]}|{"type":"string"}>}`) +
				`,"types":{"acme:index:Tier":{"type":"string","enum":[{"value":"fast"}]}}`,
			[]string{
				"dotnet breaking input-type-changed Disk.Tier InputUnion<string, Tier>? → string?",
				"java breaking input-type-changed Disk.tier Optional<Either<String, enums.Tier>> → Optional<String>",
			},
		},
		{"a plain input takes an Output too", disk(`"inputProperties":{"size":{"type":"integer"<,"plain":true|>}}`), []string{
			"go breaking input-type-widened Disk.Size *int → Input[*int]",
		}},
		{"a constant changes", disk(`"inputProperties":{"kind":{"type":"string","const":"<a|b>"}},"requiredInputs":["kind"]`), []string{
			`nodejs warning default-changed Disk.kind "a" → "b"`,
			`nodejs breaking input-type-changed Disk.kind "a" → "b"`,
			`go warning default-changed Disk.Kind "a" → "b"`,
			`dotnet warning default-changed Disk.Kind "a" → "b"`,
			`java warning default-changed Disk.kind "a" → "b"`,
		}},
		{
			"the bridge says that an output is always set",
			disk(`"properties":{"part":`+part+`}`) +
				`,"types":{"acme:index:Part":{"type":"object","properties":{"size":{"type":"integer"}},"language":{"nodejs":{"requiredOutputs":[<"size"|>]}}}}`,
			[]string{"nodejs breaking output-now-optional types.output.Part.size number → number | undefined"},
		},
		{
			"another package's major version",
			disk(`"properties":{"bucket":{"$ref":"/aws/<v6.1.0|v7.0.0>/schema.json#/resources/aws:s3%2Fbucket:Bucket"}}`),
			[]string{"go breaking output-type-changed Disk.Bucket *aws:s3/bucket:Bucket@v6 → *aws:s3/bucket:Bucket@v7"},
		},
		{
			"a function gets its first input",
			`"functions":{"acme:index:getZones":{<|"inputs":{"properties":{"region":{"type":"string"}}},>"outputs":{"properties":{"id":{"type":"string"}}}}}`,
			[]string{
				"nodejs breaking signature-changed getZones () result → (args) result",
				"go breaking signature-changed GetZones () result → (args) result",
				"dotnet breaking signature-changed GetZones () result → (args) result",
				"java breaking signature-changed AcmeFunctions.getZones () result → (args) result",
			},
		},
		{"a function returns another plain type", `"functions":{"acme:index:count":{"outputs":{"type":"<integer|number>"}}}`, []string{
			"go breaking signature-changed Count () int → () float64",
			"dotnet breaking signature-changed Count () int → () double",
			"java breaking signature-changed AcmeFunctions.count () Integer → () Double",
		}},
		{"the import path", `"language":{"go":{"importBasePath":"example.com/sdk/<v4|v5>/go/acme"}}`, []string{
			"go breaking package-renamed example.com/sdk/v4/go/acme example.com/sdk/v4/go/acme → example.com/sdk/v5/go/acme",
		}},
		{"only descriptions and the layout", disk(`"description":"<One|Two>",<| >"inputProperties":{"size":{"type":"integer","description":"<a|b>"}}`), nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			oldSchema, newSchema := twoSchemas(test.schema)
			var got []string
			for _, language := range schemaapi.Languages {
				for _, found := range judge(t, language.ID, oldSchema, newSchema) {
					if f := found.Finding; found.Level == rules.Breaking || found.Level == rules.Warning {
						name := api.Join(api.Join(f.Module, f.Owner), f.Member)
						got = append(got, fmt.Sprintf("%s %s %s %s %s → %s", language.ID, found.Level, f.Rule, name, f.Before, f.After))
					}
				}
			}
			if diff := cmp.Diff(test.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestWhatCannotBeJudgedSaysWhy(t *testing.T) {
	for schema, want := range map[string]string{
		`"resources":{"<acme:index:Disk|Disk>":{}}`:            `the new schema cannot be read: the token "Disk" is not package:module:name`,
		`"resources":<[]|{}>`:                                  "the old schema cannot be read: resources: expected an object",
		disk(`"required":<[]|"size">`):                         "the new schema cannot be read: resources: acme:index:Disk: ",
		`"meta":{"moduleFormat":"<(.*)|(>"}`:                   "the new schema cannot be read: meta: moduleFormat: ",
		`"types":{<}|>`:                                        "the new schema cannot be read: ",
		`"language":{"go":{"importBasePath":<"a"|1>}}`:         "in the new schema, language.go cannot be read: ",
		`"language":{"go":{"generics":"<none|side-by-side>"}}`: "language.go.generics changed",
	} {
		schemas, err := schemaapi.Read(twoSchemas(schema))
		if err == nil {
			_, err = schemas.In(schemaapi.Find("go"))
		}
		if err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", schema, err, want)
		}
	}
}

// A schema may be anything that is JSON, since a pull request's is read before any generator has seen it.
func FuzzAnySchemaIsJudgedOrRefused(f *testing.F) {
	odd := readFile(f, "testdata/odd-names.json")
	f.Add(odd, []byte(`{"provider":null,"resources":{"a:b:C":{"properties":{"x":null,"y":{"type":"array"},"z":{"oneOf":[null]}},"methods":{"":"a:b:c"}}},
		"functions":{"a:b:c":{"outputs":{"$ref":"#/types/a:b:D"}}},"types":{"a:b:D":{"properties":{"d":{"$ref":"#/types/a:b:D"},"e":{"oneOf":[]}}},"a:b:E":{"enum":[{}]}}}`))
	f.Add(odd, []byte("\ufeff"+strings.ReplaceAll(string(odd), `"integer"`, `"number"`)))
	f.Fuzz(func(t *testing.T, oldSchema, newSchema []byte) {
		schemas, err := schemaapi.Read(oldSchema, newSchema)
		if err != nil {
			return
		}
		for _, language := range schemaapi.Languages {
			_, _ = analysis.JudgeLanguage(schemas, language)
			if findings := judgeUnlessRefused(newSchema, language); len(findings) > 0 {
				t.Errorf("in %s, a schema differs from itself: %+v", language.ID, findings[0])
			}
		}
	})
}

func judgeUnlessRefused(schema []byte, language *schemaapi.Language) []analysis.LanguageFinding {
	schemas, _ := schemaapi.Read(schema, schema)
	findings, _ := analysis.JudgeLanguage(schemas, language)
	return findings
}
