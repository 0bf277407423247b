package regen_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/tools/bench/plain"
)

// chain returns types of which each has that many properties of the next.
func chain(length, properties int) string {
	var types []string
	for i := range length {
		var members []string
		for j := range properties {
			members = append(members, fmt.Sprintf(`"p%d": {"$ref": "#/types/garden:index:T%d"}`, j, i+1))
		}
		types = append(types, fmt.Sprintf(`"garden:index:T%d": {"type": "object", "properties": {%s}}`, i, strings.Join(members, ",")))
	}
	return "{" + strings.Join(types, ",") + "}"
}

func TestInvalidSchemasAreRefusedAndNothingIsWritten(t *testing.T) {
	python := func(section string) []byte { return with(t, garden, "language", `{"python": `+section+`}`) }
	resources := func(members string) []byte { return with(t, garden, "resources", members, "functions", "") }
	for name, test := range map[string]struct {
		schema []byte
		want   string
	}{
		"only the metaschema objects": {resources(`{"garden:index:Bed": {"overlaySupportedLanguages": ["cobol"]}}`), "#/resources/garden:index:Bed/overlaySupportedLanguages/0: value must be one of"},
		"an unknown type":             {resources(`{"garden:index:Bed": {"properties": {"a": {"type": "text"}}}}`), "#/resources/garden:index:Bed/properties/a/type: unknown type kind text"},
		"a list for a map":            {resources(`{"garden:index/bed:Bed": {"properties": []}}`), `#/resources/garden:index%2Fbed:Bed, key "properties": expected an object, found array`},
		"another package's token":     {resources(`{"shed:index:Bed": {}}`), "must have package name 'garden'"},
		"a broken doc ref":            {resources(`{"garden:index:Bed": {"properties": {"a": {"type": "string", "description": "{{% ref #/types/garden:index:No %}}"}}}}`), "#/resources/garden:index:Bed/properties/a/description"},
		"two names, one file":         {resources(`{"garden:index:MyBed": {}, "garden:index:My_bed": {}}`), `two modules would both be written to "pulumi_garden/my_bed.py"`},
		"a generator panic":           {with(t, garden, "dependencies", `[{"name": "pulumi"}]`), "generator crashed"},
		"a broken Python section":     {python(`{"requires": []}`), "requires"},
		"no name":                     {with(t, garden, "name", ""), `no "name"`},
		"a name that climbs":          {[]byte(`{"name": "../garden"}`), "#/name"},
		"a package that climbs":       {python(`{"packageName": "../escaped"}`), "packageName"},
		"an absolute package":         {python(`{"packageName": "/escaped"}`), "packageName"},
		"a package called .git":       {python(`{"packageName": ".git"}`), "packageName"},
		"a package with a backslash":  {python(`{"packageName": "a\\..\\..\\b"}`), "packageName"},
		"a module that climbs":        {python(`{"moduleNameOverrides": {"orchard": "../../escaped"}}`), "moduleNameOverrides"},
		"an absolute module":          {python(`{"moduleNameOverrides": {"orchard": "/escaped"}}`), "moduleNameOverrides"},
		"a token's absolute module":   {resources(`{"garden:/escaped:Bed": {}}`), "cannot be the name of a Python module"},
		"a file that climbs": {
			with(t, resources(`{"garden:index:../../Bed": {}}`), "language", `{"python": {"compatibility": "kubernetes20"}}`), "not safe to write",
		},
		"a name too long for a file": {resources(`{"garden:index:` + strings.Repeat("b", 300) + `": {}}`), "too long"},
		"endless nesting":            {with(t, garden, "types", chain(5000, 1)), "nest deeper than the limit"},
		"types that multiply":        {with(t, garden, "types", chain(60, 2)), "nested properties"},
	} {
		t.Run(name, func(t *testing.T) {
			around := t.TempDir()
			_, err := regen.Update(t.Context(), filepath.Join(around, "deep", "sdk"), test.schema, regen.Options{})
			wantRefusal(t, err, test.want)
			if left, _ := filepath.Glob(filepath.Join(around, "*")); len(left) > 0 {
				t.Errorf("left %v", left)
			}
		})
	}
}

func TestBadVersionIsRefused(t *testing.T) {
	_, err := regen.Generate(t.Context(), garden, regen.Options{Version: "latest"})
	wantRefusal(t, err, `"latest" is not a version`)
}

// Validation takes shortcuts, so damaged schemas must fare as they do with Pulumi's own calls.
func TestDamagedSchemasFareAsWithPulumi(t *testing.T) {
	types := regexp.MustCompile(`"type": "\w+"|"\$ref": "[^"]+"|"description": "[^"]+"`).FindAllIndex(garden, -1)
	damage := []string{
		`"type": "array"`, `"type": "object"`, `"type": "integer"`, `"type": ""`, `"items": {"type": "string"}`,
		`"oneOf": [{"type": "string"}]`, `"default": []`, `"defaultInfo": {}`, `"$ref": "#/types/garden:index:Gone"`,
		`"$ref": "#/resources/garden:index:Gone"`, `"description": "{{%ref nowhere%}}"`, `"const": "x"`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	refused := 0
	const tries = 150
	for range tries {
		at, insert := types[random.IntN(len(types))], damage[random.IntN(len(damage))]
		schema := slices.Concat(garden[:at[0]], []byte(insert), garden[at[1]:])
		want, wantErr := plain.Generate(schema)
		got, err := regen.Generate(t.Context(), schema, regen.Options{})
		if (err == nil) != (wantErr == nil) {
			t.Fatalf("with %s on line %d: got %v, Pulumi gives %v", insert, bytes.Count(garden[:at[0]], []byte("\n"))+1, err, wantErr)
		}
		wantSameFiles(t, got, want)
		if err != nil {
			refused++
		}
	}
	if refused < tries/5 || refused > tries*4/5 {
		t.Errorf("%d of %d were refused; the damage should give both outcomes", refused, tries)
	}
}
