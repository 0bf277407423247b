package schemaapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// Names of types that only some languages have.
const (
	// either is a union that is a class of its own, so that the order of its choices matters.
	either = "Either"
	// inputItem wraps the items of a plain list or map that are not plain themselves.
	inputItem = "Input"
)

// typeOf spells a property's type, without whether it is optional.
func (x *Index) typeOf(p *property, isOutput bool) *api.Type {
	switch {
	case p == nil:
		return x.plainType("string") // what a map holds unless it says otherwise
	case p.Ref != "":
		return x.referredType(p, isOutput)
	case p.OneOf != nil:
		return x.unionOf(p, isOutput)
	case p.Type == "array":
		return &api.Type{Name: api.Sequence, Args: []*api.Type{x.itemOf(p, p.Items, isOutput)}}
	case p.Type == "object":
		return &api.Type{Name: api.Mapping, Args: []*api.Type{x.plainType("string"), x.itemOf(p, p.Values, isOutput)}}
	}
	return x.plainType(p.Type)
}

// plainType takes the schema's name of a type. What the language has no name for is any value.
func (x *Index) plainType(name string) *api.Type {
	return &api.Type{Name: cmp.Or(x.language.plainTypes[name], api.Any)}
}

func (x *Index) itemOf(collection, item *property, isOutput bool) *api.Type {
	t := x.typeOf(item, isOutput)
	if x.language.hasInputItems && !isOutput && collection.Plain && (item == nil || !item.Plain) {
		return &api.Type{Name: inputItem, Args: []*api.Type{t}}
	}
	return t
}

func (x *Index) referredType(p *property, isOutput bool) *api.Type {
	if name, isBuiltIn := strings.CutPrefix(p.Ref, "pulumi.json#/"); isBuiltIn {
		return x.plainType(name)
	}
	document, target := parseRef(p.Ref)
	e := x.schema.byKey[target]
	t := new(api.Type)
	switch {
	case document != "":
		t.Name = x.foreignName(document, target)
	case e == nil && p.Type != "":
		return x.plainType(p.Type)
	case e == nil:
		t.Name = target.token
	case isOutput:
		t.Name = cmp.Or(x.places[e].output.path(), e.name)
	default:
		t.Name = cmp.Or(x.places[e].input.path(), e.name)
	}
	if target.group == resources {
		t.Name = x.language.resourcePrefix + t.Name
	} else if document == "" {
		t.Ref = t.Name
	}
	return t
}

// foreignName names another package's definition by its token, as that package's own names are unknown.
func (x *Index) foreignName(document string, target key) string {
	parts := strings.Split(strings.Trim(document, "/"), "/") // the package, its version and schema.json
	name := target.token
	if name == providerToken {
		name += parts[0]
	}
	if x.language.importsByMajorVersion && len(parts) > 1 {
		major, _, _ := strings.Cut(parts[len(parts)-2], ".")
		name += "@" + major
	}
	return name
}

func (x *Index) unionOf(p *property, isOutput bool) *api.Type {
	u := union{isOutput: isOutput, fallback: x.plainType(p.Type)}
	for _, choice := range p.OneOf {
		t := x.typeOf(choice, isOutput)
		if enum := x.types[t.Ref]; enum != nil && enum.base != "" && u.enumBase == nil {
			u.enumBase = x.plainType(enum.base)
		}
		if !slices.ContainsFunc(u.choices, t.Equal) {
			u.choices = append(u.choices, t)
		}
	}
	return x.speller.union(u)
}

// union is a oneOf, as a speller gets it.
type union struct {
	// choices are distinct.
	choices []*api.Type
	// enumBase is the base type of the first choice that is an enum, or nil.
	enumBase *api.Type
	// fallback is the type that the schema offers to languages without unions.
	fallback *api.Type
	isOutput bool
}

// asEither is a union in .NET and Java, which have a class for two choices and none for more.
func (u union) asEither() *api.Type {
	switch {
	case u.isOutput && u.enumBase != nil:
		return u.enumBase
	case len(u.choices) == 1:
		return u.choices[0]
	case len(u.choices) == 2:
		return &api.Type{Name: either, Args: u.choices}
	}
	return &api.Type{Name: api.Any}
}
