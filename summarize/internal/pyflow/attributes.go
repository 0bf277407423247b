package pyflow

import (
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// access is one place that takes a name from something.
type access struct {
	name string
	span pysyntax.Span
	// at is the expression or statement that does it, and node is as in NameUse.
	at, node pysyntax.Node
	// fixed is as in Read, and ambiguous as in NameUse.
	fixed, ambiguous bool
}

func (p *pass) accessOf(e *pysyntax.Attribute) access {
	return access{name: e.Attr.Name, span: e.Attr.Span, at: e, node: e, fixed: p.echoed}
}

// attribute returns the values of an attribute of any of the owners.
func (p *pass) attribute(owners Values, a access) Values {
	var values Values
	read := Read{Site: p.site(a.span), Name: a.name, Fixed: a.fixed}
	a.ambiguous = len(owners) > 1
	for _, owner := range owners {
		values = p.union(values, p.attributeOf(owner, a, &read))
	}
	p.recordRead(read)
	return values
}

func (p *pass) recordRead(read Read) {
	if len(read.Owners) > 0 {
		p.trace.Reads = append(p.trace.Reads, read)
	}
	if read.FromUnknown && p.follower.sdk.Watched(read.Name) {
		p.trace.BlindReads = append(p.trace.BlindReads, read)
	}
}

func (p *pass) attributeOf(owner Value, a access, read *Read) Values {
	switch o := owner.(type) {
	case Unknown:
		read.FromUnknown = true
		return unknown
	case sdkName:
		return p.sdkAttribute(o, a, read)
	case Object:
		return p.objectAttribute(o, a, read)
	case Property:
		return p.propertyAttribute(o, a, read)
	case instance:
		return p.instanceAttribute(o, a, read)
	case *class:
		return p.classAttribute(o, a, read)
	case super:
		return p.superAttribute(o, a, read)
	}
	read.FromOther = read.FromOther || owner != Value(None)
	switch o := owner.(type) {
	case module:
		return p.moduleAttribute(o, a.name)
	case outside:
		return Values{o.member(a.name)}
	case Foreign:
		return foreign
	case Scalar, Text:
		return nil
	}
	return unknown
}

func (p *pass) resolve(name string, origin *Import) sdkName {
	def, form := p.follower.sdk.Resolve(name)
	return sdkName{name: name, def: def, form: form, origin: origin}
}

// nameInSDK resolves a dotted name that the program spells out, and records that.
func (p *pass) nameInSDK(name string, origin *Import, a access) Values {
	named := p.resolve(name, origin)
	if _, isImport := a.node.(*pysyntax.Alias); isImport || named.form != api.Module {
		p.recordName(named, a)
	}
	if named.form == api.NotFound {
		return unknown
	}
	return Values{named}
}

func (p *pass) recordName(named sdkName, a access) {
	use := NameUse{Site: p.site(a.span), Node: a.node, Name: named.name, Def: named.def, Form: named.form, Import: named.origin, Ambiguous: a.ambiguous}
	if p.quoted != nil {
		use.Shift = p.quoted.shift
		if !p.quoted.exact {
			use.Node = nil
		}
	}
	p.trace.Names = append(p.trace.Names, use)
}

func (p *pass) sdkAttribute(owner sdkName, a access, read *Read) Values {
	switch {
	case strings.HasPrefix(a.name, "__") && a.name != "__init__", owner.form == api.NotFound:
		return unknown
	case owner.form == api.Module:
		return p.nameInSDK(api.Join(owner.name, a.name), owner.origin, a)
	case owner.def.Kind == api.Enum:
		read.addOwner(Object{owner.def, api.Itself})
		return Values{Object{owner.def, api.Itself}}
	case owner.def.Kind == api.Resource && slices.Contains([]string{"get", "exists", "__init__"}, a.name):
		return Values{sdkMethod{owner.def, a.name}}
	}
	return p.objectAttribute(Object{owner.def, api.Itself}, a, read)
}

func (r *Read) addOwner(object Object) {
	if !slices.Contains(r.Owners, object) {
		r.Owners = append(r.Owners, object)
	}
}

func (p *pass) objectAttribute(object Object, a access, read *Read) Values {
	if object.Def.Kind == api.Enum { // .name or .value
		return unknown
	}
	member := p.follower.sdk.Readable(object, a.name)
	if member == nil && (object.Def.Kind == api.Resource || object.Def.Kind == api.Class) {
		if method := p.resolve(object.Def.Path()+"."+a.name, &noImport); method.def != nil {
			a.node = nil
			p.recordName(method, a)
			return Values{method}
		}
	}
	read.addOwner(object)
	switch {
	case member != nil && member.Type != nil:
		return Values{Property{member.Type, Origin{read.Site, object.Def, a.name}}}
	case a.name == "id" || a.name == "urn":
		return someText
	}
	return unknown
}

// noImport is the origin of a method, which is reached through an object.
var noImport Import

func (p *pass) propertyAttribute(property Property, a access, read *Read) Values {
	objects := p.objectsIn(property.Type)
	if len(objects) == 0 && property.Type.Name == api.Any {
		return unknown
	}
	p.recordStep(property, AsObject, a.span, nil)
	if len(objects) == 0 {
		read.FromOther = true
		if property.Type.Name == string(Str) {
			return someText
		}
		return unknown
	}
	var values Values
	for _, object := range objects {
		values = p.union(values, p.objectAttribute(object, a, read))
	}
	return values
}

// objectsIn returns the SDK's objects that a type can be. A list counts as its elements, because
// the program may already be written for a side on which it is a single value.
func (p *pass) objectsIn(t *api.Type) []Object {
	var objects []Object
	for _, choice := range t.Choices() {
		if def := p.follower.sdk.Referenced(choice.Single().Ref); def != nil {
			objects = append(objects, Object{def, api.Itself})
		}
	}
	return objects
}

// recordStep records what is done with a property. at is the expression that does it, if any.
func (p *pass) recordStep(property Property, kind StepKind, span pysyntax.Span, at pysyntax.Node) {
	if property.Origin.Def == nil {
		return
	}
	step := Step{Site: p.site(span), Kind: kind, Origin: property.Origin}
	if subscript, isSubscript := at.(*pysyntax.Subscript); isSubscript && p.quoted == nil && !p.echoed {
		operand := pysyntax.SpanOf(subscript.Value)
		brackets := pysyntax.Span{Start: operand.End, End: subscript.Span.End}
		read := property.Origin.Site
		followsRead := read.File == p.unit.file && read.Span.Start > operand.Start && read.Span.End <= operand.End && read.Span.End >= operand.End-1
		if followsRead && p.unit.file.Tree.Text(brackets) == "[0]" {
			step.FirstElement = brackets
		}
	}
	p.trace.Steps = append(p.trace.Steps, step)
}

func (p *pass) setAttribute(owners Values, set Argument, at pysyntax.Node) {
	for _, owner := range owners {
		switch o := owner.(type) {
		case instance:
			p.write(o.class.field(set.Name), set.Values, at)
		case *class:
			p.write(o.field(set.Name), set.Values, at)
		case module:
			if u := p.follower.unitOf(o); u != nil {
				p.write(&u.scope.variable(set.Name).ever, set.Values, at)
			}
		case Object:
			if o.Form == api.ArgsClass || o.Def.Kind == api.InputType {
				p.trace.Fills = append(p.trace.Fills, Fill{Def: o.Def, Argument: set})
			} else {
				p.escape(set.Values, at)
			}
		case Scalar:
		default:
			// Setting one of Pulumi's resource options hands the value to Pulumi.
			p.recordEscape(set.Values, at, slices.Contains([]string{"provider", "providers", "parent", "depends_on"}, set.Name))
		}
	}
}
