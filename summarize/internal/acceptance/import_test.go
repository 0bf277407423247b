package acceptance

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

// importOnRuntime returns what Python says when it imports an SDK, and what CheckImport says.
func importOnRuntime(t *testing.T, files regen.Files, schema []byte) (pythonSays string, faults []summarize.ImportFault) {
	t.Helper()
	dir, pkg := t.TempDir(), ""
	for name, content := range files {
		if folder, found := strings.CutSuffix(name, "/_utilities.py"); found {
			pkg = folder
		}
		testenv.WriteFile(t, filepath.Join(dir, name), content)
	}
	python := exec.CommandContext(t.Context(), testenv.PulumiPython(t), "-I", "-B", "testdata/try_import.py", dir, pkg)
	python.Stderr = t.Output()
	output, err := python.Output()
	if err != nil {
		t.Fatal(err)
	}
	faults, err = summarize.CheckImport(os.DirFS(dir), schema)
	if err != nil {
		t.Fatal(err)
	}
	return strings.TrimSpace(string(output)), faults
}

func TestRealSDKsImportOnPulumisRuntime(t *testing.T) {
	if testing.Short() {
		t.Skip("imports each SDK, which takes seconds")
	}
	for _, path := range testenv.SelfContainedSchemas(t) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			schema := testenv.ReadShared(t, "schemas/"+filepath.Base(path))
			if pythonSays, faults := importOnRuntime(t, generate(t, schema).files, schema); pythonSays != "" || faults != nil {
				t.Errorf("Python says %q, and we say %v", pythonSays, faults)
			}
		})
	}
}

const ovenSchema = `{
  "name": "bakery", "version": "1.0.0", "language": {"python": {"packageName": "pulumi_bakery"}},
  "config": {"variables": {"site": {"type": "string", "description": "A site."}}},
  "resources": {"bakery:kitchen:Oven": {
    "inputProperties": {
      "trayId": {"type": "string", "deprecationMessage": "Trays are gone."},
      "fuel": {"$ref": "#/types/bakery:shared:Fuel"}, "door": {"$ref": "#/types/bakery:kitchen:Door"}
    },
    "properties": {"heat": {"type": "integer"}}
  }},
  "functions": {"bakery:index:getFlour": {
    "inputs": {"properties": {"millId": {"type": "string"}}}, "outputs": {"properties": {"kind": {"type": "string"}}}
  }},
  "types": {
    "bakery:kitchen:Door": {"type": "object", "properties": {"hingeId": {"type": "string"}}},
    "bakery:shared:Fuel": {"type": "string", "enum": [{"value": "gas"}, {"value": "wood"}]}
  }
}`

// Each fault is of a kind that real providers have released.
func TestBrokenSDKsFailOnPulumisRuntime(t *testing.T) {
	const oven, alsoString = `resource "bakery:kitchen:Oven"`, `: {"type": "string"}, `
	for name, test := range map[string]struct {
		old, replacement string // in the schema, or in file
		file             string // below the package; it is deleted if there is no old text
		wantFile         string
		wantReason       string
		wantMembers      []string
		// noLine says that Python's error points to another place than the fault.
		noLine bool
	}{
		"nothing": {},
		"an input twice": {
			old: `"trayId"`, replacement: `"trayID"` + alsoString + `"trayId"`, wantFile: "kitchen/oven.py", wantReason: "the parameter tray_id is repeated",
			wantMembers: []string{`property "trayID" of ` + oven, `property "trayId" of ` + oven},
		},
		"a field twice": {
			old: `"hingeId"`, replacement: `"hinge_id"` + alsoString + `"hingeId"`, wantFile: "kitchen/_inputs.py", wantReason: "the parameter hinge_id is repeated",
			wantMembers: []string{`property "hingeId" of type "bakery:kitchen:Door"`, `property "hinge_id" of type "bakery:kitchen:Door"`},
		},
		"an argument twice": {
			old: `"millId"`, replacement: `"millID"` + alsoString + `"millId"`, wantFile: "get_flour.py", wantReason: "the parameter mill_id is repeated",
			wantMembers: []string{`property "millID" of function "bakery:index:getFlour"`, `property "millId" of function "bakery:index:getFlour"`},
		},
		"a bad escape": {
			old: "Trays are gone.", replacement: `See C:\\Users`, wantFile: "kitchen/oven.py", wantReason: `a string has a bad \U escape`,
			wantMembers: []string{`property "trayId" of ` + oven},
		},
		"a quote that ends a deprecation": {
			old: `"inputProperties"`, replacement: `"deprecationMessage": "Use \"Kiln\"", "inputProperties"`, wantFile: "kitchen/oven.py", wantReason: "a string is never closed",
			wantMembers: []string{oven},
		},
		"an enum name twice": {
			old: `{"value": "wood"}`, replacement: `{"value": "Gas"}`, wantFile: "shared/_enums.py", wantReason: "the enum Fuel has the name GAS twice",
			wantMembers: []string{`value "Gas" of type "bakery:shared:Fuel"`, `value "gas" of type "bakery:shared:Fuel"`},
		},
		"a dash in the package's name": {
			old: "pulumi_bakery", replacement: "pulumi-bakery", wantFile: "__init__.py", wantReason: "the package's name, pulumi-bakery, is not a Python identifier",
			wantMembers: []string{"language.python.packageName"}, noLine: true,
		},
		"an if without else": {
			file: "kitchen/oven.py", old: `__props__.__dict__["fuel"] = fuel`, replacement: `__props__.__dict__["fuel"] = fuel if fuel`,
			wantFile: "kitchen/oven.py", wantReason: "an 'if' expression has no 'else'", wantMembers: []string{`property "fuel" of ` + oven},
		},
		"a module that was never committed": {file: "get_flour.py", wantFile: "__init__.py", wantReason: "it imports .get_flour, which is not there"},
		"a folder without its __init__.py": {
			file: "shared/__init__.py", wantFile: "shared/__init__.py", wantReason: "the file is missing, so the names of its folder cannot be reached", noLine: true,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			schema := []byte(strings.Replace(ovenSchema, test.old, test.replacement, 1))
			files := generate(t, schema).files
			switch file := "pulumi_bakery/" + test.file; {
			case test.old == "":
				delete(files, file)
			case test.file != "":
				files[file] = []byte(strings.Replace(string(files[file]), test.old, test.replacement, 1))
			}
			pythonSays, faults := importOnRuntime(t, files, schema)
			if (pythonSays == "") != (test.wantFile == "") || (faults == nil) != (test.wantFile == "") {
				t.Fatalf("Python says %q, and we say %v", pythonSays, faults)
			}
			if faults == nil {
				return
			}
			_, file, _ := strings.Cut(faults[0].File, "/")
			if diff := cmp.Diff([]any{test.wantFile, test.wantReason, test.wantMembers}, []any{file, faults[0].Reason, faults[0].SchemaMembers}); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
			if place, _, _ := strings.Cut(pythonSays, " "); !test.noLine && !strings.HasPrefix(faults[0].String(), place) {
				t.Errorf("Python says %q, and we say %q", pythonSays, faults[0])
			}
		})
	}
}
