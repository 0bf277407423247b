package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// input is a real schema, made larger by copying its modules scale times.
type input struct {
	provider, file string
	scale          int
	// next adds a small change, as the next release would.
	next bool
}

func (b *bench) azure() input {
	return input{provider: "azure-native", file: "azure-native-v2.41.0-subset.json", scale: b.azureScale}
}

func digitalocean(scale int) input {
	return input{provider: "digitalocean", file: "digitalocean-v4.76.0.json", scale: scale}
}

// oneModule is made up in the shape of a Terraform provider, which has no modules.
func oneModule(scale int) input {
	return input{provider: "one module", file: oneModuleFile, scale: scale}
}

const oneModuleFile = "one-module.json"

// oneModuleSchema has resources that each hold a chain of nested types.
func oneModuleSchema(count int) ([]byte, error) {
	type object = map[string]any
	const depth = 8
	token := func(name string) string { return "flat:index/" + name + ":" + name }
	resources, types := object{}, object{}
	for i := range count {
		name := fmt.Sprintf("Thing%d", i)
		properties := object{"name": object{"type": "string"}}
		for level := depth; level > 0; level-- {
			nested := token(name + strings.Repeat("Block", level))
			types[nested] = object{"type": "object", "properties": properties}
			properties = object{"name": object{"type": "string"}, "block": object{"$ref": "#/types/" + nested}}
		}
		resources[token(name)] = object{"properties": properties, "inputProperties": properties}
	}
	return json.Marshal(object{"name": "flat", "meta": object{"moduleFormat": "(.*)(?:/[^/]*)"}, "resources": resources, "types": types})
}

func (in input) nextRelease() input {
	in.next = true
	return in
}

func (in input) tenth() input {
	in.scale /= 10
	return in
}

func (in input) String() string { return fmt.Sprintf("%s × %d", in.provider, in.scale) }

func (b *bench) pathFor(in input, ending string) string {
	if in.next {
		ending = "-next" + ending
	}
	return b.path(fmt.Sprintf("%s-x%d%s", strings.TrimSuffix(in.file, ".json"), in.scale, ending))
}

func (b *bench) schema(in input) (string, error) {
	path := b.pathFor(in, ".json")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	if in.file == oneModuleFile {
		text, err := oneModuleSchema(100 * in.scale)
		return path, errors.Join(err, os.WriteFile(path, text, 0o644))
	}
	text, err := os.ReadFile(filepath.Join(b.shared, "schemas", in.file))
	if err != nil {
		return "", fmt.Errorf("%w (docs/performance.md says where each input comes from)", err)
	}
	text, err = scaleSchema(text, in.scale)
	if err == nil && in.next {
		text, err = smallChange(text, in.provider)
	}
	if err != nil {
		return "", err
	}
	return path, os.WriteFile(path, text, 0o644)
}

// smallChange adds a resource, gives three others a new input and rewords five descriptions.
func smallChange(text []byte, provider string) ([]byte, error) {
	const input = `"benchmarkTag": {"type": "string", "description": "A new input."}`
	for _, edit := range []struct {
		after, insert string
		times         int
	}{
		{"\n      \"inputProperties\": {\n", input + ",\n", 3},
		{"\n  \"resources\": {\n", `"` + provider + `:benchmark:Added": {"inputProperties": {` + input + "}},\n", 1},
		{"\n          \"description\": \"", "Reworded. ", 5},
	} {
		if !bytes.Contains(text, []byte(edit.after)) {
			return nil, errors.New("the scaled schema is not laid out as expected")
		}
		text = bytes.Replace(text, []byte(edit.after), []byte(edit.after+edit.insert), edit.times)
	}
	return text, nil
}

// sdk generates an input's SDK into an empty folder.
func (b *bench) sdk(in input) (dir string, c cost, err error) {
	schema, err := b.schema(in)
	if err != nil {
		return "", c, err
	}
	dir = b.pathFor(in, "-sdk")
	c, err = b.fastest(dir, b.binary, "generate", schema, "--out", dir)
	return dir, c, err
}

func eachFile(dir string, visit func(name string, content []byte) error) error {
	return fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return err
		}
		return visit(name, content)
	})
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
