package acceptance

import (
	"encoding/json"
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/regen"
	"github.com/sdkregen/sdkregen/summarize"
)

type object = map[string]any

// flow says whether a property is an input, an output or both.
type flow int

const (
	input flow = 1 << iota
	output
	both = input | output
)

// place is what holds the property under test.
type place int

const (
	inResource place = iota
	inNestedType
	inFunction
	inMethod
)

var everywhere = []place{inResource, inNestedType, inFunction, inMethod}

// draft is a random schema. Two drafts from one seed are equal until they are edited.
type draft struct {
	random  *rand.Rand
	bridged bool
	// module is "" for the package's top.
	module, class string
	// word ends the name of the property under test, which sorts after all others.
	word string

	schema, resource, function, method, enum object
	// nested are the types that the resource uses as input, as output, and as both.
	nested map[flow]object
	// files are added to the generated SDK.
	files map[string]string
}

var (
	words       = []string{"amber", "birch", "cedar", "delta", "ember", "fjord", "grove", "heron", "inlet", "larch"}
	nestedNames = map[flow]string{input: "Request", output: "Status", both: "Spec"}
)

func title(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

func typed(name string) object          { return object{"type": name} }
func listOf(element object) object      { return object{"type": "array", "items": element} }
func mapOf(element object) object       { return object{"type": "object", "additionalProperties": element} }
func refTo(token string) object         { return object{"$ref": "#/types/" + token} }
func pick[T any](d *draft, from ...T) T { return from[d.random.IntN(len(from))] }

func with(base object, key string, value any) object {
	changed := maps.Clone(base)
	changed[key] = value
	return changed
}

// child returns the object at a path, and creates what is missing.
func child(parent object, path ...string) object {
	for _, key := range path {
		if parent[key] == nil {
			parent[key] = object{}
		}
		parent = parent[key].(object)
	}
	return parent
}

func newDraft(seed uint64) *draft {
	d := &draft{random: rand.New(rand.NewPCG(seed, 1)), nested: map[flow]object{}, files: map[string]string{}}
	d.bridged = pick(d, true, false)
	d.module, d.class, d.word = pick(d, "", "storage", "network"), title(pick(d, words...)), pick(d, words...)
	d.schema = object{"name": "shop"}
	if d.bridged {
		child(d.schema, "language", "python")["compatibility"] = "tfbridge20"
	}
	child(d.schema, "provider")["inputProperties"] = d.noise()

	d.resource = object{"inputProperties": d.noise(), "properties": d.noise(), "methods": object{"restart": d.token(d.class + "/restart")}}
	d.function = object{"inputs": object{"properties": d.noise()}, "outputs": object{"properties": d.noise()}}
	d.method = d.newMethod()
	d.enum = object{"type": "string", "enum": []object{{"name": "Red", "value": "red"}}}
	child(d.schema, "resources")[d.token(d.class)] = d.resource
	child(d.schema, "functions")[d.token("get"+d.class)] = d.function
	child(d.schema, "functions")[d.token(d.class+"/restart")] = d.method
	child(d.schema, "types")[d.token("Color")] = d.enum
	for _, f := range []flow{input, output, both} {
		d.nested[f] = object{"type": "object", "properties": d.noise()}
		token := d.token(d.class + nestedNames[f])
		child(d.schema, "types")[token] = d.nested[f]
		d.put(inResource, f, strings.ToLower(nestedNames[f]), d.wrap(refTo(token)), false)
	}
	return d
}

func (d *draft) newMethod() object {
	self := object{"$ref": "#/resources/" + d.token(d.class)}
	return object{
		"inputs":  object{"properties": with(d.noise(), "__self__", self), "required": []string{"__self__"}},
		"outputs": object{"properties": d.noise()},
	}
}

func (d *draft) token(name string) string {
	if d.module == "" {
		return "shop:index:" + name
	}
	return "shop:" + d.module + ":" + name
}

// noise is a few properties that no mutation touches.
func (d *draft) noise() object {
	properties := object{}
	for range 2 + d.random.IntN(3) {
		element := typed(pick(d, "string", "integer", "number", "boolean"))
		properties[pick(d, words...)+title(pick(d, words...))] = with(d.wrap(element), "description", "Holds \"\"\" and \\ as text.")
	}
	return properties
}

// wrap may put a type inside a list or a map.
func (d *draft) wrap(t object) object { return pick(d, t, listOf(t), mapOf(t), listOf(mapOf(t))) }

// put adds a property.
func (d *draft) put(where place, f flow, name string, spec object, required bool) {
	add := func(holder object, properties, requiredList string) {
		child(holder, properties)[name] = spec
		if names, _ := holder[requiredList].([]string); required {
			holder[requiredList] = append(names, name)
		}
	}
	callable := map[place]object{inFunction: d.function, inMethod: d.method}[where]
	switch where {
	case inNestedType:
		add(d.nested[f], "properties", "required")
	case inResource:
		if f&input != 0 {
			add(d.resource, "inputProperties", "requiredInputs")
		}
		if f&output != 0 {
			add(d.resource, "properties", "required")
		}
		if d.bridged {
			child(d.resource, "stateInputs", "properties")[name] = spec
		}
	default:
		if f&input != 0 {
			add(child(callable, "inputs"), "properties", "required")
		}
		if f&output != 0 {
			add(child(callable, "outputs"), "properties", "required")
		}
	}
}

// name is what a user types for something in the draft's module.
func (d *draft) name(parts ...string) string {
	return strings.TrimPrefix(d.module+"."+strings.Join(parts, "."), ".")
}

// owner is the Python name of what holds a property. judged is the direction that the finding is about.
func (d *draft) owner(where place, f, judged flow) string {
	switch {
	case where == inResource:
		return d.name(d.class)
	case where == inFunction:
		return d.name("get_" + strings.ToLower(d.class))
	case where == inMethod:
		return d.name(d.class, "restart")
	case judged == output:
		return d.name("outputs", d.class+nestedNames[f])
	}
	return d.name(d.class + nestedNames[f] + "Args")
}

// sdk is a generated SDK with its schema.
type sdk struct {
	schema []byte
	files  regen.Files
}

func generate(t *testing.T, schema []byte) sdk {
	t.Helper()
	files, err := regen.Generate(t.Context(), schema, regen.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return sdk{schema, files}
}

func (d *draft) generate(t *testing.T) sdk {
	t.Helper()
	schema, err := json.Marshal(d.schema)
	if err != nil {
		t.Fatal(err)
	}
	generated := generate(t, schema)
	for name, content := range d.files {
		generated.files[name] = []byte(content)
	}
	return generated
}

func compare(t *testing.T, before, after sdk) *summarize.Report {
	t.Helper()
	report, err := summarize.Compare(before.files.FS(), after.files.FS(), summarize.Options{OldSchema: before.schema, NewSchema: after.schema})
	if err != nil {
		t.Fatal(err)
	}
	return report
}
