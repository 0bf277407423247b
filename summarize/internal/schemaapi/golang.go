package schemaapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

var golang = Language{
	ID: "go", Title: "Go", schemaKey: "go",
	newSpeller: func(s *schema) speller {
		return &goSpeller{schema: s, taken: map[goName]bool{}, classes: map[*entry]string{}}
	},
	memberOptions: []string{"liftSingleValueMethodReturns"},
	opaqueOptions: []string{"generics", "disableFunctionOutputVersions", "generateResourceContainerTypes", "generateExtraInputTypes", "rootPackageName"},
	plainTypes: map[string]string{
		"string": "string", "boolean": "bool", "integer": "int", "number": "float64", "Archive": "pulumi.Archive", "Asset": "pulumi.AssetOrArchive",
	},
	formats:        map[string]string{api.Any: "interface{}", api.Sequence: "[]%s", api.Mapping: "map[string]%s", inputItem: "Input[%s]"},
	resourcePrefix: "*",
	optional: func(t *api.Type) string {
		if isGoNilable(t) {
			return "%s"
		}
		return "*%s"
	},
	accepts: func(wanted, given string) bool { return wanted == given || wanted == "float64" && given == "int" },
	judge:   judgeGo,

	hasPositionalInputs: true, hasInputItems: true, importsByMajorVersion: true,
}

// isGoNilable reports whether a type can be nil as it is. An optional value of any other is a pointer.
func isGoNilable(t *api.Type) bool {
	return t.Name == api.Any || t.IsCollection() || strings.HasPrefix(t.Name, "*") || strings.HasPrefix(t.Name, "pulumi.")
}

// judgeGo tells plain fields, which take exactly one type, from inputs, which are interfaces.
func judgeGo(c change) verdict {
	isPlain := c.hasPlainForm || c.old.Plain
	switch c.rule {
	case rules.OutputNowRequired, rules.OutputNowOptional:
		return breaksIf(!isGoNilable(c.new.Type), readsOtherType)
	case rules.OutputTypeNarrowed:
		return verdict{rules.Breaking, readsOtherType}
	case rules.InputNowOptional:
		return breaksIf(isPlain && !isGoNilable(c.new.Type), passesOtherType)
	case rules.InputTypeWidened:
		// An enum implements the input interface of its base type.
		becameBase := !isPlain && c.new.Type.Name == c.oldBase
		return breaksIf(c.old.Plain != c.new.Plain || c.new.Type.Name != api.Any && !becameBase, passesOtherType)
	}
	return verdict{}
}

type goSpeller struct {
	ImportPath    string            `json:"importBasePath"`
	Modules       map[string]string `json:"moduleToPackage"`
	HasContainers bool              `json:"generateResourceContainerTypes"`

	schema *schema
	// taken has the names that are given out. One Go package holds a module's resources, types and functions.
	taken   map[goName]bool
	classes map[*entry]string
}

type goName struct{ module, name string }

func (g *goSpeller) packageName() string {
	s := g.schema
	root := "example.com/pulumi-" + s.name
	if s.namespace != "" {
		root = "github.com/" + s.namespace + "/pulumi-" + s.name
	}
	if _, address, isURL := strings.Cut(s.repository, "://"); isURL {
		root = address
	}
	major, _, _ := strings.Cut(strings.TrimPrefix(s.version, "v"), ".")
	version := "/v" + major
	if major == "" || major == "0" || major == "1" {
		version = ""
	}
	folder := "/sdk" + version + "/go/"
	if s.meta.SupportPack {
		folder = "/sdk/go" + version + "/"
	}
	return cmp.Or(g.ImportPath, root+folder+strings.ReplaceAll(s.name, "-", ""))
}

func (g *goSpeller) place(e *entry, kind api.Kind) (module, name string) {
	module, name = strings.ToLower(renamed(g.Modules, e.module)), goTitle(e.name)
	switch kind {
	case api.Config:
		return "", api.ConfigName
	case api.Resource:
		return module, g.claim(module, g.resourceNames(e), name, name+"Resource", name+"Res")
	case api.Enum:
		return module, g.claim(module, goTypeNames, name, name+"Enum")
	case api.Function:
		return module, g.functionName(e, module, name)
	}
	if g.classes[e] == "" {
		g.classes[e] = g.claim(module, goTypeNames, name, name+"Type", name+"Typ")
	}
	if kind == api.InputType {
		return module, g.classes[e] + "Args"
	}
	return module, g.classes[e]
}

// goTypeNames are the names that a type takes, with * for its own.
var goTypeNames = []string{"*", "*Input", "*Output"}

func (g *goSpeller) resourceNames(e *entry) []string {
	names := append(slices.Clone(goTypeNames), "*Args", "New*")
	if !e.isProvider() && !e.isComponent {
		names = append(names, "*State", "Get*")
	}
	if !e.isProvider() && g.HasContainers {
		names = append(names, "*Array", "*Map")
	}
	for method := range e.methods {
		names = append(names, "*"+goTitle(method)+"Args", "*"+goTitle(method)+"Result")
	}
	return names
}

// claim returns the first choice for which no pattern gives a name that is taken, and takes those names.
func (g *goSpeller) claim(module string, patterns []string, choices ...string) string {
	chosen := choices[max(0, slices.IndexFunc(choices, func(choice string) bool { return g.isFree(module, patterns, choice) }))]
	g.take(module, patterns, chosen)
	return chosen
}

func (g *goSpeller) isFree(module string, patterns []string, name string) bool {
	return !slices.ContainsFunc(patterns, func(pattern string) bool { return g.taken[goName{module, strings.Replace(pattern, "*", name, 1)}] })
}

func (g *goSpeller) take(module string, patterns []string, name string) {
	for _, pattern := range patterns {
		g.taken[goName{module, strings.Replace(pattern, "*", name, 1)}] = true
	}
}

// functionName makes way for a resource: GetDisk reads an existing Disk, so the function becomes LookupDisk.
func (g *goSpeller) functionName(e *entry, module, name string) string {
	if !g.isFree(module, []string{"*", "*Args", "*Result"}, name) {
		if rest, found := strings.CutPrefix(name, "Get"); found {
			name = "Lookup" + rest
		} else if rest, found := strings.CutPrefix(name, "New"); found {
			name = "Create" + rest
		}
	}
	patterns := []string{"*"}
	if e.hasInputs {
		patterns = append(patterns, "*Args")
	}
	if e.hasResult {
		patterns = append(patterns, "*Result")
	}
	g.take(module, patterns, name)
	return name
}

func goTitle(name string) string {
	name = pascalCase(strings.TrimLeft(name, "$"))
	if name != "" && name[0] >= '0' && name[0] <= '9' {
		return "_" + name
	}
	return name
}

func (*goSpeller) methodName(name string) string { return goTitle(name) }

func (*goSpeller) enumValue(enum, name string) string {
	name = singleUnderscores(identifier(titleParts(strings.TrimLeft(name, "$"), "-", "_"), ""))
	if strings.Index(name, "_") > 0 {
		name = "_" + name
	}
	return enum + name
}

func (*goSpeller) union(u union) *api.Type { return cmp.Or(u.enumBase, &api.Type{Name: api.Any}) }

func (*goSpeller) spell(member *api.Member, at slot) {
	member.Name = goTitle(member.WireName)
	switch {
	case at.kind == api.Config:
		member.Name, member.Need = "Get"+member.Name, api.Unknown
		if !slices.Contains([]string{"bool", "int", "float64"}, member.Type.Name) {
			member.Type = &api.Type{Name: "string"}
		}
	case slices.Contains([]string{"ID", "URN", "GetProvider", "ElementType"}, member.Name):
		member.Name += "_"
	}
}
