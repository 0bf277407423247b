package pyapi

import (
	"bytes"
	"hash/maphash"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

// maxNotice is how many bytes of a deprecation notice are kept.
const maxNotice = 400

// document records the documentation of a member, or of the definition if member is "". A
// ":param TYPE name:" section counts as that member's, and without the type's spelling.
func (r *Reader) document(member, text string) {
	r.scratch = r.scratch[:0]
	for text != "" {
		var line string
		line, text, _ = strings.Cut(text, "\n")
		line = strings.TrimSpace(line)
		if r.file.Generated && strings.HasPrefix(line, ":param ") {
			r.endSection(member)
			var head string
			head, line, _ = strings.Cut(line[1:], ":")
			member, line = head[strings.LastIndexByte(head, ' ')+1:], strings.TrimSpace(line)
		}
		if line != "" || len(r.scratch) > 0 {
			r.scratch = append(append(r.scratch, line...), '\n')
		}
	}
	r.endSection(member)
}

// endSection takes the text in r.scratch as a member's documentation.
func (r *Reader) endSection(member string) {
	text := bytes.TrimRight(r.scratch, "\n")
	r.scratch = r.scratch[:0]
	if len(text) == 0 {
		return
	}
	type section struct {
		owner, member string
		text          uint64
	}
	hash := maphash.Bytes(seed, text)
	r.docs = append(r.docs, maphash.Comparable(seed, section{r.owner, strings.TrimSuffix(member, "_"), hash}))
	if !r.inDocstring || r.def == nil {
		return
	}
	isCallable := r.def.Kind == api.Function || r.def.Kind == api.Method
	switch {
	case member == "" && (isCallable || r.def.Kind == api.Resource && r.function == "__init__"):
		if r.def.Docs == (api.Docs{}) {
			r.def.Docs = definitionDocs(text)
		}
	case isCallable:
		if input := r.def.Input(member); input != nil && input.Docs.Hash == 0 {
			input.Docs = memberDocs(text, hash)
		}
	case member == r.function:
		r.output.Docs = memberDocs(text, hash)
	}
}

// fillers start the descriptions that generators write where a schema has none.
var fillers = regexp.MustCompile(`^(Create a \w+ resource with the given unique name|Use this data source to access information about an existing resource\.$)`)

// definitionDocs takes the first line that is no notice as the description. What follows is mostly
// examples, which have the definition's name in them and so do not survive a move.
func definitionDocs(text []byte) api.Docs {
	var docs api.Docs
	for line := range bytes.Lines(text) {
		line = bytes.TrimSpace(line)
		switch {
		case bytes.HasPrefix(line, []byte("## ")), bytes.HasPrefix(line, []byte("```")):
			return docs
		case isNotice(line):
			if docs.Notice == "" {
				docs.Notice = notice(line)
			}
		case docs.Hash == 0 && len(line) > 0 && line[0] != '#' && !fillers.Match(line):
			docs.Hash = maphash.Bytes(seed, line)
		}
	}
	return docs
}

func memberDocs(text []byte, hash uint64) api.Docs {
	docs := api.Docs{Hash: hash, Default: documentedDefault(text)}
	if isNotice(text) {
		for line := range bytes.Lines(text) {
			if docs.Notice == "" && isNotice(line) {
				docs.Notice = notice(line)
			}
		}
	}
	return docs
}

func isNotice(text []byte) bool {
	return bytes.Contains(text, []byte("eprecated")) || bytes.Contains(text, []byte("DEPRECATED")) || bytes.Contains(text, []byte("superseded"))
}

func notice(line []byte) string {
	if len(line) > maxNotice {
		return strings.ToValidUTF8(string(line[:maxNotice]), "") + "…"
	}
	return string(bytes.TrimSpace(line))
}

// defaultValue matches what follows the word "default": a quoted value, a number, a truth value,
// or one word that ends the sentence.
var defaultValue = regexp.MustCompile(`^(?:s to|(?: value)?(?: is set to| is| will be|:)):? +` +
	"(?:`([^`]+)`" + `|"([^"]+)"|'([^']+)'|(-?\d+(?:\.\d+)?|true|True|false|False)(?:[ ,;)\n]|\.\s|\.?$)|([\w-]+)(?:\)|\.\s|\.?$))`)

// documentedDefault returns the value that a description gives as the default. It is "" for a
// description that gives several, as those depend on something else.
func documentedDefault(text []byte) string {
	const maxLength = 120
	found := ""
	for {
		var mentioned bool
		_, text, mentioned = bytes.Cut(text, []byte("efault"))
		if !mentioned {
			return found
		}
		if parts := defaultValue.FindSubmatch(text[:min(len(text), maxLength)]); parts != nil {
			value := strings.Trim(string(bytes.Join(parts[1:], nil)), `"'`)
			if found != "" && found != value {
				return ""
			}
			found = value
		}
	}
}
