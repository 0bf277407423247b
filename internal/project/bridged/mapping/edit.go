package mapping

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Change is an edit of one file.
type Change struct {
	File    string
	Content []byte
	// Token is the added entry's, as Go source. Sibling is the Terraform name that it is shaped like.
	Token, Sibling string
}

// Add maps a Terraform name the way that its closest sibling is mapped. The error says in plain
// words why it cannot.
func Add(files []*File, kind Kind, name string) (Change, error) {
	entries := entriesOf(files)
	if slices.ContainsFunc(entries, func(e entry) bool { return e.kind == kind && e.name == name }) {
		return Change{}, errors.New("its entry is there, but tfgen gets no token from it")
	}
	chosen, ok := propose(entries, kind, name)
	if !ok {
		return Change{}, errors.New("no entry there shows how its token is spelled")
	}
	token, sibling := chosen.token.String(), chosen.sibling
	// Files of an SDK are named in lower case, so tokens that differ in case alone would collide too.
	if slices.ContainsFunc(entries, func(e entry) bool { return e.token != nil && strings.EqualFold(e.token.String(), token) }) {
		return Change{}, errors.New("the token that would fit is taken")
	}
	start, end, alone := sibling.lines()
	if !alone {
		return Change{}, errors.New("the table does not have one entry to a line")
	}
	indent := string(sibling.file.source[start:sibling.file.offset(sibling.node.Pos())])
	text := fmt.Sprintf("%s%s: %s,\n", indent, strconv.Quote(name), sibling.valueWith(token, indent))
	return Change{File: sibling.file.Name, Content: sibling.file.replace(end, end, text), Token: token, Sibling: sibling.name}, nil
}

// valueWith returns a value in the entry's layout that has a token and nothing else, because the
// entry's docs, fields and aliases are about its own resource.
func (e entry) valueWith(token, indent string) string {
	if e.node.Value == e.token.node {
		return token
	}
	typeName, fields, _ := strings.Cut(e.file.text(e.node.Value.Pos(), e.token.node.Pos()), "{")
	if strings.Contains(fields, "\n") {
		return fmt.Sprintf("%s{\n%s\tTok: %s,\n%[2]s}", typeName, indent, token)
	}
	return fmt.Sprintf("%s{Tok: %s}", typeName, token)
}

// Remove deletes the entry of a Terraform name. A comment above it stays, as it may head a group.
func Remove(files []*File, kind Kind, name string) (Change, error) {
	for _, e := range entriesOf(files) {
		start, end, alone := e.lines()
		if e.kind == kind && e.name == name && alone {
			return Change{File: e.file.Name, Content: e.file.replace(start, end, "")}, nil
		}
	}
	return Change{}, errors.New("no table has an entry for it on lines of its own")
}

func entriesOf(files []*File) (entries []entry) {
	for _, file := range files {
		entries = append(entries, file.entries...)
	}
	return entries
}
