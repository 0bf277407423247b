package schemaapi

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// group is a part of a schema. The groups are in the order in which Go's generator hands out names.
type group uint8

const (
	resources group = iota
	types
	functions
	config
)

// providerToken starts the provider's token. The package's name ends it.
const providerToken = "pulumi:providers:"

// key identifies a definition. A type may have the token of a resource.
type key struct {
	group group
	token string
}

// schema is one version of a package. It decodes each definition once to make its entry, and again
// only if a comparison asks for its properties.
type schema struct {
	name, namespace, version, repository string
	meta                                 struct {
		ModuleFormat string `json:"moduleFormat"`
		SupportPack  bool   `json:"supportPack"`
	}
	// options are the generators' settings, by language.
	options map[string]json.RawMessage

	byKey map[key]*entry
	// entries are ordered by group and token, with the provider first.
	entries []*entry
}

// entry is what must be known of every definition to name any of them.
type entry struct {
	key key
	// module and name are as the token has them, before any language spells them.
	module, name string
	// text is the definition's part of the schema, and is not a copy.
	text []byte
	spec func() *spec

	// inputs and outputs are the definitions that its properties mention, and users those that mention it.
	inputs, outputs []key
	users           []*entry
	usage           usage

	// base is an enum's base type.
	base                              string
	csharpName                        *nameOverride
	overlayLanguages                  []string
	isComponent, hasInputs, hasResult bool
	// methods maps a resource's methods to their functions' tokens.
	methods map[string]string
	// owner is the resource that a function is a method of, or nil.
	owner *entry
}

func readSchema(data []byte) (*schema, error) {
	data = bytes.TrimPrefix(data, []byte("\ufeff"))
	s := &schema{byKey: map[key]*entry{}}
	r := reader{json.NewDecoder(bytes.NewReader(data)), data, s}
	plainFields := map[string]any{
		"name": &s.name, "namespace": &s.namespace, "version": &s.version, "repository": &s.repository, "meta": &s.meta, "language": &s.options,
	}
	groups := map[string]group{"resources": resources, "types": types, "functions": functions}
	// Every SDK has a provider, even where the schema leaves it out.
	s.add(key{resources, providerToken}, []byte("{}"), new(spec))
	err := r.eachField(func(field string) error {
		if g, isGroup := groups[field]; isGroup {
			return r.eachField(func(token string) error { return r.readDefinition(key{g, token}) })
		}
		switch field {
		case "provider":
			return r.readDefinition(key{resources, providerToken})
		case "config":
			return r.readConfig()
		}
		return r.decoder.Decode(cmp.Or[any](plainFields[field], new(json.RawMessage)))
	})
	if err != nil {
		return nil, err
	}
	if err := s.nameEntries(); err != nil {
		return nil, err
	}
	s.linkEntries()
	return s, nil
}

// reader decodes one definition at a time, so that a large schema is never in memory twice.
type reader struct {
	decoder *json.Decoder
	data    []byte
	schema  *schema
}

// eachField calls read for each field of the next object. read must consume the field's value.
func (r reader) eachField(read func(name string) error) error {
	start, err := r.decoder.Token()
	if err != nil || start == nil {
		return err
	}
	if start != json.Delim('{') {
		return errors.New("expected an object")
	}
	for r.decoder.More() {
		name, err := r.decoder.Token()
		if err != nil {
			return err
		}
		if err := read(fmt.Sprint(name)); err != nil {
			return fmt.Errorf("%v: %w", name, err)
		}
	}
	_, err = r.decoder.Token()
	return err
}

func (r reader) readDefinition(k key) error {
	start, decoded := r.decoder.InputOffset(), new(spec)
	if err := r.decoder.Decode(decoded); err != nil {
		return err
	}
	r.schema.add(k, bytes.TrimLeft(r.data[start:r.decoder.InputOffset()], ": \t\r\n"), decoded)
	return nil
}

// readConfig rewrites the config as an object with properties, which is the form of all other definitions.
func (r reader) readConfig() error {
	var section struct {
		Variables map[string]json.RawMessage `json:"variables"`
		Required  []string                   `json:"defaults"`
	}
	if err := r.decoder.Decode(&section); err != nil || len(section.Variables) == 0 {
		return err
	}
	text, err := json.Marshal(map[string]any{"properties": section.Variables, "required": section.Required})
	if err != nil {
		return err
	}
	decoded := new(spec)
	if err := json.Unmarshal(text, decoded); err != nil {
		return err
	}
	r.schema.add(key{group: config}, text, decoded)
	return nil
}

func (s *schema) add(k key, text []byte, decoded *spec) {
	e := &entry{
		key: k, text: text, csharpName: decoded.Overrides.CSharp, overlayLanguages: decoded.OverlayLanguages, methods: decoded.Methods,
		isComponent: decoded.IsComponent, hasInputs: decoded.Inputs != nil, hasResult: decoded.Outputs != nil && decoded.returnType() == nil,
		spec: sync.OnceValue(func() *spec {
			again := new(spec)
			_ = json.Unmarshal(text, again) // it was valid the first time
			return again
		}),
	}
	if len(decoded.Enum) > 0 {
		e.base = decoded.Type
	}
	inputs, _ := decoded.inputs(k.group)
	for _, p := range inputs {
		e.inputs = p.appendTargets(e.inputs)
	}
	e.outputs = e.inputs
	if k.group != types {
		outputs, _ := decoded.outputs(k.group)
		e.outputs = decoded.returnType().appendTargets(nil)
		for _, p := range outputs {
			e.outputs = p.appendTargets(e.outputs)
		}
	}
	s.byKey[k] = e
}

// nameEntries orders the entries, and splits their tokens.
func (s *schema) nameEntries() error {
	format, err := regexp.Compile(cmp.Or(s.meta.ModuleFormat, "(.*)"))
	if err != nil {
		return fmt.Errorf("meta: moduleFormat: %w", err)
	}
	s.entries = slices.SortedFunc(maps.Values(s.byKey), func(a, b *entry) int {
		return cmp.Or(cmp.Compare(a.key.group, b.key.group),
			cmp.Compare(strings.TrimPrefix(a.key.token, providerToken), strings.TrimPrefix(b.key.token, providerToken)))
	})
	for _, e := range s.entries {
		parts := strings.Split(e.key.token, ":")
		switch {
		case e.isProvider():
			e.name = api.ProviderName
		case e.key.group == config:
			e.name = api.ConfigName
		case len(parts) != 3 || parts[2] == "":
			return fmt.Errorf("the token %q is not package:module:name", e.key.token)
		default:
			e.name = parts[2]
			if match := format.FindStringSubmatch(parts[1]); len(match) > 1 && match[1] != "index" {
				e.module = match[1]
			}
		}
	}
	return nil
}

func (e *entry) isProvider() bool { return e.key.token == providerToken }

// token returns a definition's whole token. Config has none.
func (s *schema) token(e *entry) string {
	if e.isProvider() {
		return providerToken + s.name
	}
	return e.key.token
}

func (e *entry) allUsers() []*entry {
	if e == nil {
		return nil
	}
	return e.users
}

func (s *schema) decodeOptions(language string, options any) error {
	text := s.options[language]
	if text == nil {
		return nil
	}
	if err := json.Unmarshal(text, options); err != nil {
		return fmt.Errorf("language.%s cannot be read: %w", language, err)
	}
	return nil
}
