package pyapi

import (
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

var (
	absoluteImport = regexp.MustCompile(`^(import (builtins|builtins as _builtins|copy|warnings|sys|types|typing|pulumi|pulumi\.runtime)` +
		`|from typing import \w+(, \w+)*|from enum import Enum)$`)
	// neededImport brings in another module's enums, or another package's types. It goes into
	// the forwarding hashes, since it could name any module.
	neededImport   = regexp.MustCompile(`^(from\.+import \w+|import \w+_\w+)$`)
	relativeImport = regexp.MustCompile(`^from\.+(([\w.]*\w) )?import ?(\*|\w+|_utilities, _tables)( as (\w+))?$`)
)

// generatedImport recognises the imports that generators write for their own code's sake.
func (r *Reader) generatedImport(statement pytoken.Tokens) bool {
	head, block := statement.Parts()
	if !head.Is(0, "import") && !head.Is(0, "from") || block != nil {
		return false
	}
	text := head.String()
	known, ok := r.imports[text]
	if !ok {
		known = isGeneratedImport(text)
		r.imports[text] = known
	}
	if !known && neededImport.MatchString(text) {
		r.record("import", text)
		return true
	}
	return known
}

func isGeneratedImport(text string) bool {
	parts := relativeImport.FindStringSubmatch(text)
	if parts == nil {
		return absoluteImport.MatchString(text)
	}
	_, module := api.Split(parts[2])
	name, alias := parts[3], parts[5]
	switch {
	case name == "*":
		return module == "_inputs" || module == "_enums"
	case module != "":
		return api.Normalize(module) == api.Normalize(name) && alias == ""
	case alias != "":
		return alias == "_"+name || alias == "_root_"+strings.TrimPrefix(name, "_")
	}
	return strings.HasPrefix(name, "_utilities") || name == outputsModule
}

// ModuleImports returns the names in the relative imports above a file's first definition.
func ModuleImports(source string) []string {
	var scanner pytoken.Scanner
	scanner.Reset(source)
	var names []string
	for statement := scanner.Next(); statement != nil && !statement.Is(0, "@") && !statement.Is(0, "class") && !statement.Is(0, "def"); statement = scanner.Next() {
		if !statement.Is(0, "from") || statement.IsKind(1, pytoken.Name) {
			continue
		}
		for _, token := range statement[1:] {
			if token.Kind == pytoken.Name && token.Text != "import" {
				names = append(names, strings.Clone(token.Text))
			}
		}
	}
	return names
}

// ImportNames returns the names by which a generated file in another folder imports a module's
// types. One of them is among that file's ModuleImports.
func ImportNames(module string) []string {
	if module == "" || module == outputsModule {
		return []string{"_root_inputs", "_root_outputs", "_root_enums"}
	}
	first, _, _ := strings.Cut(module, ".")
	return []string{first}
}
