package pyflow

import (
	"path"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// withinReach returns the files that can name the SDK: those that import it, or import such a file.
// All their code is followed. Of any other file, only what they import or call is.
//
// It matches imports by their words alone, so it may return too many, and never too few.
func withinReach(program *Program, sdk SDK) map[*File]bool {
	reached, importers := map[*File]bool{}, map[string][]*File{}
	var pending []*File
	for _, file := range program.Files {
		if file.Tree == nil {
			continue
		}
		for _, word := range file.importedWords {
			importers[word] = append(importers[word], file)
		}
		if sdk.IsMentionedIn(file.Saved) {
			reached[file], pending = true, append(pending, file)
		}
	}
	for ; len(pending) > 0; pending = pending[1:] {
		word := path.Base(strings.TrimSuffix(strings.TrimSuffix(pending[0].Path, ".py"), "/__init__"))
		for _, importer := range importers[word] {
			if !reached[importer] {
				reached[importer], pending = true, append(pending, importer)
			}
		}
		delete(importers, word)
	}
	return reached
}

// importedWords returns the parts of every name in a file's import statements.
func importedWords(file *File) (words []string) {
	pysyntax.Inspect(file.Tree, func(node pysyntax.Node) bool {
		switch n := node.(type) {
		case *pysyntax.Alias:
			words = append(words, strings.Split(n.Name.Name, ".")...)
		case *pysyntax.ImportFrom:
			words = append(words, strings.Split(n.Module.Name, ".")...)
			if n.Level > 0 {
				words = append(words, path.Base(path.Join(file.Path, strings.Repeat("../", n.Level))), "__init__")
			}
		case *pysyntax.ExprStmt, *pysyntax.Assign, *pysyntax.AnnAssign, *pysyntax.Return: // These hold no statement.
			return false
		}
		return true
	})
	return words
}
