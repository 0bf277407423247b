package schemaapi

import (
	"fmt"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// Language is one of the languages that Pulumi generates SDKs for, beside Python.
type Language struct {
	// ID is the name of the SDK's folder, and Title the name for people.
	ID, Title string

	// schemaKey is the language's name in the schema.
	schemaKey  string
	newSpeller func(*schema) speller
	// memberOptions are the generator's options that change members, and opaqueOptions those whose effect is not modelled.
	memberOptions, opaqueOptions []string

	// plainTypes spells the schema's names of plain types.
	plainTypes map[string]string
	// formats spell the other types, by api.Type.Name. A map's has the values' type, and a union's the joined choices.
	formats         map[string]string
	choiceSeparator string
	resourcePrefix  string
	// optional returns the format for an optional value of a type.
	optional func(*api.Type) string
	accepts  func(wanted, given string) bool
	judge    func(change) verdict

	// inheritsID is set where an output named id is the one that every resource has.
	inheritsID            bool
	hasPositionalInputs   bool
	hasInputItems         bool
	importsByMajorVersion bool
}

// Languages lists the languages, in the order of reports.
var Languages = []*Language{&nodeJS, &golang, &dotNet, &java}

// Find returns the language with that ID, or nil.
func Find(id string) *Language {
	for _, language := range Languages {
		if language.ID == id {
			return language
		}
	}
	return nil
}

// speller names the parts of one schema in one language. The generator's options are decoded into it.
type speller interface {
	packageName() string
	// place returns the module, below the package, and the name of a definition or of a nested type's class.
	place(e *entry, kind api.Kind) (module, name string)
	// methodName returns "" in a language that has no methods.
	methodName(name string) string
	enumValue(enum, name string) string
	union(union) *api.Type
	// spell names a member, and corrects whatever else the language does in its own way.
	spell(member *api.Member, at slot)
}

func (l *Language) describe(member *api.Member) string {
	if member.Type == nil {
		return ""
	}
	text := l.spellType(member.Type)
	if member.Need == api.Optional {
		return fmt.Sprintf(l.optional(member.Type), text)
	}
	return text
}

func (l *Language) spellType(t *api.Type) string {
	format, isBuiltIn := l.formats[t.Name]
	switch {
	case !isBuiltIn || t.Ref != "":
		return t.Name
	case len(t.Args) == 0:
		return format
	case t.Name == api.Mapping:
		return fmt.Sprintf(format, l.spellType(t.Args[1]))
	}
	args := make([]string, len(t.Args))
	for i, arg := range t.Args {
		args[i] = l.spellType(arg)
	}
	return fmt.Sprintf(format, strings.Join(args, l.choiceSeparator))
}
