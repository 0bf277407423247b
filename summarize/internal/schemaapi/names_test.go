package schemaapi_test

import (
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/testenv"
	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/schemaapi"
)

// declarations has the members of each class in a generated SDK, with their types. A function has no members.
type declarations map[string]map[string]string

// dialect says how to read one language's generated source, a line at a time.
type dialect struct {
	extension string
	// scope matches a line that opens a namespace, class a line that opens a class or a function,
	// and members a line that declares a member, in the groups "name" and "type".
	scope, class *regexp.Regexp
	members      []*regexp.Regexp
	// classes returns the classes that hold a definition's inputs and its outputs.
	classes func(def *api.Def) (inputs, outputs string)
}

func patterns(sources ...string) (compiled []*regexp.Regexp) {
	for _, source := range sources {
		compiled = append(compiled, regexp.MustCompile(source))
	}
	return compiled
}

// usualClasses names the classes of a resource, a function and a nested type. Methods' have no common pattern.
func usualClasses(def *api.Def, inputsModule, outputsModule string) (inputs, outputs string) {
	title := strings.ToUpper(def.Name[:1]) + def.Name[1:]
	switch def.Kind {
	case api.Resource:
		return def.Path() + "Args", def.Path()
	case api.Function:
		return api.Join(inputsModule, title+"Args"), api.Join(outputsModule, title+"Result")
	}
	return def.Path(), def.Path()
}

func classesInModule(def *api.Def) (inputs, outputs string) {
	return usualClasses(def, def.Module, def.Module)
}

var dialects = map[string]dialect{
	"nodejs": {
		extension: ".ts", scope: regexp.MustCompile(`^\s*export namespace ([a-z]\w*)`),
		class: regexp.MustCompile(`^\s*export (?:class|interface|function|const) (\w+)`),
		members: patterns(`^\s+(?:declare public )?(?:/\*out\*/ )?(?:readonly )?(?P<name>\w+)(?P<type>\??: .*)[;,]$`,
			`^export declare const (?P<name>\w+): (?P<type>.*);`, `^    (?P<name>\w+)\(.*\): `),
		classes: classesInModule,
	},
	"go": {
		extension: ".go", class: regexp.MustCompile(`^(?:type|func) (\w+)`),
		members: patterns(`^\t(?P<name>[A-Z]\w*) +(?P<type>[^ =]+)(?: +`+"`.*)?$", `^\t(?P<name>\w+) += `, `^func (?:\(r \*\w+\) )?(?P<name>\w+)\(ctx `),
		classes: classesInModule,
	},
	"dotnet": {
		extension: ".cs", scope: regexp.MustCompile(`^namespace (\S+)`),
		class:   regexp.MustCompile(`^    public (?:\w+ )*(?:class|struct|enum) (\w+)`),
		members: patterns(`^        public (?:readonly |static )?(?P<type>[^=({]+) @?(?P<name>\w+)(?:;|$| \{|\()`, `^        (?P<name>\w+) = \d+,`),
		classes: classesInModule,
	},
	"java": {
		extension: ".java", scope: regexp.MustCompile(`^package (\S+);`),
		class:   regexp.MustCompile(`^(?:public (?:final )?class| *public enum) (\w+)`),
		members: patterns(`^    public (?:static )?(?P<type>[^(]+) (?P<name>\w+)\(`, `^        (?P<name>[A-Z_]\w*)\(.*\)[,;]$`),
		classes: func(def *api.Def) (inputs, outputs string) {
			module := def.Module[:max(0, strings.LastIndex(def.Module, "."))]
			return usualClasses(def, api.Join(module, "inputs"), api.Join(module, "outputs"))
		},
	},
}

// read lists what an SDK declares, by the paths below its package.
func (d dialect) read(t *testing.T, dir, packageName string) declarations {
	t.Helper()
	found := declarations{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if err == nil && path.Ext(name) == d.extension {
			d.readFile(found, name, string(readFile(t, path.Join(dir, name))), packageName)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return found
}

func (d dialect) readFile(found declarations, name, source, packageName string) {
	module := strings.TrimPrefix(path.Dir(name), ".")
	switch {
	case d.extension == ".go":
		_, module, _ = strings.Cut(module, "/")
	case name == "types/input.ts", name == "types/output.ts":
		module = strings.TrimSuffix(name, ".ts")
	}
	if d.extension == ".ts" {
		module = strings.ReplaceAll(strings.TrimPrefix(strings.TrimPrefix(module, "types/enums"), "/"), "/", ".")
	}
	scopes, class := []string{module}, ""
	for line := range strings.SplitSeq(source, "\n") {
		depth := (len(line) - len(strings.TrimLeft(line, " "))) / 4
		if match := d.class.FindStringSubmatch(line); match != nil {
			if d.extension == ".ts" {
				scopes = scopes[:min(len(scopes), depth+1)]
			}
			class = api.Join(strings.Trim(strings.Join(scopes, "."), "."), match[1])
		} else if d.scope != nil && d.scope.MatchString(line) {
			scope := d.scope.FindStringSubmatch(line)[1]
			if d.extension == ".ts" {
				scopes = append(scopes[:min(len(scopes), depth+1)], scope)
			} else {
				scopes = []string{strings.TrimPrefix(scope, packageName)}
			}
		}
		owner := class
		if module == api.ConfigName && (d.extension == ".ts" || d.extension == ".go") {
			owner = api.ConfigName
		} else if receiver := goReceiver.FindStringSubmatch(line); receiver != nil {
			owner = api.Join(module, receiver[1])
		}
		if found[owner] == nil {
			found[owner] = map[string]string{}
		}
		for _, pattern := range d.members {
			match := pattern.FindStringSubmatchIndex(line)
			member := string(pattern.ExpandString(nil, "$name", line, match))
			if _, known := found[owner][member]; match != nil && !known {
				found[owner][member] = string(pattern.ExpandString(nil, "$type", line, match))
			}
		}
	}
}

var goReceiver = regexp.MustCompile(`^func \(r \*(\w+)\)`)

// Every name that we spell is in the SDK that Pulumi's generator writes, and every output has the type that we give it.
func TestNamesAreThoseOfTheGenerators(t *testing.T) {
	for _, name := range []string{"odd-names", "tls-v5.5.1", "command-v1.2.1", "pulumiservice-v0.40.0", "scaleway-v1.12.0"} {
		for _, language := range schemaapi.Languages {
			t.Run(name+"/"+language.ID, func(t *testing.T) {
				schema := readFile(t, "testdata/odd-names.json")
				if name != "odd-names" {
					schema = testenv.ReadShared(t, "schemas/"+name+".json")
				}
				checkNames(t, language, schema)
			})
		}
	}
}

// .NET and Java have no compiler here, so this is what ties their types to the matrix.
func TestMatrixTypesAreThoseOfTheGenerators(t *testing.T) {
	for _, language := range []string{"dotnet", "java"} {
		t.Run(language, func(t *testing.T) { checkNames(t, schemaapi.Find(language), matrixSchema(true)) })
	}
}

func checkNames(t *testing.T, language *schemaapi.Language, schema []byte) {
	t.Helper()
	// Beside an empty schema with the same options, every definition counts as changed.
	var head struct{ Language json.RawMessage }
	if err := json.Unmarshal(schema, &head); err != nil {
		t.Fatal(err)
	}
	empty, _ := json.Marshal(map[string]any{"language": head.Language})
	schemas, err := schemaapi.Read(empty, schema)
	if err != nil {
		t.Fatal(err)
	}
	versions, err := schemas.In(language)
	if err != nil {
		t.Fatal(err)
	}
	dir, d := generate(t, language.ID, schema, t.TempDir()), dialects[language.ID]
	declared := d.read(t, dir, versions.New.Package)
	checkPackageName(t, language.ID, dir, versions.New.Package)
	count := 0
	for _, def := range versions.New.Changed {
		inputs, outputs := d.classes(def)
		dot := strings.LastIndex(def.Path(), ".")
		_, isMember := declared[def.Path()[:max(dot, 0)]][def.Path()[dot+1:]] // a method, or a function in Java
		if declared[def.Path()] == nil && !isMember {
			t.Errorf("the SDK has no %s", def.Path())
			continue
		}
		if def.Kind == api.Method {
			continue
		}
		for _, input := range def.Inputs {
			if _, found := declared[inputs][input.Name]; !found {
				t.Errorf("%s has no input %s", inputs, input.Name)
			}
		}
		for _, output := range def.Outputs {
			written, found := declared[outputs][output.Name]
			if !found {
				t.Errorf("%s has no output %s", outputs, output.Name)
			} else if ours := versions.Describe(&output); def.Kind != api.Enum && def.Kind != api.Config && !sameType(language.ID, ours, written) {
				t.Errorf("%s.%s is a %s, not a %s", outputs, output.Name, written, ours)
			}
		}
		count += len(def.Inputs) + len(def.Outputs)
	}
	if count == 0 {
		t.Error("no member was checked")
	}
	t.Logf("%d definitions, %d members", len(versions.New.Changed), count)
}

// checkPackageName looks where the SDK names itself. In .NET and Java, every path has been read from below that name.
func checkPackageName(t *testing.T, language, dir, name string) {
	t.Helper()
	file := map[string]string{"nodejs": "package.json", "go": path.Base(name) + "/provider.go"}[language]
	if want := `"` + name; file != "" && !strings.Contains(string(readFile(t, path.Join(dir, file))), want) {
		t.Errorf("%s does not name the package %s", file, name)
	}
}

var (
	typeWord = regexp.MustCompile(`(?:[\w:]+\.)*(\w+)|\?|\*|\[\]|"[^"]*"`)
	// goOutput takes StringArrayPtrOutput apart.
	goOutput = regexp.MustCompile(`^(.*?)(Ptr|Array|Map)?Output$`)
)

// sameType compares the words of two types, without their modules, their order and the Output around them.
func sameType(language, ours, written string) bool {
	if language == "go" {
		written = plainGoType(written)
	}
	words := func(text string) []string {
		var all []string
		for _, match := range typeWord.FindAllStringSubmatch(text, -1) {
			word := cmp.Or(match[1], match[0])
			if language == "nodejs" {
				word = cmp.Or(map[string]string{"?": "undefined", "[]": "Array", "key": "Record"}[word], word)
			}
			if word != "Output" && word != "Nullable" {
				all = append(all, word)
			}
		}
		slices.Sort(all)
		return all
	}
	return slices.Equal(words(ours), words(written))
}

// plainGoType turns pulumi.StringArrayOutput into []string.
func plainGoType(written string) string {
	match := goOutput.FindStringSubmatch(written)
	if match == nil {
		return written
	}
	if match[2] != "" {
		return map[string]string{"Ptr": "*", "Array": "[]", "Map": "map[string]"}[match[2]] + plainGoType(match[1]+"Output")
	}
	plain := map[string]string{"String": "string", "Int": "int", "Bool": "bool", "Float64": "float64", "Any": "interface{}", "": "interface{}"}
	if name, isPulumis := strings.CutPrefix(match[1], "pulumi."); isPulumis {
		return cmp.Or(plain[name], match[1])
	}
	return match[1]
}
