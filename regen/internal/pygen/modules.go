package pygen

import (
	"iter"
	"maps"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

const (
	// bridgeModuleFormat takes a token's module up to its last slash.
	bridgeModuleFormat = `(.*)(?:/[^/]*)`
	// firstSlashFormat agrees with it where there is no second slash, and reads no further.
	firstSlashFormat = `^([^/]*)/`
)

// simplifyModuleFormat swaps the bridge's pattern for a faster one with the same results. The
// generator matches it for each use of a type, and tokens can have hundreds of characters.
func simplifyModuleFormat(spec *schema.PackageSpec) {
	if spec.Meta == nil || spec.Meta.ModuleFormat != bridgeModuleFormat {
		return
	}
	for _, tokens := range []iter.Seq[string]{maps.Keys(spec.Types), maps.Keys(spec.Resources), maps.Keys(spec.Functions)} {
		for token := range tokens {
			if module := schema.TokenToRuntimeModule(token); strings.Count(module, "/") > 1 || strings.Contains(module, "\n") {
				return
			}
		}
	}
	spec.Meta.ModuleFormat = firstSlashFormat
}

// precomputeModuleNames works out each module's Python name once, and gives the generator the answers as
// overrides. It would otherwise spell the name anew for every use of a type.
func precomputeModuleNames(pkg *schema.Package) {
	info := pkg.Language["python"].(python.PackageInfo)
	names := map[string]string{}
	maps.Copy(names, info.ModuleNameOverrides)
	for _, typ := range pkg.Types {
		if object, ok := typ.(*schema.ObjectType); ok {
			module := pkg.TokenToModule(object.Token)
			if _, known := names[module]; !known {
				names[module] = python.DocLanguageHelper{}.GetModuleName(pkg.Reference(), module)
			}
		}
	}
	info.ModuleNameOverrides = names
	pkg.Language["python"] = info
}
