package main

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEachCopyRefersToItsOwnTypes(t *testing.T) {
	scaled, err := scaleSchema([]byte(`{"name": "p", "resources": {"p:m/r:R": {"$ref": "#/types/p:m%2Ft:T"}}, "types": {"p:m/t:T": {}}}`), 2)
	if err != nil {
		t.Fatal(err)
	}
	var got struct{ Resources, Types map[string]map[string]string }
	if err := json.Unmarshal(scaled, &got); err != nil {
		t.Fatal(err)
	}
	want := []map[string]map[string]string{
		{"p:m/r:R": {"$ref": "#/types/p:m%2Ft:T"}, "p:m0/r:R": {"$ref": "#/types/p:m0%2Ft:T"}},
		{"p:m/t:T": {}, "p:m0/t:T": {}},
	}
	if diff := cmp.Diff(want, []map[string]map[string]string{got.Resources, got.Types}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
