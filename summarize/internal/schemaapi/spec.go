package schemaapi

import (
	"encoding/json"
	"hash/maphash"
	"net/url"
	"strings"
)

// spec is a resource, a function or a type as the schema writes it. A function's inputs and
// outputs are specs too.
type spec struct {
	Description description          `json:"description"`
	Deprecation string               `json:"deprecationMessage"`
	Properties  map[string]*property `json:"properties"`
	Required    []string             `json:"required"`
	Overrides   overrides            `json:"language"`
	// OverlayLanguages are the only ones that have a hand-written definition, if there are any.
	OverlayLanguages []string `json:"overlaySupportedLanguages"`

	InputProperties map[string]*property `json:"inputProperties"`
	RequiredInputs  []string             `json:"requiredInputs"`
	// Aliases are tokens, or objects with the token under "type".
	Aliases     []any             `json:"aliases"`
	IsComponent bool              `json:"isComponent"`
	Methods     map[string]string `json:"methods"`

	Inputs     *spec    `json:"inputs"`
	Outputs    *spec    `json:"outputs"`
	Positional []string `json:"multiArgumentInputs"`
	// Plain is false for a function that has only an Output form. On its outputs, it is true if they are no Output.
	Plain any `json:"plain"`

	// Type is an enum's base type. With the four fields after it, it is what a function returns if that has no properties.
	Type   string      `json:"type"`
	Ref    string      `json:"$ref"`
	Items  *property   `json:"items"`
	Values *property   `json:"additionalProperties"`
	OneOf  []*property `json:"oneOf"`
	Enum   []struct {
		Name  string `json:"name"`
		Value any    `json:"value"`
	} `json:"enum"`
}

// property is a property, or a type inside one's type.
type property struct {
	Type   string      `json:"type"`
	Ref    string      `json:"$ref"`
	Items  *property   `json:"items"`
	Values *property   `json:"additionalProperties"`
	OneOf  []*property `json:"oneOf"`

	Description description `json:"description"`
	Deprecation string      `json:"deprecationMessage"`
	Constant    any         `json:"const"`
	Default     any         `json:"default"`
	DefaultInfo *struct {
		Environment []string `json:"environment"`
	} `json:"defaultInfo"`
	Overrides overrides `json:"language"`
	Plain     bool      `json:"plain"`
	Secret    bool      `json:"secret"`
	Replaces  bool      `json:"willReplaceOnChanges"`
}

// overrides are what a definition or a property says to one language's generator.
type overrides struct {
	CSharp *nameOverride `json:"csharp"`
	Java   *nameOverride `json:"java"`
	NodeJS *struct {
		RequiredInputs  []string `json:"requiredInputs"`
		RequiredOutputs []string `json:"requiredOutputs"`
	} `json:"nodejs"`
}

type nameOverride struct {
	Name string `json:"name"`
}

// or returns the name that the override gives, else the usual one.
func (o *nameOverride) or(usual string) string {
	if o == nil || o.Name == "" {
		return usual
	}
	return o.Name
}

// description is a description's hash, or 0 for none. Descriptions are most of a schema, so their text is not kept.
type description uint64

var seed = maphash.MakeSeed()

func (d *description) UnmarshalJSON(text []byte) error {
	if len(text) > len(`""`) {
		*d = description(maphash.Bytes(seed, text))
	}
	return nil
}

// inputs returns the properties that a program sets, and the names of the required ones.
func (s *spec) inputs(g group) (map[string]*property, []string) {
	switch {
	case g == resources:
		return s.InputProperties, s.RequiredInputs
	case g != functions:
		return s.Properties, s.Required
	case s.Inputs == nil:
		return nil, nil
	}
	return s.Inputs.Properties, s.Inputs.Required
}

// outputs returns the properties that a program reads, and the names of those that are always set.
func (s *spec) outputs(g group) (map[string]*property, []string) {
	switch {
	case g != functions:
		return s.Properties, s.Required
	case s.Outputs == nil:
		return nil, nil
	}
	return s.Outputs.Properties, s.Outputs.Required
}

// returnType is what a function returns in place of an object of its own, or nil.
func (s *spec) returnType() *property {
	out := s.Outputs
	if out == nil || out.Properties != nil || out.Ref == "" && out.OneOf == nil && out.Values == nil && (out.Type == "" || out.Type == "object") {
		return nil
	}
	return &property{Type: out.Type, Ref: out.Ref, Items: out.Items, Values: out.Values, OneOf: out.OneOf}
}

// decodeWithoutDescriptions decodes a definition that has been decoded before, and so is valid.
func decodeWithoutDescriptions(text []byte) *spec {
	whole := new(spec)
	_ = json.Unmarshal(text, whole)
	for _, part := range []*spec{whole, whole.Inputs, whole.Outputs} {
		if part == nil {
			continue
		}
		part.Description = 0
		for _, properties := range []map[string]*property{part.Properties, part.InputProperties} {
			for _, p := range properties {
				if p != nil {
					p.Description = 0
				}
			}
		}
	}
	return whole
}

// appendTargets appends the definitions of the same schema that a type mentions.
func (p *property) appendTargets(targets []key) []key {
	if p == nil {
		return targets
	}
	if document, target := parseRef(p.Ref); document == "" && target.token != "" {
		targets = append(targets, target)
	}
	for _, choice := range p.OneOf {
		targets = choice.appendTargets(targets)
	}
	return p.Values.appendTargets(p.Items.appendTargets(targets))
}

// parseRef splits a reference such as "/aws/v7.0.0/schema.json#/types/aws:s3%2FRule:Rule". The
// document is "" for the schema itself.
func parseRef(ref string) (document string, target key) {
	document, fragment, _ := strings.Cut(ref, "#")
	section, token, _ := strings.Cut(strings.TrimPrefix(fragment, "/"), "/")
	if unescaped, err := url.PathUnescape(token); err == nil {
		token = unescaped
	}
	switch {
	case section == "provider", strings.HasPrefix(token, providerToken):
		return document, key{resources, providerToken}
	case section == "resources":
		return document, key{resources, token}
	}
	return document, key{types, token}
}
