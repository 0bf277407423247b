package pysyntax

import (
	"fmt"
	"sort"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/sdkregen/sdkregen/summarize/internal/pytoken"
)

// Module is the tree of one file.
type Module struct {
	// Source is the file as it is saved, with its byte order mark and its line ends. Only where a
	// coding line names another encoding than UTF-8 is it the decoded text.
	Source string
	Body   []Stmt

	encoding   encoding.Encoding // nil for UTF-8
	findLines  sync.Once
	lineStarts []int
}

func (m *Module) span() Span { return Span{0, len(m.Source)} }

// Text returns the source of a span.
func (m *Module) Text(span Span) string { return m.Source[span.Start:span.End] }

// Position returns the line and the column of an offset. Both start at 1, and the column counts characters.
func (m *Module) Position(offset int) (line, column int) {
	starts := m.lines()
	line = sort.SearchInts(starts, offset+1)
	return line, columnAfter(m.Source[starts[line-1]:offset])
}

// Line returns the text of a line, from 1, without its line end.
func (m *Module) Line(number int) string {
	text := m.Source[m.lines()[number-1]:]
	if end := strings.IndexAny(text, "\r\n"); end >= 0 {
		text = text[:end]
	}
	return strings.TrimPrefix(text, pytoken.BOM)
}

func (m *Module) lines() []int {
	m.findLines.Do(func() {
		m.lineStarts = []int{0}
		for i := range len(m.Source) {
			if m.Source[i] == '\n' || m.Source[i] == '\r' && !strings.HasPrefix(m.Source[i:], "\r\n") {
				m.lineStarts = append(m.lineStarts, i+1)
			}
		}
	})
	return m.lineStarts
}

func columnAfter(lineStart string) int {
	return 1 + utf8.RuneCountInString(strings.TrimPrefix(lineStart, pytoken.BOM))
}

// SavedOffset turns an offset in Source into one in the file as it is saved.
func (m *Module) SavedOffset(offset int) int {
	saved, _ := m.Encode(m.Source[:offset]) // what was decoded can be encoded
	return len(saved)
}

// Encode turns text into the bytes that stand for it in this file.
func (m *Module) Encode(text string) (string, error) {
	if m.encoding == nil {
		return text, nil
	}
	return m.encoding.NewEncoder().String(text)
}

// Error says why a source is not Python.
type Error struct {
	// Offset is in the source as [Module.Source] would have it. Line and Column start at 1.
	Offset, Line, Column int
	Reason               string
	// Name is the parameter, keyword argument or variable that is at fault, if there is one.
	Name string
	// Unsupported says that the source is past a limit of this package, so it may be valid.
	Unsupported bool
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Reason) }

// locate fills in the line and the column, and lets go of the source's memory.
func (e *Error) locate(source string) *Error {
	before := source[:e.Offset]
	e.Line = pytoken.LineAt(source, e.Offset)
	e.Column = columnAfter(before[strings.LastIndexAny(before, "\r\n")+1:])
	e.Name = strings.Clone(e.Name)
	return e
}

// fail ends the parse, as go/parser does. catch turns the panic back into an error.
func fail(offset int, format string, args ...any) {
	panic(&Error{Offset: offset, Reason: fmt.Sprintf(format, args...)})
}

// failAt is fail for a name. The format has one %s, for that name.
func failAt(name Ident, format string) {
	panic(&Error{Offset: name.Span.Start, Reason: fmt.Sprintf(format, name.Name), Name: name.Name})
}

func catch(source string, work func()) (err error) {
	defer func() {
		switch stop := recover().(type) {
		case nil:
		case *Error:
			err = stop.locate(source)
		default:
			panic(stop)
		}
	}()
	work()
	return nil
}
