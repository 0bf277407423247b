package textfile

import (
	"errors"
	"io"
	"io/fs"
	"regexp"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// The limits of a document after its aliases are expanded.
const (
	maxNodes = 500_000
	maxDepth = 200
)

// ReadYAML reads and parses a file. For a missing one the error matches fs.ErrNotExist.
func ReadYAML(fsys fs.FS, name string) (*Node, error) {
	file, err := Read(fsys, name)
	if err != nil {
		return nil, err
	}
	return file.YAML()
}

// ParseYAML decodes and parses the content of the file called name.
func ParseYAML(name string, data []byte) (*Node, error) {
	file, err := Decode(name, data)
	if err != nil {
		return nil, err
	}
	return file.YAML()
}

// YAML parses the file's one document, with aliases and merge keys resolved.
// An empty file gives a Null node.
func (f *File) YAML() (*Node, error) {
	root := &Node{file: f, Line: 1}
	decoder := yaml.NewDecoder(strings.NewReader(f.Text))
	for {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return root, nil
		} else if err != nil {
			return nil, f.syntaxError(err)
		}
		node, err := (&resolver{file: f}).resolve(document.Content[0], 0)
		switch {
		case err != nil:
			return nil, err
		case node.IsNull():
		case root.IsNull():
			root = node
		default:
			return nil, node.Errorf("a second YAML document starts here").Hint("remove the --- above it")
		}
	}
}

var (
	errorPlace    = regexp.MustCompile(`^yaml: (?:line (\d+): )?`)
	unknownAnchor = regexp.MustCompile(`^unknown anchor '(.*)' referenced`)
	indentingTab  = regexp.MustCompile(`(?m)^ *\t[ \t]*[^\s#]`)
	// parserProblem matters because the library counts lines from 0 in its parser's errors, and from 1 in its scanner's.
	parserProblem = regexp.MustCompile(`^did not find expected (key|node content|'-' indicator|',' or|<document start>)`)
)

func (f *File) syntaxError(err error) error {
	problem, line := err.Error(), 0
	if place := errorPlace.FindStringSubmatch(problem); place != nil {
		problem = problem[len(place[0]):]
		line, _ = strconv.Atoi(place[1])
	}
	if parserProblem.MatchString(problem) {
		line++
	}
	hint := "check the indentation from there on, and quote values that hold a colon or start with a sign such as > * { or @"
	switch anchor := unknownAnchor.FindStringSubmatch(problem); {
	case anchor != nil:
		before, _, _ := strings.Cut(f.Text, "*"+anchor[1])
		line, hint = 1+strings.Count(before, "\n"), "define the anchor above its first use, or quote the value"
	case indentingTab.MatchString(f.Text):
		hint = "indent with spaces, not tabs"
	case strings.Contains(f.Text, "\u00a0"):
		hint = "the file has no-break spaces, as text copied from a web page does: replace them with plain ones"
	case strings.HasPrefix(f.Text, "```"):
		hint = "remove the lines of ``` around the text"
	}
	return fault.Input("%s:%d: not valid YAML: %s", f.Name, max(line, 1), problem).Hint("%s", hint)
}

type resolver struct {
	file  *File
	nodes int
}

func (r *resolver) resolve(written *yaml.Node, depth int) (*Node, error) {
	node := &Node{Line: written.Line, file: r.file, written: written}
	r.nodes++
	if r.nodes > maxNodes || depth > maxDepth {
		return nil, node.Errorf("with its aliases expanded, the file has more than %d values or %d levels", maxNodes, maxDepth).
			Hint("check for an alias that refers to itself")
	}
	source := node.target()
	switch source.Kind {
	case yaml.SequenceNode:
		node.Kind = List
		for _, item := range source.Content {
			resolved, err := r.resolve(item, depth+1)
			if err != nil {
				return nil, err
			}
			node.Items = append(node.Items, resolved)
		}
	case yaml.MappingNode:
		node.Kind = Map
		return node, r.resolveEntries(node, source, depth+1)
	default:
		if source.ShortTag() != "!!null" {
			node.Kind, node.Value = Scalar, source.Value
		}
	}
	return node, nil
}

func (r *resolver) resolveEntries(node *Node, source *yaml.Node, depth int) error {
	var merged []*Node
	seen := map[string]*Node{}
	for i := 0; i+1 < len(source.Content); i += 2 {
		key, err := r.resolve(source.Content[i], depth)
		if err != nil {
			return err
		}
		value, err := r.resolve(source.Content[i+1], depth)
		if err != nil {
			return err
		}
		isMerge := source.Content[i].ShortTag() == "!!merge"
		switch first := seen[key.Value]; {
		case isMerge && value.Kind == List:
			merged = append(merged, value.Items...)
		case isMerge:
			merged = append(merged, value)
		case first != nil && key.Kind == Scalar:
			return key.Errorf("%q is already set on line %d", key.Value, first.Line).Hint("keep one of the two")
		default:
			seen[key.Value] = key
			node.Entries = append(node.Entries, Entry{Key: key, Value: value})
		}
	}
	for _, other := range merged {
		if other.Kind != Map {
			return other.Errorf("<< merges maps, but this is %s", other.Describe())
		}
		for _, entry := range other.Entries {
			if seen[entry.Key.Value] == nil {
				seen[entry.Key.Value] = entry.Key
				node.Entries = append(node.Entries, entry)
			}
		}
	}
	return nil
}
