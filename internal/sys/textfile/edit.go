package textfile

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Replace returns the file's bytes with the scalar target, a node below the document's root n,
// set to value in the same quotes. An alias is replaced by the value, so its anchor keeps the
// old one. Where the edit would reach further through an anchor, it is refused.
func (n *Node) Replace(target *Node, value string) ([]byte, error) {
	start, end, err := target.span()
	if err != nil {
		return nil, err
	}
	want := n.edited(target, func(scalar *Node) { scalar.Value = value })
	return verifyEdit(n.file.Splice(start, end, quote(value, target.target().Style)), want, target)
}

// InsertAfter returns the file's bytes with value added to list, a node below the document's root
// n, after the scalar at index and in that scalar's style. Shared lists are refused as by Replace.
func (n *Node) InsertAfter(list *Node, index int, value string) ([]byte, error) {
	item := list.Items[index]
	start, end, err := item.span()
	if err != nil {
		return nil, err
	}
	text, separator := n.file.Text, ", "
	if list.target().Style&yaml.FlowStyle == 0 {
		end += len(restOfLine.FindString(text[end:]))
		line := text[strings.LastIndexAny(text[:start], "\r\n")+1 : start]
		separator = "\n" + listItemStart.FindString(line)
		if separator == "\n" {
			return nil, item.Errorf("cannot add a list item after this one").Hint("write it on the same line as its dash")
		}
	}
	want := n.edited(list, func(list *Node) {
		list.Items = slices.Insert(list.Items, index+1, &Node{Kind: Scalar, Value: value})
	})
	return verifyEdit(n.file.Splice(end, end, separator+quote(value, item.target().Style)), want, list)
}

var (
	restOfLine    = regexp.MustCompile(`^[^\r\n]*`)
	listItemStart = regexp.MustCompile(`^ *- +`)
	lineBreak     = regexp.MustCompile("\r\n|[\r\n\u0085\u2028\u2029]")
	anchorAndTag  = regexp.MustCompile(`^(?:[&!]\S*\s+(?:#[^\r\n]*\s+)*)*`)
	quotedScalar  = regexp.MustCompile(`^(?s:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
	plainSafe     = regexp.MustCompile(`^\w[\w.+/@=-]*$`)
)

// span returns where a scalar or an alias stands in its File's Text, with its quotes and without
// its anchor or tag.
func (n *Node) span() (start, end int, err error) {
	if n.Kind == Scalar && n.Line > 0 {
		start = n.file.offset(n.written.Line, n.written.Column)
		start += len(anchorAndTag.FindString(n.file.Text[start:]))
		rest, token := n.file.Text[start:], n.written.Value
		if n.written.Kind == yaml.AliasNode {
			token = "*" + token
		} else if quoted := quotedScalar.FindString(rest); quoted != "" {
			token = quoted
		}
		if token != "" && strings.HasPrefix(rest, token) {
			return start, start + len(token), nil
		}
	}
	return 0, 0, n.Errorf("cannot rewrite %s in place", n.Describe()).Hint("write it as one value on one line, without | or >")
}

// offset counts lines and characters as the YAML library does.
func (f *File) offset(line, column int) int {
	start := 0
	if breaks := lineBreak.FindAllStringIndex(f.Text, line-1); len(breaks) > 0 {
		start = breaks[len(breaks)-1][1]
	}
	for offset := range f.Text[start:] {
		column--
		if column == 0 {
			return start + offset
		}
	}
	return len(f.Text)
}

func quote(value string, style yaml.Style) string {
	if style&yaml.SingleQuotedStyle != 0 {
		return "'" + strings.ReplaceAll(value, "'", "''") + "'"
	}
	plain := yaml.Node{Kind: yaml.ScalarNode, Value: value}
	if style&yaml.DoubleQuotedStyle == 0 && plainSafe.MatchString(value) && plain.ShortTag() == "!!str" {
		return value
	}
	return strconv.Quote(value)
}

// edited returns a copy of the tree in which change was applied to target.
func (n *Node) edited(target *Node, change func(*Node)) *Node {
	clone := *n
	clone.Items, clone.Entries = nil, nil
	for _, item := range n.Items {
		clone.Items = append(clone.Items, item.edited(target, change))
	}
	for _, entry := range n.Entries {
		clone.Entries = append(clone.Entries, Entry{Key: entry.Key, Value: entry.Value.edited(target, change)})
	}
	if n == target {
		change(&clone)
	}
	return &clone
}

// verifyEdit parses the edited file, and refuses an edit that changed any other value.
func verifyEdit(data []byte, want, target *Node) ([]byte, error) {
	got, err := ParseYAML(target.file.Name, data)
	if err != nil {
		return nil, target.Errorf("cannot rewrite %s in place", target.Describe()).Hint("write it in YAML's plain block style")
	}
	if !sameMeaning(got, want) {
		return nil, target.Errorf("cannot change %s alone: an anchor shares it with another place in the file", target.Describe()).
			Hint("write the value out in each place that uses it")
	}
	return data, nil
}

func sameMeaning(a, b *Node) bool {
	return a.Kind == b.Kind && a.Value == b.Value &&
		slices.EqualFunc(a.Items, b.Items, sameMeaning) &&
		slices.EqualFunc(a.Entries, b.Entries, func(a, b Entry) bool {
			return sameMeaning(a.Key, b.Key) && sameMeaning(a.Value, b.Value)
		})
}
