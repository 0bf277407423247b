package pygen

import (
	"slices"

	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
)

var bindOptions = schema.ValidationOptions{AllowDanglingReferences: true}

// bind is schema.ImportSpec, but quicker. The binder spends most of its time parsing descriptions
// to check their `{{% ref %}}`s, so the others are removed before binding and put back after it.
func bind(spec *schema.PackageSpec, references schema.Loader) (*schema.Package, error) {
	withoutDescriptions := propertyFilter(func(all properties) properties {
		return mapValues(all, func(property schema.PropertySpec) schema.PropertySpec {
			property.Description = dropUnlessRef(property.Description)
			return property
		})
	})
	stripped := *spec
	stripped.Types = mapValues(spec.Types, func(typ schema.ComplexTypeSpec) schema.ComplexTypeSpec {
		typ.Description, typ.Enum = dropUnlessRef(typ.Description), slices.Clone(typ.Enum)
		for i := range typ.Enum {
			typ.Enum[i].Description = dropUnlessRef(typ.Enum[i].Description)
		}
		return withoutDescriptions.typ(typ)
	})
	stripped.Resources = mapValues(spec.Resources, func(resource schema.ResourceSpec) schema.ResourceSpec {
		resource.Description = dropUnlessRef(resource.Description)
		return withoutDescriptions.resource(resource)
	})
	stripped.Functions = mapValues(spec.Functions, func(function schema.FunctionSpec) schema.FunctionSpec {
		function.Description = dropUnlessRef(function.Description)
		return withoutDescriptions.function(function)
	})

	pkg, err := schema.ImportSpec(stripped, languages, references, bindOptions)
	if err != nil {
		return nil, err
	}

	for _, typ := range pkg.Types {
		switch typ := typ.(type) {
		case *schema.ObjectType:
			source := spec.Types[typ.Token]
			typ.Comment = source.Description
			restoreDescriptions(typ.Properties, source.Properties)
		case *schema.EnumType:
			source := spec.Types[typ.Token]
			typ.Comment = source.Description
			for i, value := range source.Enum {
				typ.Elements[i].Comment = value.Description
			}
		}
	}
	for _, resource := range pkg.Resources {
		source := spec.Resources[resource.Token]
		resource.Comment = source.Description
		restoreDescriptions(resource.Properties, source.Properties)
		restoreDescriptions(resource.InputProperties, source.InputProperties)
		restoreObjectDescriptions(resource.StateInputs, source.StateInputs)
	}
	for _, function := range pkg.Functions {
		source := spec.Functions[function.Token]
		function.Comment = source.Description
		restoreObjectDescriptions(function.Inputs, source.Inputs)
		if returns, ok := function.ReturnType.(*schema.ObjectType); ok && source.ReturnType != nil {
			restoreObjectDescriptions(returns, source.ReturnType.ObjectTypeSpec)
		}
	}
	return pkg, nil
}

func dropUnlessRef(description string) string {
	if mayHoldRef(description) {
		return description
	}
	return ""
}

func restoreObjectDescriptions(object *schema.ObjectType, source *schema.ObjectTypeSpec) {
	if object == nil || source == nil {
		return
	}
	for _, shape := range []*schema.ObjectType{object, object.InputShape, object.PlainShape} {
		if shape != nil {
			restoreDescriptions(shape.Properties, source.Properties)
		}
	}
}

func restoreDescriptions(bound []*schema.Property, source properties) {
	for _, property := range bound {
		if original, ok := source[property.Name]; ok {
			property.Comment = original.Description
		}
	}
}
