package config

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/summarize"
)

func docsPath(name string) string { return filepath.Join(testenv.Root(), "docs", name) }

func readDocs(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(docsPath(name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

type jsonSchema struct {
	Description string
	Properties  map[string]jsonSchema
	Items       *jsonSchema
	Definitions struct{ Rule struct{ Enum []string } }
}

func readJSONSchema(t *testing.T) (schema jsonSchema) {
	t.Helper()
	if err := json.Unmarshal([]byte(readDocs(t, "sdkregen.schema.json")), &schema); err != nil {
		t.Fatal(err)
	}
	return schema
}

func (s jsonSchema) keys(prefix string) (names []string) {
	for name, property := range s.Properties {
		if property.Description != "" && (property.Properties == nil || slices.Contains(allKeys(), prefix+name)) {
			names = append(names, prefix+name)
		}
		names = append(names, property.keys(prefix+name+".")...)
		if property.Items != nil {
			names = append(names, property.Items.keys(prefix+name+"[].")...)
		}
	}
	return names
}

func sameNames(t *testing.T, want, got []string) {
	t.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("-code +docs\n%s", diff)
	}
}

func TestJSONSchemaDescribesEveryKeyAndRule(t *testing.T) {
	schema := readJSONSchema(t)
	sameNames(t, allKeys(), schema.keys(""))
	var ids []string
	for _, rule := range summarize.Rules() {
		ids = append(ids, rule.ID)
	}
	sameNames(t, ids, schema.Definitions.Rule.Enum)
}

func TestPageListsEveryKey(t *testing.T) {
	prefixes := map[string]string{"The file": "", "Packages": "packages[].", "Pull requests": "pull-request."}
	var names []string
	prefix, listsKeys := "", false
	for _, match := range regexp.MustCompile("(?m)^(?:## ([^\r\n]*)|\\| `([a-z.-]+)` \\|)").FindAllStringSubmatch(readDocs(t, "config.md"), -1) {
		if match[1] != "" {
			prefix, listsKeys = prefixes[match[1]]
		} else if listsKeys && match[2] != "pull-request" {
			names = append(names, prefix+match[2])
		}
	}
	sameNames(t, allKeys(), names)
}

func TestLoaderAndJSONSchemaAgree(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile(docsPath("sdkregen.schema.json"))
	if err != nil {
		t.Fatal(err)
	}
	validate := func(text string) error {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			return err
		}
		return schema.Validate(value)
	}
	examples := []string{everyKey}
	for _, page := range []string{"config.md", "schema-repositories.md"} {
		blocks := regexp.MustCompile("(?s)```yaml\\s+(# .sdkregen.yml.*?)```").FindAllStringSubmatch(readDocs(t, page), -1)
		if len(blocks) == 0 {
			t.Errorf("%s has no example", page)
		}
		for _, block := range blocks {
			examples = append(examples, block[1])
		}
	}
	for _, text := range examples {
		mustLoad(t, text)
		if err := validate(text); err != nil {
			t.Errorf("%s\n%v", text, err)
		}
	}
	for _, text := range []string{"pakages: []", "packages: [{sdk: a}]", entry("upstream: {tagPrefix: a}"), "rules: {output-now-optional: error}"} {
		if _, err := loadText(text); err == nil || validate(text) == nil {
			t.Errorf("accepted %s", text)
		}
	}
}
