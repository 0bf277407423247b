package pygen

import (
	"context"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/pulumi/pulumi/pkg/v3/codegen"
	"github.com/pulumi/pulumi/pkg/v3/codegen/python"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

// generateInPasses is python.GeneratePackage on several cores, and without its quadratic cost. For
// each resource, the generator goes through every type of the module in search of one of the same
// name, and a Terraform provider's types are all in one module. So one pass writes everything but the
// nested types, from the few that matter to it. Another writes the input types, and a third the output types.
func generateInPasses(ctx context.Context, pkg *schema.Package, overlays map[string][]byte, references schema.ReferenceLoader) (map[string][]byte, error) {
	// The loader may be read from several passes, but not filled.
	for _, dependency := range pkg.Dependencies {
		if _, err := references.LoadPackageReferenceV2(ctx, &dependency); err != nil {
			return nil, err
		}
	}
	inputs, outputs := usedTypes(pkg)
	main := copyOf(pkg)
	main.Types = typesForMainPass(pkg, inputs, outputs)
	passes := []struct {
		pkg *schema.Package
		// typesFile is the only kind of file that is taken from a pass over types.
		typesFile string
		files     map[string][]byte
		err       error
	}{{pkg: main}, {pkg: withOnlyTypes(pkg, inputs), typesFile: "_inputs.py"}, {pkg: withOnlyTypes(pkg, outputs), typesFile: "outputs.py"}}

	var group sync.WaitGroup
	for i := range passes {
		group.Go(func() {
			pass := &passes[i]
			defer recoverAsError(&pass.err)
			if pass.files, pass.err = python.GeneratePackage(tool, pass.pkg, overlays, references); pass.err != nil {
				pass.err = explain(pass.err)
			}
		})
	}
	group.Wait()
	files := passes[0].files
	for _, pass := range passes {
		if pass.err != nil {
			return nil, pass.err
		}
		for name, content := range pass.files {
			if filepath.Base(name) == pass.typesFile {
				files[name] = content
			}
		}
	}
	return files, nil
}

// copyOf returns a shallow copy. An assignment would do, but for vet's warning about a lock that nobody holds yet.
func copyOf(pkg *schema.Package) *schema.Package {
	copied := new(schema.Package)
	reflect.ValueOf(copied).Elem().Set(reflect.ValueOf(pkg).Elem())
	return copied
}

// withOnlyTypes returns a package that gives the wanted object types, and no resource or function. The
// generator writes no file for a member that is marked as an overlay, but still writes its types.
func withOnlyTypes(pkg *schema.Package, wanted map[schema.Type]bool) *schema.Package {
	asOverlay := func(resource schema.Resource) *schema.Resource {
		resource.IsOverlay = true
		return &resource
	}
	only := copyOf(pkg)
	only.Resources, only.Functions, only.Types = nil, nil, nil
	if pkg.Provider != nil {
		only.Provider = asOverlay(*pkg.Provider)
	}
	for _, resource := range pkg.Resources {
		only.Resources = append(only.Resources, asOverlay(*resource))
	}
	for _, function := range pkg.Functions {
		overlay := *function
		overlay.IsOverlay = true
		only.Functions = append(only.Functions, &overlay)
	}
	for _, typ := range pkg.Types {
		if enum, isEnum := typ.(*schema.EnumType); isEnum {
			// The generator changes the names of an enum's values as it writes them, so only one pass may have those.
			empty := *enum
			empty.Elements = nil
			only.Types = append(only.Types, &empty)
		} else if wanted[typ] {
			only.Types = append(only.Types, typ)
		}
	}
	return only
}

func resourcesOf(pkg *schema.Package) []*schema.Resource {
	if pkg.ExtensionParameterization != nil { // which has no provider of its own
		return pkg.Resources
	}
	return append([]*schema.Resource{pkg.Provider}, pkg.Resources...)
}

// typesForMainPass keeps the types that affect files other than _inputs.py and outputs.py:
//   - enums;
//   - types whose name may clash with a resource's Args class;
//   - one input and one output type of each module, which decide what its __init__.py imports.
func typesForMainPass(pkg *schema.Package, inputs, outputs map[schema.Type]bool) []schema.Type {
	resourceNames := map[string]bool{"provider": true}
	for _, resource := range pkg.Resources {
		resourceNames[nameStem(resource.Token)] = true
	}
	type use struct {
		module                 string
		input, output, overlay bool
	}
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
