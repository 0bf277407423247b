package regen_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/tools/bench/plain"
)

func TestRealSchemas(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(testenv.Shared(t, "schemas"), "*.json"))
	if err != nil || len(paths) == 0 {
		t.Fatalf("found no schemas: %v", err)
	}
	compiled := map[[sha256.Size]byte]bool{} // versions of a provider share most files
	for _, file := range paths {
		name := filepath.Base(file)
		t.Run(name, func(t *testing.T) {
			schema := testenv.ReadShared(t, "schemas/"+name)
			if testing.Short() && len(schema) > 1<<20 {
				t.Skip("large")
			}
			var references [][]byte
			if strings.HasPrefix(name, "tls-self-signed-cert") {
				references = append(references, testenv.ReadShared(t, "schemas/tls-v4.6.1.json"))
			}
			got := generate(t, schema, regen.Options{References: references})
			want, err := plain.Generate(plain.PythonOnly(schema), references...)
			must(t, err)
			wantSameFiles(t, got, want)

			sources := map[string]string{}
			for name, content := range got {
				if bytes.Contains(content, []byte("pulumi-lang-")) || bytes.Contains(content, []byte("PulumiCodeChooser")) {
					t.Errorf("%s holds other languages' markup", name)
				}
				if sum := sha256.Sum256(content); strings.HasPrefix(path.Ext(name), ".py") && !compiled[sum] {
					compiled[sum], sources[name] = true, string(content)
				}
			}
			compileWithCPython(t, sources)
		})
	}
}

func compileWithCPython(t *testing.T, sources map[string]string) {
	t.Helper()
	input, err := json.Marshal(sources)
	must(t, err)
	const program = "import json, sys\nfor name, text in json.load(sys.stdin.buffer).items(): compile(text, name, 'exec')"
	python := exec.CommandContext(t.Context(), testenv.Program(t, "python3"), "-c", program)
	python.Stdin = bytes.NewReader(input)
	if output, err := python.CombinedOutput(); err != nil {
		t.Errorf("CPython: %v\n%s", err, output)
	}
}

func TestRealSchemaWithAMissingReference(t *testing.T) {
	_, err := regen.Generate(t.Context(), testenv.ReadShared(t, "schemas/aws-apigateway-v3.0.0.yaml"), regen.Options{})
	wantRefusal(t, err, "the schema of aws 7.0.0")
}

func TestRealParameterizedSchema(t *testing.T) {
	schema := testenv.ReadShared(t, "schemas/iterative-v0.11.20.json")
	files := generate(t, schema, regen.Options{})
	wantSameFiles(t, files, packageAdd(t, schema))

	info, err := regen.Inspect(schema)
	must(t, err)
	var plugin struct {
		Name             string
		Parameterization struct {
			Version string
			Value   []byte
		}
	}
	must(t, json.Unmarshal(files["pulumi_iterative/pulumi-plugin.json"], &plugin))
	if plugin.Name != "terraform-provider" || plugin.Parameterization.Version != "0.11.20" ||
		!bytes.Equal(plugin.Parameterization.Value, info.Parameterization.Parameter) {
		t.Errorf("pulumi-plugin.json is %+v", plugin)
	}
}

func TestRealSchemasAsPackageAddWritesThem(t *testing.T) {
	for _, name := range []string{"command-v1.2.1", "pulumiservice-v0.40.0", "random-v4.10.0", "tls-v5.5.1"} {
		schema := testenv.ReadShared(t, "schemas/"+name+".json")
		got := generate(t, schema, regen.Options{Version: "1.2.3", SupportPack: true})
		wantSameFiles(t, got, packageAdd(t, with(t, plain.PythonOnly(schema), "version", `"1.2.3"`)))
	}
}

// `pulumi install` would put the markup back, and leave the project's tree dirty.
func TestUpgradeKeepsTheMarkupThatPackageAddWrote(t *testing.T) {
	old := with(t, testenv.ReadShared(t, "schemas/random-v4.19.1.json"), "version", `"4.19.1"`)
	current := with(t, testenv.ReadShared(t, "schemas/random-v4.19.2.json"), "version", `"4.19.2"`)
	for name, prose := range map[string]func([]byte) []byte{"with markup": bytes.Clone, "without": plain.PythonOnly} {
		t.Run(name, func(t *testing.T) {
			dir := folderWith(t, packageAdd(t, prose(old)))
			update(t, dir, current, regen.Options{SupportPack: true})
			wantSameFiles(t, readFiles(t, dir), packageAdd(t, prose(current)))
		})
	}
}
