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

// buildFiles may name the upstream's module in linker flags, which are too free in form to rewrite.
var buildFiles = []string{"Makefile", ".ci-mgmt.yaml", ".goreleaser.yml", ".goreleaser.prerelease.yml"}

// renaming is a change of the upstream's module path. Shims move with it: they are named below
// the upstream's path so that they may import its internal packages.
type renaming struct {
	old, new string
	// others are modules that are named below the old path but released on their own.
	others []string
}

func (r renaming) apply(importPath string) string {
	if !project.Within(importPath, r.old) || slices.ContainsFunc(r.others, func(other string) bool { return project.Within(importPath, other) }) {
		return importPath
	}
	return r.new + importPath[len(r.old):]
}

// renameUpstream gives the upstream a new module path in the modules, on disk and in place, and in their imports.
func (b *build) renameUpstream(modules []*modfile.File, newPath string) error {
	rename := renaming{old: b.pin.required.Path, new: newPath}
	for _, file := range modules {
		for _, require := range file.Require {
			if mod := require.Mod; mod.Path != rename.old && project.Within(mod.Path, rename.old) && localDir(file, replacementOf(file, mod)) == "" {
				rename.others = append(rename.others, mod.Path)
			}
		}
	}
	// Folders of modules can lie inside each other, and a file must not be renamed twice.
	sources := map[string]bool{}
	for _, file := range modules {
		if err := b.renameInGoMod(file, rename); err != nil {
			return err
		}
		if err := b.walk(moduleDir(file), func(name string) error {
			sources[name] = path.Ext(name) == ".go"
			return nil
		}); err != nil {
			return err
		}
	}
	for name, isGo := range sources {
		if !isGo {
			continue
		}
		source, err := fs.ReadFile(b.files, name)
		if err != nil {
			return err
		}
		if renamed := rename.inSource(source); !bytes.Equal(renamed, source) {
			if err := textfile.Write(b.ws.Root, name, renamed); err != nil {
				return err
			}
		}
	}

	b.notice("The upstream's module path changes from %s to %s, and the imports are rewritten.", rename.old, rename.new)
	for _, name := range buildFiles {
		if file, err := textfile.Read(b.files, path.Join(b.pkg.Dir, name)); err == nil && strings.Contains(file.Text, rename.old+"/") {
			b.notice("%s still names the old module path, and needs the same change by hand.", file.Name)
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
			require.Syntax.Token[len(require.Syntax.Token)-1] = module.CanonicalVersion("v" + b.move.To.Version.String())
		}
		setPath(require.Syntax, &require.Mod.Path)
	}
	return textfile.Write(b.ws.Root, file.Syntax.Name, modfile.Format(file.Syntax))
}

// inSource rewrites a Go file's imports, and the TFProviderModuleVersion by which tfgen finds the
// upstream's docs. A file that does not parse is left for the compiler to report.
func (r renaming) inSource(source []byte) []byte {
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.SkipObjectResolution)
	if err != nil {
		return source
	}
	var renamed []byte
	copied := 0
	set := func(literal *ast.BasicLit, change func(string) string) {
		if value, err := strconv.Unquote(literal.Value); err == nil && change(value) != value {
			start := int(literal.Pos() - file.FileStart)
			renamed = append(append(renamed, source[copied:start]...), strconv.Quote(change(value))...)
			copied = start + len(literal.Value)
		}
	}
	_, major, _ := module.SplitPathVersion(r.new)
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ImportSpec:
			set(node.Path, r.apply)
		case *ast.KeyValueExpr:
			key, _ := node.Key.(*ast.Ident)
			if literal, ok := node.Value.(*ast.BasicLit); ok && key != nil && key.Name == "TFProviderModuleVersion" {
				set(literal, func(string) string { return module.PathMajorPrefix(major) })
			}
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
