package pyimport

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/sdkregen/sdkregen/summarize/internal/pyapi"
)

// Origins finds the members of a Pulumi schema that faulty code was generated from.
type Origins struct{ schema func() *schemaNames }

type schemaNames struct {
	Provider                    object
	Config                      object
	Resources, Functions, Types map[string]object
	Language                    struct{ Python struct{ PackageName string } }
}

// object has the names in a resource, a function, a type or the config.
type object struct {
	Properties, InputProperties, Variables map[string]struct{}
	Inputs, Outputs, StateInputs           *object
	Enum                                   []struct {
		Name  string
		Value any
	}
}

// NewOrigins takes a schema as plain JSON, and decodes it when it is first needed.
func NewOrigins(schema []byte) Origins {
	return Origins{sync.OnceValue(func() *schemaNames {
		var names schemaNames
		_ = json.Unmarshal(schema, &names) // what cannot be read only goes unnamed
		return &names
	})}
}

// generatedName splits a class or a function from what the generator adds around the schema's name.
var generatedName = regexp.MustCompile(`^(?:_(\w+)State|(?:Awaitable)?(\w+?)(?:(?:Init)?Args(?:Dict)?|Result|_output))$`)

// Of describes the members that a fault comes from. It matches names without regard to case and
// underscores, since the usual cause is two members that Python spells alike.
func (o Origins) Of(fault Fault) []string {
	schema := o.schema()
	if fault.Kind == PackageName && schema.Language.Python.PackageName != "" {
		return []string{"language.python.packageName"}
	}
	if path.Dir(fault.File) == path.Join(fault.Package, "config") {
		return schema.Config.describe("the config", fault.Member)
	}
	definition := cmp.Or(fault.Class, fault.Function)
	names := []string{definition}
	if parts := generatedName.FindStringSubmatch(definition); parts != nil {
		names = append(names, parts[1]+parts[2])
	}
	if slices.Contains(names, "Provider") && path.Dir(fault.File) == fault.Package {
		return schema.Provider.describe("the provider", fault.Member)
	}
	for _, name := range names {
		if found := schema.describe(name, fault); found != nil {
			return found
		}
	}
	return nil
}

func (s *schemaNames) describe(name string, fault Fault) []string {
	kind, objects := "resource", s.Resources
	switch {
	case pyapi.HoldsTypes(fault.File):
		kind, objects = "type", s.Types
	case len(tokensNamed(name, fault, s.Resources)) == 0:
		kind, objects = "function", s.Functions
	}
	var found []string
	for _, token := range tokensNamed(name, fault, objects) {
		found = append(found, objects[token].describe(fmt.Sprintf("%s %q", kind, token), fault.Member)...)
	}
	return found
}

// tokensNamed returns the tokens, "package:module:Name", with a name. Of several, it prefers those in
// the module of the fault's folder.
func tokensNamed(name string, fault Fault, objects map[string]object) []string {
	folder := fold(strings.TrimPrefix(path.Dir(fault.File), fault.Package))
	var named, inModule []string
	for token := range objects {
		parts := strings.Split(token, ":")
		if len(parts) != 3 || fold(parts[2]) != fold(name) {
			continue
		}
		named = append(named, token)
		first, _, _ := strings.Cut(parts[1], "/")
		if fold(parts[1]) == folder || fold(first) == cmp.Or(folder, "index") {
			inModule = append(inModule, token)
		}
	}
	if inModule != nil {
		named = inModule
	}
	slices.Sort(named)
	return named
}

// describe names the members of an object that Python spells like member, or else the object itself.
func (o object) describe(owner, member string) []string {
	found := map[string]bool{}
	for _, part := range []*object{&o, o.Inputs, o.Outputs, o.StateInputs} {
		if part == nil {
			continue
		}
		for _, properties := range []map[string]struct{}{part.Properties, part.InputProperties, part.Variables} {
			for name := range properties {
				if fold(name) == fold(member) {
					found[fmt.Sprintf("property %q of %s", name, owner)] = true
				}
			}
		}
	}
	for _, item := range o.Enum {
		if value := fmt.Sprint(item.Value); fold(cmp.Or(item.Name, value)) == fold(member) {
			found[fmt.Sprintf("value %q of %s", value, owner)] = true
		}
	}
	if len(found) == 0 {
		return []string{owner}
	}
	return slices.Sorted(maps.Keys(found))
}

// fold keeps only the letters and digits of a name, in lower case.
func fold(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, name)
}
