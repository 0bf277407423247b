package pygen

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"regexp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/santhosh-tekuri/jsonschema/v5"
)

// membersAtOnce keeps the validator's untyped copy of the schema small.
const membersAtOnce = 64

// validate applies Pulumi's metaschema, which is all that schema.BindSpec adds to schema.ImportSpec.
//
// The metaschema checks each member and each property on its own. So members are validated in small
// batches, and a property is skipped when one of the same shape has passed.
func validate(ctx context.Context, spec *schema.PackageSpec) (err error) {
	defer recoverAsError(&err)
	var problems hcl.Diagnostics
	check := func(part schema.PackageSpec) {
		part.Name = spec.Name
		err = cmp.Or(err, ctx.Err())
		if err != nil {
			return
		}
		err = validatePart(part)
		if failure, ok := errors.AsType[*jsonschema.ValidationError](err); ok {
			problems, err = appendProblems(problems, failure), nil
		}
	}
	head := *spec
	head.Types, head.Resources, head.Functions = nil, nil, nil
	check(head)
	onlyInvalid := propertyFilter(validShapes{}.invalidProperties)
	for types := range batches(spec.Types, onlyInvalid.typ) {
		check(schema.PackageSpec{Types: types})
	}
	for resources := range batches(spec.Resources, onlyInvalid.resource) {
		check(schema.PackageSpec{Resources: resources})
	}
	for functions := range batches(spec.Functions, onlyInvalid.function) {
		check(schema.PackageSpec{Functions: functions})
	}
	if err == nil && len(problems) > 0 {
		return problems
	}
	return err
}

func batches[T any](members map[string]T, change func(T) T) iter.Seq[map[string]T] {
	return func(yield func(map[string]T) bool) {
		for tokens := range slices.Chunk(slices.Sorted(maps.Keys(members)), membersAtOnce) {
			batch := make(map[string]T, len(tokens))
			for _, token := range tokens {
				batch[token] = change(members[token])
			}
			if !yield(batch) {
				return
			}
		}
	}
}

// validShapes remembers which shapes are valid. A shape is a property's JSON without its
// description and without the names of the types that it refers to.
type validShapes map[string]bool

// invalidProperties returns the properties that do not pass by themselves.
func (known validShapes) invalidProperties(all properties) properties {
	failing := properties{}
	for name, property := range all {
		property.Description, property.DeprecationMessage = "", ""
		generic := property
		generic.TypeSpec = withoutLocalNames(generic.TypeSpec)
		shape, err := json.Marshal(generic)
		passes, seen := known[string(shape)]
		if !seen && err == nil {
			alone := schema.PackageSpec{Name: "p", Config: schema.ConfigSpec{Variables: properties{"p": property}}}
			passes = validatePart(alone) == nil
			known[string(shape)] = passes
		}
		if !passes {
			failing[name] = property
		}
	}
	return failing
}

// plainLocalRef matches only what the metaschema accepts as a $ref.
var plainLocalRef = regexp.MustCompile(`^#/types/(?:[\w:./-]|%2F)+$`)

// withoutLocalNames returns a copy in which all plain references to the schema's types are the same.
func withoutLocalNames(typ schema.TypeSpec) schema.TypeSpec {
	if plainLocalRef.MatchString(typ.Ref) {
		typ.Ref = "#/types/t"
	}
	if typ.Items != nil {
		typ.Items = new(withoutLocalNames(*typ.Items))
	}
	if typ.AdditionalProperties != nil {
		typ.AdditionalProperties = new(withoutLocalNames(*typ.AdditionalProperties))
	}
	typ.OneOf = slices.Clone(typ.OneOf)
	for i, choice := range typ.OneOf {
		typ.OneOf[i] = withoutLocalNames(choice)
	}
	return typ
}

func validatePart(part schema.PackageSpec) error {
	text, err := json.Marshal(part)
	if err != nil {
		return err
	}
	var untyped any
	if err := json.Unmarshal(text, &untyped); err != nil {
		return err
	}
	return schema.MetaSchema.Validate(untyped)
}

func appendProblems(problems hcl.Diagnostics, failure *jsonschema.ValidationError) hcl.Diagnostics {
	// Pulumi lets failures of the top object pass, and its own newer keys rely on that.
	if failure.InstanceLocation != "" && failure.Message != "" {
		summary := fmt.Sprintf("#%s: %s", failure.InstanceLocation, failure.Message)
		problems = append(problems, &hcl.Diagnostic{Severity: hcl.DiagError, Summary: summary})
	}
	for _, cause := range failure.Causes {
		problems = appendProblems(problems, cause)
	}
	return problems
}
