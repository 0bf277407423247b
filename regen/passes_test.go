package regen_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"net/url"
	"testing"

	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/tools/bench/plain"
)

// The schemas are small, and crowded with what ties a resource's file to the types around it.
func TestRandomSchemasEqualThePlainCalls(t *testing.T) {
	const schemas = 300
	generated := 0
	for seed := range uint64(schemas) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			schema := randomSchema(rand.New(rand.NewPCG(seed, 0)))
			t.Logf("%s", schema)
			want, wantErr := plainCalls(schema)
			got, err := regen.Generate(t.Context(), schema, regen.Options{})
			if (err == nil) != (wantErr == nil) {
				t.Fatalf("got the error %v, and the plain calls %v", err, wantErr)
			}
			if err == nil {
				generated++
				wantSameFiles(t, got, want)
			}
		})
	}
	if generated < schemas/2 {
		t.Errorf("only %d of %d schemas were valid", generated, schemas)
	}
}

// plainCalls reports the generator's panic, as for two resources of one name, as an error.
func plainCalls(schema []byte) (files regen.Files, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("%v", failure)
		}
	}()
	return plain.Generate(schema)
}

func randomSchema(r *rand.Rand) []byte {
	type object = map[string]any
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	modules := []string{"index", "net", "disk", "net/v1"}[:1+r.IntN(4)]
	token := func(names ...string) string {
		name := pick(names...)
		return fmt.Sprintf("zoo:%s/%s:%s", pick(modules...), name, name)
	}

	var typeTokens []string
	properties := func() object {
		name := object{"type": "string"}
		if len(typeTokens) > 0 && r.IntN(4) == 0 {
			name["description"] = "See {{% ref #/types/" + url.PathEscape(pick(typeTokens...)) + " %}}."
		}
		all := object{"name": name}
		for i := range min(r.IntN(3), len(typeTokens)) {
			all[fmt.Sprint("part", i)] = object{"$ref": "#/types/" + pick(typeTokens...), "plain": r.IntN(5) == 0}
		}
		return all
	}
	types, resources, functions := object{}, object{}, object{}
	for range r.IntN(14) {
		name := token("Cage", "Pond", "PondInit", "CageArgs", "fish-tank", "ProviderArgs", "Lock", "Bowl", "Roof", "Wall", "Gate")
		if types[name] != nil {
			continue
		}
		types[name] = object{"type": "object", "properties": properties(), "isOverlay": r.IntN(8) == 0}
		if r.IntN(8) == 0 {
			types[name] = object{"type": "string", "enum": []object{{"value": "small"}}}
		}
		typeTokens = append(typeTokens, name)
	}
	for range r.IntN(5) {
		resources[token("Cage", "Pond", "FishTank")] = object{
			"properties": properties(), "inputProperties": properties(), "stateInputs": object{"properties": properties()}, "isOverlay": r.IntN(8) == 0,
		}
	}
	for range r.IntN(3) {
		functions[token("getCage", "getPond")] = object{"inputs": object{"properties": properties()}, "outputs": object{"properties": properties()}}
	}

	python := object{"compatibility": pick("", "tfbridge20", "kubernetes20")}
	if r.IntN(4) == 0 {
		python["moduleNameOverrides"] = object{"disk": "net"}
	}
	schema, _ := json.Marshal(object{
		"name": "zoo", "meta": object{"moduleFormat": "(.*)(?:/[^/]*)"}, "language": object{"python": python},
		"config": object{"variables": properties()}, "provider": object{"inputProperties": properties()},
		"types": types, "resources": resources, "functions": functions,
	})
	return schema
}
