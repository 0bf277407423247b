package config

import (
	"bytes"
	"encoding/json"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"
)

func TestReleasedConfigsOpenWhole(t *testing.T) {
	archive, err := txtar.ParseFile("testdata/released.txtar")
	if err != nil || len(archive.Files) == 0 {
		t.Fatal("no fixtures:", err)
	}
	for pair := range slices.Chunk(archive.Files, 2) {
		saved, read := pair[0], json.NewDecoder(bytes.NewReader(pair[1].Data))
		read.DisallowUnknownFields()
		var want Config
		if err := read.Decode(&want); err != nil {
			t.Fatalf("%s: %v", pair[1].Name, err)
		}
		if diff := cmp.Diff(want, mustLoad(t, string(saved.Data))); diff != "" {
			t.Errorf("%s\n%s", saved.Name, diff)
		}
	}
}
