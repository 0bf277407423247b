package bridged

import (
	"bytes"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"io/fs"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

// buildFiles name modules in linker flags. The upstream's are too free in form to rewrite.
var buildFiles = []string{"Makefile", ".ci-mgmt.yaml", ".goreleaser.yml", ".goreleaser.prerelease.yml"}

// renaming is a change of a module's path. Shims move with the upstream: they are named below
// its path so that they may import its internal packages.
type renaming struct {
	old, new string
	// version is what the new path is required at.
	version string
	// others are modules that are named below the old path but released on their own.
	others []string
}

func (r renaming) apply(importPath string) string {
	isRenamed := project.Within(importPath, r.new) && project.Within(r.new, r.old)
	if isRenamed || !project.Within(importPath, r.old) || slices.ContainsFunc(r.others, func(other string) bool { return project.Within(importPath, other) }) {
		return importPath
	}
	return r.new + importPath[len(r.old):]
}

// renameUpstream gives the upstream a new module path in the modules, on disk and in place, and in their imports.
func (b *build) renameUpstream(modules []*modfile.File, newPath string) error {
	rename := renaming{old: b.pin.required.Path, new: newPath, version: module.CanonicalVersion("v" + b.move.To.Version.String())}
	for _, file := range modules {
		for _, require := range file.Require {
			if mod := require.Mod; mod.Path != rename.old && project.Within(mod.Path, rename.old) && localDir(file, replacementOf(file, mod)) == "" {
				rename.others = append(rename.others, mod.Path)
			}
		}
	}
	var sources []string
	for _, file := range modules {
		if err := b.renameInGoMod(file, rename); err != nil {
			return err
		}
		found, err := b.findFiles(moduleDir(file), "*.go")
		if err != nil {
			return err
		}
		sources = append(sources, found...)
	}
	// Folders of modules can lie inside each other, and a file must not be renamed twice.
	slices.Sort(sources)
	for _, name := range slices.Compact(sources) {
		if err := b.editSource(name, rename.inImportsAndDocsVersion); err != nil {
			return err
		}
	}

	b.notice("The upstream's module path changes from %s to %s, and the imports are rewritten.", rename.old, rename.new)
	for _, name := range buildFiles {
		name = path.Join(b.pkg.Dir, name)
		if strings.Contains(b.text(name), rename.old+"/") {
			b.notice("%s still names the old module path, and needs the same change by hand.", name)
			b.outcome.Unfinished = true
		}
	}
	return nil
}

func (b *build) renameInGoMod(file *modfile.File, rename renaming) error {
	setPath := func(line *modfile.Line, modulePath *string) {
		renamed := rename.apply(*modulePath)
		if i := slices.IndexFunc(line.Token, func(word string) bool { return strings.Trim(word, `"`) == *modulePath }); i >= 0 {
			line.Token[i] = renamed
		}
		*modulePath = renamed
	}
	if file.Module != nil {
		setPath(file.Module.Syntax, &file.Module.Mod.Path)
	}
	for _, replace := range file.Replace {
		if replace.Old.Path == rename.old && replace.Old.Version != "" {
			// A version left of the arrow would not fit the new path.
			arrow := slices.Index(replace.Syntax.Token, "=>")
			replace.Syntax.Token = slices.Delete(replace.Syntax.Token, arrow-1, arrow)
		}
		setPath(replace.Syntax, &replace.Old.Path)
	}
	for _, require := range file.Require {
		if require.Mod.Path == rename.old {
			require.Syntax.Token[len(require.Syntax.Token)-1] = rename.version
		}
		setPath(require.Syntax, &require.Mod.Path)
	}
	return textfile.Write(b.ws.Root, file.Syntax.Name, modfile.Format(file.Syntax))
}

// literalEdit returns a string literal in or at node that is to change, and its new value.
type literalEdit func(node ast.Node) (*ast.BasicLit, string)

func (r renaming) inImports(node ast.Node) (*ast.BasicLit, string) {
	spec, ok := node.(*ast.ImportSpec)
	if !ok {
		return nil, ""
	}
	return spec.Path, r.apply(valueOf(spec.Path))
}

// inImportsAndDocsVersion also sets the TFProviderModuleVersion by which tfgen finds the upstream's docs.
func (r renaming) inImportsAndDocsVersion(node ast.Node) (*ast.BasicLit, string) {
	if field, ok := node.(*ast.KeyValueExpr); ok {
		key, _ := field.Key.(*ast.Ident)
		if literal, ok := field.Value.(*ast.BasicLit); ok && key != nil && key.Name == "TFProviderModuleVersion" {
			_, major, _ := module.SplitPathVersion(r.new)
			return literal, module.PathMajorPrefix(major)
		}
	}
	return r.inImports(node)
}

// inImportBasePath renames the Go SDK's path where a provider spells it out for the generator.
func (r renaming) inImportBasePath(node ast.Node) (*ast.BasicLit, string) {
	field, ok := node.(*ast.KeyValueExpr)
	if !ok {
		return nil, ""
	}
	literal, ok := field.Value.(*ast.BasicLit)
	if !ok || !strings.HasPrefix(valueOf(literal), r.old+"/go/") {
		return nil, ""
	}
	return literal, r.apply(valueOf(literal))
}

func valueOf(literal *ast.BasicLit) string {
	value, _ := strconv.Unquote(literal.Value)
	return value
}

func (b *build) editSource(name string, edit literalEdit) error {
	source, err := fs.ReadFile(b.files, name)
	if err != nil {
		return err
	}
	edited := editLiterals(source, edit)
	if bytes.Equal(edited, source) {
		return nil
	}
	return textfile.Write(b.ws.Root, name, edited)
}

// editLiterals leaves a file that does not parse for the compiler to report.
func editLiterals(source []byte, edit literalEdit) []byte {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return source
	}
	var renamed []byte
	copied := 0
	ast.Inspect(file, func(node ast.Node) bool {
		literal, value := edit(node)
		if literal != nil && value != valueOf(literal) {
			start := int(literal.Pos() - file.FileStart)
			renamed = append(append(renamed, source[copied:start]...), strconv.Quote(value)...)
			copied = start + len(literal.Value)
		}
		return true
	})
	if copied == 0 {
		return source
	}
	renamed = append(renamed, source[copied:]...)
	// A new path can change the order of imports and the place of comments.
	if before, err := format.Source(source); err == nil && bytes.Equal(before, source) {
		if after, err := format.Source(renamed); err == nil {
			return after
		}
	}
	return renamed
}
