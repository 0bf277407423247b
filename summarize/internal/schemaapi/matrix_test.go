package schemaapi_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/summarize/internal/analysis"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
	"github.com/sdkregen/sdkregen/summarize/internal/schemaapi"
)

// shape is a type of the schema, with what a TypeScript program writes for it and reads it as.
type shape struct{ name, schema, values, readAs string }

// The two types come first in the alphabet. If apidiff met a field before them, it would take a change of its type for a rename.
const (
	enumType   = `{"$ref":"#/types/acme:index:Aisle"}`
	objectType = `{"$ref":"#/types/acme:index:Address"}`
)

var shapes = []shape{
	{"Text", `{"type":"string"}`, `"text"`, "string"},
	{"Int", `{"type":"integer"}`, `1`, "number"},
	{"Number", `{"type":"number"}`, `1.5`, "number"},
	{"Enum", enumType, `"fast"`, `"fast"`},
	{"TextOrEnum", `{"oneOf":[{"type":"string"},` + enumType + `]}`, `"text"`, "string"},
	{"TextOrInt", `{"oneOf":[{"type":"string"},{"type":"integer"}]}`, `"text", 1`, "string | number"},
	{"Any", `{"$ref":"pulumi.json#/Any"}`, `Symbol()`, "symbol"},
	{"Ints", `{"type":"array","items":{"type":"integer"}}`, `[1]`, "number[]"},
	{"Numbers", `{"type":"array","items":{"type":"number"}}`, `[1.5]`, "number[]"},
	{"Map", `{"type":"object","additionalProperties":{"type":"string"}}`, `{key: "text"}`, "Record<string, string>"},
	{"Object", objectType, `{count: 1}`, "{count: number}"},
}

// step is one property's change. Its name says what the change is: "textToInt", "mapNowOptional".
type step struct {
	name                     string
	old, new                 shape
	oldOptional, newOptional bool
}

// steps changes every shape into every other, and makes each optional and required.
func steps() []step {
	var all []step
	for _, old := range shapes {
		name := strings.ToLower(old.name[:1]) + old.name[1:]
		all = append(all, step{name + "NowOptional", old, old, false, true}, step{name + "NowRequired", old, old, true, false})
		for _, current := range shapes {
			if current != old {
				all = append(all, step{name: name + "To" + current.name, old: old, new: current})
			}
		}
	}
	return all
}

// position is a definition that has a property for every step.
type position struct {
	token, goType, nodeType string
	isInput                 bool
}

var positions = []position{
	{"acme:index:Taker", "TakerArgs", "sdk.TakerArgs", true},
	{"acme:index:TakerPart", "TakerPartArgs", "sdk.types.input.TakerPartArgs", true},
	{"acme:index:ask", "AskArgs", "sdk.AskArgs", true},
	{"acme:index:AskPart", "AskPart", "sdk.types.input.AskPart", true},
	{"acme:index:Giver", "Giver", "sdk.Giver", false},
	{"acme:index:GiverPart", "GiverPart", "sdk.types.output.GiverPart", false},
	{"acme:index:answer", "AnswerResult", "sdk.AnswerResult", false},
}

// matrixSchema has every step in every position, before or after the change.
func matrixSchema(isNew bool) []byte {
	properties, required := map[string]json.RawMessage{}, []string{}
	for _, s := range steps() {
		current, optional := s.old, s.oldOptional
		if isNew {
			current, optional = s.new, s.newOptional
		}
		properties[s.name] = json.RawMessage(current.schema)
		if !optional {
			required = append(required, s.name)
		}
	}
	all, _ := json.Marshal(properties)
	names, _ := json.Marshal(required)
	return fmt.Appendf(nil, `{"name":"acme",
		"resources":{
			"acme:index:Taker":{"inputProperties":%[1]s,"requiredInputs":%[2]s},
			"acme:index:Giver":{"properties":%[1]s,"required":%[2]s},
			"acme:index:Holder":{
				"inputProperties":{"taken":{"$ref":"#/types/acme:index:TakerPart"}},
				"properties":{"given":{"$ref":"#/types/acme:index:GiverPart"}}}},
		"functions":{
			"acme:index:ask":{"inputs":{"properties":%[1]s,"required":%[2]s},"outputs":{"properties":{"done":{"type":"boolean"}}}},
			"acme:index:answer":{"inputs":{"properties":{"part":{"$ref":"#/types/acme:index:AskPart"}}},"outputs":{"properties":%[1]s,"required":%[2]s}}},
		"types":{
			"acme:index:Aisle":{"type":"string","enum":[{"value":"fast"}]},
			"acme:index:Address":{"type":"object","properties":{"count":{"type":"integer"}},"required":["count"]},
			"acme:index:TakerPart":{"type":"object","properties":%[1]s,"required":%[2]s},
			"acme:index:AskPart":{"type":"object","properties":%[1]s,"required":%[2]s},
			"acme:index:GiverPart":{"type":"object","properties":%[1]s,"required":%[2]s}}}`, all, names)
}

func judge(t testing.TB, language string, oldSchema, newSchema []byte) []analysis.LanguageFinding {
	t.Helper()
	schemas, err := schemaapi.Read(oldSchema, newSchema)
	if err != nil {
		t.Fatal(err)
	}
	findings, err := analysis.JudgeLanguage(schemas, schemaapi.Find(language))
	if err != nil {
		t.Fatal(err)
	}
	return findings
}

// checkMatrix holds our verdict on every step in every position against a compiler's.
func checkMatrix(t *testing.T, language string, breaks func(position, step) bool) {
	t.Helper()
	ours := map[[2]string]bool{}
	for _, found := range judge(t, language, matrixSchema(false), matrixSchema(true)) {
		if found.Level == rules.Breaking {
			ours[[2]string{found.Finding.Token, found.SchemaName}] = true
		}
	}
	broken := 0
	for _, at := range positions {
		for _, s := range steps() {
			want := breaks(at, s)
			if got := ours[[2]string{at.token, s.name}]; got != want {
				t.Errorf("%s in %s: breaking is %v, but %v for the compiler", s.name, at.token, got, want)
			}
			if want {
				broken++
			}
		}
	}
	t.Logf("%d of %d changes break", broken, len(positions)*len(steps()))
}

// generate runs Pulumi's generator, and returns the SDK's folder.
func generate(t *testing.T, language string, schema []byte, dir string) string {
	t.Helper()
	file := filepath.Join(dir, "schema.json")
	testenv.WriteFile(t, file, schema)
	command := exec.CommandContext(t.Context(), testenv.Tool(t, "gen-sdk/bin/pulumi"), "package", "gen-sdk", "--language", language, "--out", dir, file)
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("generating %s: %v\n%s", language, err, output)
	}
	return filepath.Join(dir, language)
}

func readFile(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
