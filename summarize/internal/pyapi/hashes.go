package pyapi

import (
	"bytes"
	"encoding/binary"
	"hash/maphash"
	"slices"
	"strconv"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// The seed is random, so nobody can write a change whose hash hides it.
var seed = maphash.MakeSeed()

// hashSet holds the hashes of facts. Order and repeats do not count, so a variant that repeats a fact adds nothing.
type hashSet []uint64

func (s *hashSet) take() Hash {
	slices.Sort(*s)
	var sum uint64
	for _, fact := range slices.Compact(*s) {
		sum += fact
	}
	*s = (*s)[:0]
	return Hash(sum)
}

// record adds a fact to the forwarding hashes that may change with any member.
func (r *Reader) record(parts ...string) { r.recordFor("", parts...) }

// recordFor adds a fact that may change only with the members of that name, or with wholeDefinition.
func (r *Reader) recordFor(member string, parts ...string) {
	r.scratch = append(r.scratch[:0], r.owner...)
	for _, part := range parts {
		r.scratch = append(append(r.scratch, 0), part...)
	}
	r.forwarding = append(r.forwarding, subjectHash(member)|maphash.Bytes(seed, r.scratch)&^subjectBits)
}

// endVariant hashes one variant: the facts recorded since start, and its other traits.
func (r *Reader) endVariant(start int, id string, traits ...string) {
	facts := slices.Clone(r.forwarding[start:])
	facts = append(facts, maphash.String(seed, strings.Join(traits, ",")))
	r.file.variantHashes = append(r.file.variantHashes, variantHash{Hash(maphash.String(seed, id)), facts.take()})
}

// endFunction is endVariant for a function. form tells it from other functions of its name.
func (r *Reader) endFunction(start int, f function, marks decorators, form string) {
	traits := []string{strconv.FormatBool(marks.static), strconv.FormatBool(marks.overload)}
	for _, p := range r.parameters(f) {
		if p.name != "__name__" && p.name != "__opts__" {
			traits = append(traits, p.name)
		}
	}
	r.endVariant(start, r.class+"."+f.name+" "+form, traits...)
}

// recordUnknown adds statements to File.UnknownCodeHash, apart from their docstrings.
func (r *Reader) recordUnknown(tokens pytoken.Tokens) {
	if r.file.Generated && r.file.UnknownCodeHash == 0 {
		head, _ := tokens.Parts()
		r.file.FirstUnknownCode = head.String()
	}
	for i := range tokens {
		if isDocstringAt(tokens, i) {
			r.document("", tokens[i].Inner())
		}
	}
	r.scratch = binary.LittleEndian.AppendUint64(r.scratch[:0], uint64(r.file.UnknownCodeHash))
	r.scratch = append(r.scratch, r.owner...)
	r.scratch = append(r.scratch, r.function...)
	if code := appendCode(r.scratch, tokens); len(code) > len(r.scratch) {
		r.scratch = code
		r.file.UnknownCodeHash = Hash(maphash.Bytes(seed, code))
	}
}

// appendCode appends tokens without their docstrings, and whichever quotes their strings have.
func appendCode(code []byte, tokens pytoken.Tokens) []byte {
	for i := 0; i < len(tokens); i++ {
		switch token := tokens[i]; {
		case isDocstringAt(tokens, i):
			i++
		case token.Kind == pytoken.String:
			prefix := token.Text[:strings.IndexAny(token.Text, `"'`)]
			code = append(append(append(append(code, 0, byte(token.Kind)), prefix...), '"'), token.Value()...)
		case token.Kind == pytoken.Number:
			code = append(append(code, 0, byte(token.Kind)), plainNumber(token.Text)...)
		default:
			code = append(append(code, 0, byte(token.Kind)), token.Text...)
		}
	}
	return code
}

// countStatements leaves out docstrings, and the "pass" or "..." that stands where there is none.
func countStatements(tokens pytoken.Tokens) int {
	count := 0
	for i := 1; i < len(tokens); i++ {
		if tokens[i].Kind == pytoken.Newline && !isDocstringAt(tokens, i-1) && !tokens.Is(i-1, "pass") && !tokens.Is(i-1, "...") {
			count++
		}
	}
	return count
}

func isDocstringAt(tokens pytoken.Tokens, i int) bool {
	return tokens[i].IsPlainString() && tokens.IsKind(i+1, pytoken.Newline) && (i == 0 || tokens[i-1].Kind >= pytoken.Newline)
}

// document records the documentation of a member, or of the definition if member is "". A
// ":param TYPE name:" section counts as that member's, and without the type's spelling.
func (r *Reader) document(member, text string) {
	r.startSection(member)
	empty := len(r.scratch)
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		line = strings.TrimSpace(line)
		if r.file.Generated && strings.HasPrefix(line, ":param ") {
			r.endSection(empty)
			var head string
			head, line, _ = strings.Cut(line[1:], ":")
			r.startSection(strings.TrimSuffix(head[strings.LastIndexByte(head, ' ')+1:], "_"))
			empty, line = len(r.scratch), strings.TrimSpace(line)
		}
		if line != "" || len(r.scratch) > empty {
			r.scratch = append(append(r.scratch, line...), '\n')
		}
	}
	r.endSection(empty)
}

func (r *Reader) startSection(member string) {
	r.scratch = append(append(append(append(r.scratch[:0], r.owner...), 0), strings.TrimSuffix(member, "_")...), 0)
}

func (r *Reader) endSection(empty int) {
	if len(r.scratch) > empty {
		r.docs = append(r.docs, maphash.Bytes(seed, bytes.TrimRight(r.scratch, "\n")))
	}
}

var generatorComments = []string{
	"# coding=utf-8",
	"# *** WARNING: this file was generated by ",
	"# *** Do not edit by hand unless you're certain",
	"# pylint: disable=using-constant-test",
	"# Export this package's modules as members:",
	"# Make subpackages available:",
}

func (r *Reader) comment(text string) {
	if !slices.ContainsFunc(generatorComments, func(known string) bool { return strings.HasPrefix(text, known) }) {
		r.docs = append(r.docs, maphash.String(seed, strings.TrimSpace(text)))
	}
}
