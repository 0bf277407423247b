package pygen

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/pulumi/pulumi/pkg/v3/codegen"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// generateInPasses is python.GeneratePackage without its quadratic cost. For each resource, the
// generator goes through every type of the module in search of one of the same name, and a
// Terraform provider's types are all in one module. So one pass writes everything but the nested
// types, from the few that matter to it, and another writes those types and no resource.
func generateInPasses(pkg *schema.Package, overlays map[string][]byte, references schema.ReferenceLoader) (map[string][]byte, error) {
	allTypes := pkg.Types
	pkg.Types = typesForFirstPass(pkg)
	files, err := python.GeneratePackage(tool, pkg, overlays, references)
	if err != nil {
		return nil, err
	}

	pkg.Types = allTypes
	// The generator writes no file for a member marked as an overlay, but still writes its types.
	for _, resource := range resourcesOf(pkg) {
		resource.IsOverlay = true
	}
	for _, function := range pkg.Functions {
		function.IsOverlay = true
	}
	typeFiles, err := python.GeneratePackage(tool, pkg, overlays, references)
	for name, content := range typeFiles {
		if base := filepath.Base(name); base == "_inputs.py" || base == "outputs.py" {
			files[name] = content
		}
	}
	return files, err
}

func resourcesOf(pkg *schema.Package) []*schema.Resource {
	if pkg.ExtensionParameterization != nil { // which has no provider of its own
		return pkg.Resources
	}
	return append([]*schema.Resource{pkg.Provider}, pkg.Resources...)
}

// typesForFirstPass keeps the types that affect files other than _inputs.py and outputs.py:
//   - enums;
//   - types whose name may clash with a resource's Args class;
//   - one input and one output type of each module, which decide what its __init__.py imports.
func typesForFirstPass(pkg *schema.Package) []schema.Type {
	resourceNames := map[string]bool{"provider": true}
	for _, resource := range pkg.Resources {
		resourceNames[nameStem(resource.Token)] = true
	}
	type use struct {
		module                 string
		input, output, overlay bool
	}
	inputs, outputs := usedTypes(pkg)
	seen := map[use]bool{}
	return slices.DeleteFunc(slices.Clone(pkg.Types), func(typ schema.Type) bool {
		object, ok := typ.(*schema.ObjectType)
		if !ok {
			return false
		}
		thisUse := use{pkg.TokenToModule(object.Token), inputs[object], outputs[object], object.IsOverlay}
		isFirst := !seen[thisUse]
		seen[thisUse] = true
		return !isFirst && !resourceNames[nameStem(object.Token)]
	})
}

// usedTypes finds the types that are inputs and those that are outputs, as the generator does.
func usedTypes(pkg *schema.Package) (inputs, outputs map[schema.Type]bool) {
	in, out := []*schema.Property(nil), slices.Clone(pkg.Config)
	for _, resource := range resourcesOf(pkg) {
		in, out = append(in, resource.InputProperties...), append(out, resource.Properties...)
		if resource.StateInputs != nil {
			in = append(in, resource.StateInputs.Properties...)
		}
	}
	for _, function := range pkg.Functions {
		if function.Inputs != nil {
			in = append(in, function.Inputs.Properties...)
		}
		if returns, ok := function.ReturnType.(*schema.ObjectType); ok && returns != nil {
			out = append(out, returns.Properties...)
		}
	}
	return objectsWithin(in), objectsWithin(out)
}

func objectsWithin(properties []*schema.Property) map[schema.Type]bool {
	objects := map[schema.Type]bool{}
	codegen.VisitTypeClosure(properties, func(typ schema.Type) {
		if _, ok := typ.(*schema.ObjectType); ok {
			objects[typ] = true
		}
	})
	return objects
}

var nameSeparators = strings.NewReplacer("-", "", "_", "")

// nameStem is equal for a resource X and for any type that could be written XArgs or XInitArgs.
func nameStem(token string) string {
	stem := strings.ToLower(nameSeparators.Replace(token[strings.LastIndexByte(token, ':')+1:]))
	for {
		shorter := strings.TrimSuffix(strings.TrimSuffix(stem, "args"), "init")
		if shorter == stem {
			return stem
		}
		stem = shorter
	}
}
