package pygen

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/pulumi/pulumi/pkg/v3/codegen/schema"
	"github.com/santhosh-tekuri/jsonschema/v5"
)

// membersAtOnce keeps the validator's untyped copy of the schema small.
const membersAtOnce = 64

// validate applies Pulumi's metaschema, which is all that schema.BindSpec adds to schema.ImportSpec.
//
// The metaschema checks each member and each property on its own. So members are validated in small
// batches, and a property or a type is skipped when one of the same shape has passed.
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
	shapes := validShapes{}
	onlyInvalid := propertyFilter(shapes.invalidProperties)
	for types := range batches(spec.Types, onlyInvalid.typ) {
		maps.DeleteFunc(types, shapes.isValidType)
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

// validShapes remembers which shapes are valid. A shape is the JSON of a property or a type without
// its description and without the names of the types that it refers to.
type validShapes map[string]bool

// passes validates alone, unless its shape is known.
func (known validShapes) passes(kind string, shape any, alone schema.PackageSpec) bool {
	text, err := json.Marshal(shape)
	key := kind + string(text)
	passes, seen := known[key]
	if !seen && err == nil {
		alone.Name = "p"
		passes = validatePart(alone) == nil
		known[key] = passes
	}
	return passes
}

// invalidProperties returns the properties that do not pass by themselves.
func (known validShapes) invalidProperties(all properties) properties {
	failing := properties{}
	for name, property := range all {
		property.Description, property.DeprecationMessage = "", ""
		generic := property
		generic.TypeSpec = withoutLocalNames(generic.TypeSpec)
		if !known.passes("property", generic, schema.PackageSpec{Config: schema.ConfigSpec{Variables: properties{"p": property}}}) {
			failing[name] = property
		}
	}
	return failing
}

func (known validShapes) isValidType(token string, typ schema.ComplexTypeSpec) bool {
	typ.Description = ""
	return isPlainToken(token) && known.passes("type", typ, schema.PackageSpec{Types: map[string]schema.ComplexTypeSpec{token: typ}})
}

const (
	letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits  = "0123456789"
)

// consistsOf is many times as fast as a pattern, and tokens can have hundreds of characters.
func consistsOf(text, characters string) bool {
	return text != "" && strings.Trim(text, characters) == ""
}

// isPlainToken accepts only what the metaschema does.
func isPlainToken(token string) bool {
	parts := strings.Split(token, ":")
	isPlain := func(part string) bool {
		return consistsOf(part, letters+digits+"._/-") && consistsOf(part[:1], letters)
	}
	return len(parts) == 3 && !strings.ContainsAny(parts[0], "./") && isPlain(parts[0]) && isPlain(parts[1]) && isPlain(parts[2])
}

// isPlainLocalRef accepts only what the metaschema does.
func isPlainLocalRef(ref string) bool {
	token, isLocal := strings.CutPrefix(ref, "#/types/")
	return isLocal && consistsOf(strings.ReplaceAll(token, "%2F", "/"), letters+digits+":._/-")
}

// withoutLocalNames returns a copy in which all plain references to the schema's types are the same.
func withoutLocalNames(typ schema.TypeSpec) schema.TypeSpec {
	if isPlainLocalRef(typ.Ref) {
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
