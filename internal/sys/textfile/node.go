package textfile

import (
	"fmt"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Kind is the shape of a Node.
type Kind int

// The shapes.
const (
	Null Kind = iota
	Scalar
	List
	Map
)

// Node is a YAML value that knows its place. Get, IsNull, Text, Bool and Strings treat a nil
// Node as Null, so that look-ups can be chained.
type Node struct {
	Kind Kind
	// Value is a scalar as written, without its quotes: 1.10 stays "1.10".
	Value   string
	Items   []*Node
	Entries []Entry
	// Line counts from 1. It is 0 for a Literal.
	Line int

	file *File
	// written is what stands at the node's place, which may be an alias.
	written *yaml.Node
}

// Entry is one key of a map with its value.
type Entry struct{ Key, Value *Node }

// Literal returns a scalar that comes from no file, such as a flag's value. Errors name place.
func Literal(place, value string) *Node {
	return &Node{Kind: Scalar, Value: value, file: &File{Name: place}, written: &yaml.Node{}}
}

// target returns the node that an alias refers to, and otherwise the node as written.
func (n *Node) target() *yaml.Node {
	if n.written.Kind == yaml.AliasNode {
		return n.written.Alias
	}
	return n.written
}

// File returns the file that the node was read from.
func (n *Node) File() *File { return n.file }

// Place returns FILE:LINE.
func (n *Node) Place() string {
	if n.Line == 0 {
		return n.file.Name
	}
	return fmt.Sprintf("%s:%d", n.file.Name, n.Line)
}

// Errorf reports bad input at the node's place. The format may use %w.
func (n *Node) Errorf(format string, args ...any) *fault.Error {
	return fault.Input("%s: %w", n.Place(), fmt.Errorf(format, args...))
}

// Describe names the node for a message: its quoted value, "a list", "a map" or "nothing".
func (n *Node) Describe() string {
	switch n.Kind {
	case Scalar:
		return fmt.Sprintf("%.80q", n.Value)
	case List:
		return "a list"
	case Map:
		return "a map"
	default:
		return "nothing"
	}
}

// IsNull reports whether the value is absent or empty.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Null }

// Get returns the value of a map's key, or nil.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for _, entry := range n.Entries {
		if entry.Key.Value == key {
			return entry.Value
		}
	}
	return nil
}

// Text returns a scalar as written, without the space around it. Null is "".
func (n *Node) Text() (string, error) {
	if n.IsNull() {
		return "", nil
	}
	if n.Kind == Scalar {
		return strings.TrimSpace(n.Value), n.checkQuoting()
	}
	err := n.Errorf("expected one value, found %s", n.Describe())
	if n.target().Style&yaml.FlowStyle != 0 {
		return "", err.Hint("quote a value that starts with { or [")
	}
	return "", err
}

var (
	curlyQuoted  = regexp.MustCompile(`^\s*[“‘„].*[”’“]\s*$`)
	rangeAsBlock = regexp.MustCompile(`^>\d`)
)

// checkQuoting refuses a value that YAML reads wrongly for want of plain quotes, such as >5 or != 2.
func (n *Node) checkQuoting() error {
	written := n.target()
	isEmptyBlock := written.Style&yaml.FoldedStyle != 0 && n.Value == ""
	switch {
	case strings.HasPrefix(written.Tag, "!="):
		return n.Errorf("YAML takes != for a tag").Hint("put the value in quotes")
	case isEmptyBlock && rangeAsBlock.MatchString(n.file.Text[n.file.offset(written.Line, written.Column):]):
		return n.Errorf("YAML takes > for the start of a block of text").Hint("put the value in quotes")
	case curlyQuoted.MatchString(n.Value) && written.Style == 0:
		return n.Errorf("%s is in typographic quotes", n.Describe()).Hint(`use plain quotes: "`)
	}
	return nil
}

// Bool accepts true, yes, on and 1 and their opposites, in any letter case. Null is false.
func (n *Node) Bool() (bool, error) {
	text, err := n.Text()
	if err == nil {
		switch strings.ToLower(text) {
		case "true", "yes", "y", "on", "1":
			return true, nil
		case "false", "no", "n", "off", "0", "":
			return false, nil
		}
	}
	return false, n.Errorf("expected true or false, found %s", n.Describe())
}

// Elements returns the items of a list, or the parts of a scalar that is split at commas and line
// ends. Each is a scalar without space around it; empty ones are left out.
func (n *Node) Elements() ([]*Node, error) {
	if n.IsNull() {
		return nil, nil
	}
	if n.Kind == Map {
		return nil, n.Errorf("expected a list, found a map")
	}
	if err := n.checkQuoting(); err != nil {
		return nil, err
	}
	items := n.Items
	for part := range strings.FieldsFuncSeq(n.Value, func(char rune) bool { return strings.ContainsRune(",\r\n", char) }) {
		item := *n
		item.Value = part
		items = append(items, &item)
	}
	var elements []*Node
	for _, item := range items {
		text, err := item.Text()
		if err != nil {
			return nil, err
		}
		if text != "" {
			element := *item
			element.Value = text
			elements = append(elements, &element)
		}
	}
	return elements, nil
}

// Strings returns the values of Elements.
func (n *Node) Strings() ([]string, error) {
	elements, err := n.Elements()
	var values []string
	for _, element := range elements {
		values = append(values, element.Value)
	}
	return values, err
}
