package schemaapi

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

var java = Language{
	ID: "java", Title: "Java", schemaKey: "java",
	newSpeller: func(s *schema) speller { return &javaSpeller{schema: s} },
	plainTypes: map[string]string{
		"string": "String", "boolean": "Boolean", "integer": "Integer", "number": "Double", "Archive": "Archive", "Asset": "AssetOrArchive", "Json": "JsonElement",
	},
	formats:         map[string]string{api.Any: "Object", api.Sequence: "List<%s>", api.Mapping: "Map<String, %s>", either: "Either<%s>"},
	choiceSeparator: ", ",
	optional:        func(*api.Type) string { return "Optional<%s>" },
	// This only picks the rule, so that it is the one that Python's report has. judgeJava makes it break.
	accepts: func(wanted, given string) bool { return wanted == "Double" && given == "Integer" },
	judge:   judgeJava,
}

// judgeJava knows no conversions: an Integer is no Double, and an Output of it is no Output of Object.
func judgeJava(c change) verdict {
	switch c.rule {
	case rules.OutputNowRequired, rules.OutputNowOptional, rules.OutputTypeNarrowed:
		return verdict{rules.Breaking, readsOtherType}
	case rules.InputTypeWidened:
		return breaksIf(!c.old.Type.Equal(c.new.Type), passesOtherType)
	}
	return verdict{}
}

var (
	javaKeywords = strings.Fields(`_ abstract assert boolean break byte case catch char class const continue default do double else enum extends
		false final finally float for goto if implements import instanceof int interface long native new null package private protected public
		return short static strictfp super switch synchronized this throw throws transient true try var void volatile while`)
	// javaObjectMethods are the methods that every generated class has, and javaResourceMethods those that resources add.
	javaObjectMethods   = strings.Fields(`builder clone equals finalize getClass hashCode notify notifyAll toString wait`)
	javaResourceMethods = strings.Fields(`getChildResources getId getResourceName getResourceType getUrn id pulumiChildResources
		pulumiResourceName pulumiResourceType urn`)
)

type javaSpeller struct {
	Base     string            `json:"basePackage"`
	Packages map[string]string `json:"packages"`

	schema *schema
}

func (j *javaSpeller) packageName() string {
	base := strings.TrimSuffix(cmp.Or(j.Base, "com."+cmp.Or(j.schema.namespace, "pulumi")), ".")
	return javaPath(base + "." + renamed(j.Packages, j.schema.name))
}

func (j *javaSpeller) place(e *entry, kind api.Kind) (module, name string) {
	name = javaIdentifier(upperFirst(e.name))
	if e.module != "" {
		module = javaPath(renamed(j.Packages, e.module))
	}
	switch kind {
	case api.Function:
		class := javaIdentifier(upperFirst(cmp.Or(e.module, j.schema.name)) + "Functions")
		return api.Join(module, class), mapFirst(unicode.ToLower, name)
	case api.InputType:
		return api.Join(module, "inputs"), name + "Args"
	case api.OutputType:
		return api.Join(module, "outputs"), name
	case api.Enum:
		return api.Join(module, "enums"), name
	}
	return module, name
}

func javaPath(path string) string {
	parts := strings.Split(path, ".")
	for i, part := range parts {
		parts[i] = javaIdentifier(part)
	}
	return strings.Join(parts, ".")
}

func javaIdentifier(name string) string {
	return avoiding(javaKeywords, identifier(strings.ReplaceAll(name, "-", ""), "$"))
}

// avoiding puts an underscore after a name that is reserved.
func avoiding(reserved []string, name string) string {
	if slices.Contains(reserved, name) {
		return name + "_"
	}
	return name
}

func (*javaSpeller) methodName(string) string { return "" }

func (*javaSpeller) enumValue(_, name string) string {
	return singleUnderscores(upperFirst(javaIdentifier(name)))
}

func (*javaSpeller) union(u union) *api.Type { return u.asEither() }

func (*javaSpeller) spell(member *api.Member, at slot) {
	name := member.WireName
	// Only builders and config use the schema's name for Java.
	if !at.isOutput || at.kind == api.Config {
		name = at.property.Overrides.Java.or(name)
	}
	member.Name = avoiding(javaObjectMethods, javaIdentifier(name))
	switch {
	case member.Default != "":
		member.Need = api.Optional
	case at.isOutput && at.kind == api.Resource:
		member.Name = avoiding(javaResourceMethods, member.Name)
	case at.isOutput && at.kind != api.Config && member.Type.IsCollection():
		member.Need = api.Required // its getter returns an empty one in place of none
	}
}
