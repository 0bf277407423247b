// Package schemaapi gives the API of the SDK that Pulumi generates from a schema for Node.js, Go,
// .NET or Java, with the names and types of that language. It generates nothing: it spells by rules
// of its own, which the tests hold against the real generators.
package schemaapi

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// Schemas are two versions of a schema.
type Schemas struct {
	old, new *schema
	// edited has the definitions that differ in more than their descriptions, or that one side lacks.
	edited map[key]bool
}

// Read reads two schemas in JSON. It keeps referring to their bytes.
func Read(oldSchema, newSchema []byte) (*Schemas, error) {
	s := &Schemas{edited: map[key]bool{}}
	var readers errgroup.Group
	read := func(which string, data []byte, into **schema) {
		readers.Go(func() (err error) {
			if *into, err = readSchema(data); err != nil {
				return fmt.Errorf("the %s schema cannot be read: %w", which, err)
			}
			return nil
		})
	}
	read("old", oldSchema, &s.old)
	read("new", newSchema, &s.new)
	if err := readers.Wait(); err != nil {
		return nil, err
	}
	for _, e := range slices.Concat(s.old.entries, s.new.entries) {
		if _, known := s.edited[e.key]; !known {
			s.edited[e.key] = isEdited(s.old.byKey[e.key], s.new.byKey[e.key])
		}
	}
	return s, nil
}

func isEdited(old, current *entry) bool {
	if old == nil || current == nil {
		return true
	}
	return !bytes.Equal(old.text, current.text) && !reflect.DeepEqual(decodeWithoutDescriptions(old.text), decodeWithoutDescriptions(current.text))
}

// Versions are the two APIs in one language. It is their [api.Language].
type Versions struct {
	Old, New *Index
	language *Language
}

// In spells both schemas in a language. It fails where the two differ in a way that it cannot judge.
func (s *Schemas) In(language *Language) (*Versions, error) {
	v := &Versions{language: language}
	var err error
	if v.Old, err = newIndex(s.old, language); err != nil {
		return nil, fmt.Errorf("in the old schema, %w", err)
	}
	if v.New, err = newIndex(s.new, language); err != nil {
		return nil, fmt.Errorf("in the new schema, %w", err)
	}
	for _, option := range language.opaqueOptions {
		if v.optionDiffers(option) {
			return nil, fmt.Errorf("language.%s.%s changed, which changes the SDK in ways that the schemas do not show", language.schemaKey, option)
		}
	}
	respelled := slices.ContainsFunc(language.memberOptions, v.optionDiffers)
	changed := map[key]bool{}
	for k, edited := range s.edited {
		old, current := s.old.byKey[k], s.new.byKey[k]
		// A definition's users spell its name, and an enum's users its base type too.
		isRenamed := old == nil || current == nil || old.base != current.base || v.Old.places[old] != v.New.places[current]
		changed[k] = changed[k] || edited || isRenamed || respelled
		if isRenamed {
			for _, user := range slices.Concat(old.allUsers(), current.allUsers()) {
				changed[user.key] = true
			}
		}
	}
	v.Old.collectChanged(changed)
	v.New.collectChanged(changed)
	return v, nil
}

// optionDiffers takes an option that is left out for one that is switched off.
func (v *Versions) optionDiffers(name string) bool {
	before, after := v.Old.options[name], v.New.options[name]
	isOff := func(value any) bool { return value == nil || value == false || value == "" || value == "none" }
	return (!isOff(before) || !isOff(after)) && !reflect.DeepEqual(before, after)
}

// Describe spells a member's type.
func (v *Versions) Describe(member *api.Member) string { return v.language.describe(member) }

// Accepts reports whether the language lets a value of one plain type stand for another.
func (v *Versions) Accepts(wanted, given string) bool { return v.language.accepts(wanted, given) }

// SchemaType returns the token of the type that a class comes from.
func (v *Versions) SchemaType(ref string) string {
	for _, index := range []*Index{v.Old, v.New} {
		if e := index.types[ref]; e != nil {
			return e.key.token
		}
	}
	return ref
}

// PythonPath returns the path that a definition of either side has in the Python SDK, but for its
// case, its underscores and the ending of a nested type's class.
func (v *Versions) PythonPath(def *api.Def) string {
	for _, index := range []*Index{v.Old, v.New} {
		if e := index.entryOf(def); e != nil {
			return index.pythonPath(e)
		}
	}
	return def.Path()
}

func (x *Index) pythonPath(e *entry) string {
	if e.owner != nil {
		return x.pythonPath(e.owner) + "." + e.name
	}
	module, isRenamed := x.python.Modules[e.module]
	if !isRenamed {
		module = strings.ToLower(e.module)
	}
	return api.Join(strings.ReplaceAll(module, "/", "."), upperFirst(e.name))
}
