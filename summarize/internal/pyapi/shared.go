package pyapi

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// SharedClasses lets two versions of a file share the work on the classes that both have. A module's
// nested types are all in one file, and a release changes few of them. The key is the hash of a class's first line.
type SharedClasses map[uint64]*sharedClass

// sharedClass is all that one class of a file of types has added to its [File].
type sharedClass struct {
	// size is the number of bytes up to the next statement. sum covers those and the decorators.
	size int
	sum  uint64
	line int32

	defs             []*api.Def
	forwarding, docs hashSet
	variants         []variantHash
	statements       int
	shows            api.Facts
}

func firstLineHash(text string) uint64 {
	line, _, _ := strings.Cut(text, "\n")
	return maphash.String(seed, line)
}

func classSum(text string, marks decorators) uint64 {
	return maphash.String(seed, text) ^ maphash.Comparable(seed, marks)
}

// readShared reads the next statement as readStatement does, unless it is a class that has been read before.
func (r *Reader) readShared(shared SharedClasses) (more bool) {
	text := r.scanner.Rest()
	if shared == nil || !r.file.Generated || !HoldsTypes(r.name) || !strings.HasPrefix(text, "class ") {
		return r.readStatement()
	}
	key, line, marks := firstLineHash(text), int32(r.linesBefore+r.scanner.RestLine()), r.marks
	if class := shared[key]; class != nil && endsStatement(text, class.size) && class.sum == classSum(text[:class.size], marks) {
		r.scanner.Skip(class.size)
		r.reuse(class, line-class.line)
		return true
	}

	before, facts, docs := *r.file, len(r.forwarding), len(r.docs)
	r.file.Shows = 0
	more = r.readStatement()
	size := len(text) - len(r.scanner.Rest())
	class := &sharedClass{
		size: size, sum: classSum(text[:size], marks), line: line,
		defs: slices.Clone(r.file.Defs[len(before.Defs):]), variants: slices.Clone(r.file.variantHashes[len(before.variantHashes):]),
		forwarding: slices.Clone(r.forwarding[facts:]), docs: slices.Clone(r.docs[docs:]),
		statements: r.file.Statements - before.Statements, shows: r.file.Shows,
	}
	r.file.Shows |= before.Shows
	// Only a plain type can be shared, as other classes depend on what stands around them.
	isPlain := r.file.UnknownCodeHash == before.UnknownCodeHash && r.config == nil && !slices.ContainsFunc(class.defs, func(def *api.Def) bool { return !def.IsType() })
	if more && isPlain {
		shared[key] = class
	}
	return more
}

// endsStatement reports whether the first bytes of text are whole lines, and no indented line follows them.
func endsStatement(text string, size int) bool {
	return size <= len(text) && text[size-1] == '\n' && (size == len(text) || text[size] == '@' || strings.HasPrefix(text[size:], "class "))
}

// reuse adds a class that stands some lines further down than where it was read.
func (r *Reader) reuse(class *sharedClass, down int32) {
	for _, def := range class.defs {
		r.file.Defs = append(r.file.Defs, movedDown(def, down))
	}
	r.forwarding, r.docs = append(r.forwarding, class.forwarding...), append(r.docs, class.docs...)
	r.file.variantHashes = append(r.file.variantHashes, class.variants...)
	r.file.Statements += class.statements
	r.file.Shows |= class.shows
	r.marks = decorators{}
}

func movedDown(def *api.Def, down int32) *api.Def {
	moved := *def
	moved.Inputs, moved.Outputs = slices.Clone(def.Inputs), slices.Clone(def.Outputs)
	moved.Lines = api.Lines{First: def.Lines.First + down, Last: def.Lines.Last + down}
	for member := range moved.Members {
		member.Lines = api.Lines{First: member.Lines.First + down, Last: member.Lines.Last + down}
	}
	return &moved
}
