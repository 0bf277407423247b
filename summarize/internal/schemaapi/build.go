package schemaapi

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// selfInput is the input by which a method gets its resource. Programs do not pass it.
const selfInput = "__self__"

// slot is a property in one of the classes that have it.
type slot struct {
	owner    *entry
	kind     api.Kind
	property *property
	isOutput bool
}

func (x *Index) build(e *entry, at place) *api.Def {
	s := e.spec()
	def := &api.Def{
		Kind: at.kind, Module: at.module, Name: at.name, Token: x.schema.token(e),
		Deprecation: s.Deprecation, Docs: api.Docs{Hash: uint64(s.Description)},
		HasID: x.language.inheritsID && at.kind == api.Resource && !e.isComponent,
	}
	switch at.kind {
	case api.Function, api.Method:
		def.Signature = x.signature(e)
	case api.Enum:
		def.Base, def.Outputs = x.language.plainTypes[e.base], x.enumValues(s, at.name)
		return def
	}
	if at.kind != api.OutputType && at.kind != api.Config {
		properties, required := s.inputs(e.key.group)
		def.Inputs = x.members(slot{owner: e, kind: at.kind}, properties, required)
	}
	if at.kind != api.InputType {
		properties, required := s.outputs(e.key.group)
		def.Outputs = x.members(slot{owner: e, kind: at.kind, isOutput: true}, properties, required)
	}
	for _, alias := range s.Aliases {
		if object, isObject := alias.(map[string]any); isObject {
			alias = object["type"]
		}
		if token, isToken := alias.(string); isToken {
			def.Aliases = append(def.Aliases, token)
		}
	}
	return def
}

func (x *Index) members(at slot, properties map[string]*property, required []string) []api.Member {
	isRequired := make(map[string]bool, len(required))
	for _, name := range required {
		isRequired[name] = true
	}
	members := make([]api.Member, 0, len(properties))
	for name, p := range properties {
		// Pulumi leaves out a provider's outputs that are not text.
		if p == nil || name == selfInput || at.isOutput && at.owner.isProvider() && !x.isText(p) {
			continue
		}
		member := api.Member{
			WireName: name, Type: x.typeOf(p, at.isOutput), Need: api.Optional, Constant: literal(p.Constant),
			Deprecation: p.Deprecation, Docs: api.Docs{Hash: uint64(p.Description)}, Secret: p.Secret && at.kind == api.Resource,
		}
		if isRequired[name] {
			member.Need = api.Required
		}
		if !at.isOutput {
			member.Default, member.Plain, member.Replaces = defaultOf(p), p.Plain, p.Replaces
		}
		at.property = p
		x.speller.spell(&member, at)
		if at.kind == api.Config {
			// The nested types of config repeat the provider's, which are compared there.
			member.Type, member.Need = &api.Type{Name: x.language.describe(&member)}, api.Unknown
		}
		members = append(members, member)
	}
	return sortedByName(members)
}

func (x *Index) isText(p *property) bool {
	_, target := parseRef(p.Ref)
	if e := x.schema.byKey[target]; e != nil {
		return e.base == "string"
	}
	return p.Type == "string" && p.OneOf == nil
}

func (x *Index) enumValues(s *spec, enum string) []api.Member {
	values := make([]api.Member, len(s.Enum))
	for i, value := range s.Enum {
		name := cmp.Or(value.Name, fmt.Sprint(value.Value))
		values[i] = api.Member{Name: x.speller.enumValue(enum, cmp.Or(spelledOut[name], name)), Default: literal(value.Value)}
	}
	return sortedByName(values)
}

func sortedByName(members []api.Member) []api.Member {
	slices.SortFunc(members, func(a, b api.Member) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), cmp.Compare(a.WireName, b.WireName))
	})
	return members
}

// signature describes a call, in the form "(args) result". The comparison only needs it to differ where the call does.
func (x *Index) signature(e *entry) string {
	s := e.spec()
	inputs, _ := s.inputs(functions)
	outputs, _ := s.outputs(functions)
	var parameters []string
	switch {
	case len(s.Positional) > 0 && x.language.hasPositionalInputs:
		parameters = s.Positional
	case e.owner == nil && e.hasInputs, len(inputs) > 1:
		parameters = []string{"args"}
	}
	result := ""
	switch {
	case s.returnType() != nil:
		result = x.language.describe(&api.Member{Type: x.typeOf(s.returnType(), true)})
	case e.owner != nil && len(outputs) == 1 && x.options["liftSingleValueMethodReturns"] == true:
		result = "the result's only value"
	case e.hasResult:
		result = "result"
	}
	switch {
	case s.Plain == false:
		result += ", only as an Output"
	case e.owner != nil && s.Outputs != nil && s.Outputs.Plain == true:
		result += ", not as an Output"
	}
	return strings.TrimSpace("(" + strings.Join(parameters, ", ") + ") " + result)
}

func defaultOf(p *property) string {
	var sources []string
	if p.DefaultInfo != nil {
		for _, variable := range p.DefaultInfo.Environment {
			sources = append(sources, "$"+variable)
		}
	}
	if p.Default != nil {
		sources = append(sources, literal(p.Default))
	}
	return strings.Join(sources, " or ")
}

// literal spells a value as JSON, and nil as "".
func literal(value any) string {
	if value == nil {
		return ""
	}
	text, _ := json.Marshal(value) // it came from JSON
	return string(text)
}
