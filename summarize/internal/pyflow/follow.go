package pyflow

import (
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pysyntax"
)

// SDK is what following a program needs to know of the SDK.
type SDK interface {
	// IsPackage reports whether a top-level import name is the SDK's.
	IsPackage(name string) bool
	// IsMentionedIn reports whether a source has one of those names anywhere.
	IsMentionedIn(source string) bool
	// Resolve is as in api.Index.
	Resolve(name string) (*api.Def, api.Form)
	// Referenced returns the type or resource that an api.Type.Ref stands for. It is nil for an empty or unknown one.
	Referenced(ref string) *api.Def
	// Readable returns the member that reading a name from an object gives, or nil.
	Readable(object Object, name string) *api.Member
	// Watched reports whether a read of this name from an unknown value is worth recording.
	Watched(name string) bool
}

const (
	// maxCellSize bounds a cell, since a helper that returns its argument would hand every
	// caller's values to every other caller. What does not fit counts as escaped.
	maxCellSize = 512
	// maxTexts is the size of a cell from which a further string literal counts as any string.
	maxTexts = 32
	// maxWorkPerByte and minWork bound the whole, so that no program takes long.
	maxWorkPerByte = 10
	minWork        = 10_000_000
)

// follower is the state of following one SDK through one program.
type follower struct {
	program *Program
	sdk     SDK
	reached map[*File]bool
	modules map[*File]*unit
	units   []*unit
	queue   []*unit
	imports map[*File][]*File
	// overflow holds the values that did not fit into a cell.
	overflow []Escape
	workLeft int
}

// unit is the body of a module, a function or a lambda.
type unit struct {
	file  *File
	scope *scope
	// function is nil for a module.
	function *function
	// trace is that of the latest pass, which saw the cells as they are in the end.
	trace           Trace
	queued, started bool
	// made holds what the unit's code creates, so that each pass gets the same containers and functions.
	made map[madeKey]any
}

// madeKey is the node that creates something, and what tells several things of one node apart.
type madeKey struct {
	node pysyntax.Node
	part any
}

// Follow returns what the program does with the SDK.
func Follow(program *Program, sdk SDK) *Trace {
	f := &follower{program: program, sdk: sdk, reached: withinReach(program, sdk), modules: map[*File]*unit{}, imports: map[*File][]*File{}, workLeft: minWork}
	for _, file := range program.Files {
		f.workLeft += maxWorkPerByte * len(file.Saved)
		if file.Tree != nil {
			f.modules[file] = f.newUnit(file, nil)
		}
	}
	f.settle()
	// A function that nothing here calls is called from elsewhere. Its body can define more functions.
	for i := 0; i < len(f.units); {
		for ; i < len(f.units); i++ {
			if function := f.units[i].function; function != nil && f.reached[function.unit.file] {
				f.assumeCalled(function)
			}
		}
		f.settle()
	}

	trace := joinTraces(f.units)
	trace.Imports = f.imports
	if f.workLeft <= 0 { // What was left undone may have been on its way to any file.
		for _, file := range program.Files {
			if f.reached[file] {
				trace.Unfinished = append(trace.Unfinished, file)
			}
		}
	}
	trace.Escapes = f.resolveEscapes(append(f.overflow, trace.Escapes...))
	return trace
}

func (f *follower) newUnit(file *File, parent *scope) *unit {
	u := &unit{file: file}
	u.scope = &scope{unit: u, parent: parent}
	f.units = append(f.units, u)
	if f.reached[file] {
		f.enqueue(u)
	}
	return u
}

// unitOf returns nil for a module that has no file, or whose file does not parse.
func (f *follower) unitOf(m module) *unit { return f.modules[f.program.fileOf(string(m))] }

func (f *follower) enqueue(u *unit) {
	if !u.queued {
		u.queued = true
		f.queue = append(f.queue, u)
	}
}

// settle goes through units until no cell grows, or the work runs out.
func (f *follower) settle() {
	for len(f.queue) > 0 && f.workLeft > 0 {
		u := f.queue[0]
		f.queue = f.queue[1:]
		if u.queued {
			f.goThrough(u)
		}
	}
}

func (f *follower) goThrough(u *unit) {
	u.queued, u.started = false, true
	u.trace.clear()
	u.scope.forget()
	p := &pass{follower: f, unit: u, scope: u.scope, trace: &u.trace}
	if u.function != nil {
		p.functionBody(u.function)
	} else {
		p.block(u.file.Tree.Body)
	}
}

// pass is one walk through a unit.
type pass struct {
	follower *follower
	unit     *unit
	scope    *scope
	trace    *Trace
	flow     flow
	// dormant and guarded are as in Site.
	dormant, guarded bool
	// quoted is set inside a quoted annotation, whose nodes have positions of their own.
	quoted *quotation
	// echoed is set inside an f-string's field that prints its own source.
	echoed bool
	// depth counts the calls that are being made for one call in the source.
	depth int
}

// read returns a cell's values, and asks for another pass when it grows.
func (p *pass) read(c *cell) Values {
	if len(c.readers) == 0 || c.readers[len(c.readers)-1] != p.unit {
		c.readers = append(c.readers, p.unit)
	}
	p.follower.workLeft -= len(c.values)
	return slices.Clip(c.values)
}

// union is the function of that name, with its cost counted.
func (p *pass) union(first, second Values) Values {
	if p.follower.workLeft <= 0 {
		return first
	}
	if len(first) > 0 && len(second) > 0 {
		p.follower.workLeft -= len(first) + len(second)
	}
	return union(first, second)
}

func (p *pass) write(c *cell, values Values, at pysyntax.Node) {
	if len(values) > 0 {
		p.follower.grow(c, values, p.site(pysyntax.SpanOf(at)))
	}
}

func (p *pass) site(span pysyntax.Span) Site {
	if p.quoted != nil {
		span = p.quoted.place(span)
	}
	return Site{File: p.unit.file, Span: span, Dormant: p.dormant, Guarded: p.guarded}
}

// once returns what a node made in an earlier pass, or else makes it.
func once[T any](p *pass, node pysyntax.Node, part any, create func() T) T {
	key := madeKey{node, part}
	if made, found := p.unit.made[key]; found {
		return made.(T)
	}
	if p.unit.made == nil {
		p.unit.made = map[madeKey]any{}
	}
	made := create()
	p.unit.made[key] = made
	return made
}
