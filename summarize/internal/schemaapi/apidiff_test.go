package schemaapi_test

import (
	"errors"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
)

// A change breaks Go if apidiff calls it incompatible. An input is an interface, and apidiff refuses
// every change to one, so there it must also cost a program some value that it could pass.
func TestGoVerdictsAreThoseOfAPIDiff(t *testing.T) {
	loader := newGoLoader(t)
	old := loader.load(t, "acme", filepath.Join(generate(t, "go", matrixSchema(false), t.TempDir()), "acme"))
	current := loader.load(t, "acme", filepath.Join(generate(t, "go", matrixSchema(true), t.TempDir()), "acme"))
	incompatible := map[string]bool{}
	for _, change := range apidiff.Changes(old, current).Changes {
		name, _, _ := strings.Cut(change.Message, ":")
		incompatible[name] = incompatible[name] || !change.Compatible
	}

	// values has each type that a program may pass, as it is with the old SDK and with the new one.
	var values [][2]types.Type
	for _, versions := range [][2]*types.Package{{old, current}, {loader.packages[pulumiPackage], loader.packages[pulumiPackage]}} {
		for _, name := range versions[0].Scope().Names() {
			before, isType := versions[0].Scope().Lookup(name).(*types.TypeName)
			if after := versions[1].Scope().Lookup(name); isType && before.Exported() && after != nil && !types.IsInterface(before.Type()) {
				values = append(values, [2]types.Type{before.Type(), after.Type()})
			}
		}
	}
	losesValues := func(before, after types.Type) bool {
		if !types.IsInterface(before) {
			return after.String() != "interface{}"
		}
		return slices.ContainsFunc(values, func(value [2]types.Type) bool {
			return types.AssignableTo(value[0], before) && !types.AssignableTo(value[1], after)
		})
	}

	checkMatrix(t, "go", func(at position, s step) bool {
		field := strings.ToUpper(s.name[:1]) + s.name[1:]
		switch {
		case !at.isInput:
			return incompatible[at.goType+"."+field]
		case s.oldOptional && !s.newOptional:
			return true // a program that leaves it out still compiles, and fails when it runs
		}
		return incompatible[at.goType+"."+field] && losesValues(fieldType(t, old, at.goType, field), fieldType(t, current, at.goType, field))
	})
}

func fieldType(t *testing.T, pkg *types.Package, owner, name string) types.Type {
	t.Helper()
	field, _, _ := types.LookupFieldOrMethod(pkg.Scope().Lookup(owner).Type(), true, pkg, name)
	if field == nil || strings.Contains(field.Type().String(), "invalid") {
		t.Fatalf("%s.%s was not type-checked: %v", owner, name, field)
	}
	return field.Type()
}

const (
	pulumiModule  = "github.com/pulumi/pulumi/sdk/v3"
	pulumiPackage = pulumiModule + "/go/pulumi"
)

// goLoader type-checks declarations from source, so that nothing is compiled. It reads only the few
// packages that the types of inputs and outputs come from, and ignores the errors that follow.
type goLoader struct {
	files    *token.FileSet
	folders  map[string]string
	packages map[string]*types.Package
}

func newGoLoader(t *testing.T) *goLoader {
	t.Helper()
	l := &goLoader{token.NewFileSet(), map[string]string{}, map[string]*types.Package{}}
	list := func(args ...string) string {
		output, err := exec.CommandContext(t.Context(), "go", append([]string{"list", "-f", "{{.Dir}}"}, args...)...).Output()
		if err != nil {
			t.Fatalf("go list %v: %v", args, err)
		}
		return strings.TrimSpace(string(output))
	}
	module := list("-m", pulumiModule)
	for _, name := range []string{"/go/pulumi", "/go/internal", "/go/pulumix"} {
		l.folders[pulumiModule+name] = filepath.Join(module, filepath.FromSlash(name))
	}
	l.folders["context"], l.folders["reflect"] = list("context"), list("reflect")
	return l
}

func (l *goLoader) Import(path string) (*types.Package, error) {
	if l.folders[path] == "" {
		return nil, errors.New("not needed")
	}
	var err error
	if l.packages[path] == nil {
		l.packages[path], err = l.check(path, l.folders[path])
	}
	return l.packages[path], err
}

func (l *goLoader) load(t *testing.T, path, dir string) *types.Package {
	t.Helper()
	pkg, err := l.check(path, dir)
	if err != nil {
		t.Fatal(err)
	}
	return pkg
}

func (l *goLoader) check(path, dir string) (*types.Package, error) {
	found, err := build.ImportDir(dir, 0)
	if err != nil {
		return nil, err
	}
	var files []*ast.File
	for _, name := range found.GoFiles {
		file, err := parser.ParseFile(l.files, filepath.Join(dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	config := types.Config{Importer: l, IgnoreFuncBodies: true, Error: func(error) {}}
	pkg, _ := config.Check(path, l.files, files, nil)
	return pkg, nil
}
