// Package markdown turns untrusted text into GitHub Markdown that stays text: it mentions nobody,
// refers to no issue, holds no HTML and cannot pass for an HTML comment.
//
// That holds for the source as well as for the rendered page, because a squash merge copies a
// pull request's source into a commit message, where GitHub reads mentions and "Fixes #1" again.
package markdown

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// zeroWidthSpace breaks up what GitHub would act on, and leaves it readable.
const zeroWidthSpace = "\u200b"

// maxBacktickRun is the longest run of backticks kept whole. GitHub misreads very long delimiters.
const maxBacktickRun = 16

// triggers match mentions, issue numbers and HTML comments. A zero-width space goes between their two groups.
var triggers = []*regexp.Regexp{
	regexp.MustCompile(`((?:\B|_)@)([A-Za-z0-9])`),
	regexp.MustCompile(`(?i)(#|\bgh-|/(?:issues|pull|discussions)/)([0-9])`),
	regexp.MustCompile(`(<!)(--)`),
	regexp.MustCompile(`(--!?)(>)`),
}

var (
	blockStart = regexp.MustCompile(`^(?:[+=:-]|#+(?: |$)|[0-9]+[.)](?: |$))`)
	address    = regexp.MustCompile(`(?i)(?:www\.|://|!$)`)
	foldTag    = regexp.MustCompile(`(?i)<(/?details)`)
	emailSign  = regexp.MustCompile(`@([\w.-])`)
	longTicks  = regexp.MustCompile(fmt.Sprintf("`{%d}", maxBacktickRun))
)

// Text returns text as one line of inline Markdown.
func Text(text string) string {
	line := breakTriggers(oneLine(text))
	var escaped strings.Builder
	for i := range len(line) {
		switch c := line[i]; {
		case c == '<':
			escaped.WriteString("&lt;")
		case c == '&':
			escaped.WriteString("&amp;")
		case c == '@' && !strings.HasPrefix(line[i+1:], zeroWidthSpace):
			escaped.WriteString("@" + zeroWidthSpace) // or it would become an email link
		case c == '_' && i > 0 && i < len(line)-1 && isAlphanumeric(line[i-1]) && isAlphanumeric(line[i+1]):
			escaped.WriteByte(c)
		case strings.IndexByte("\\`*_~[]>|$", c) >= 0:
			escaped.Write([]byte{'\\', c})
		default:
			escaped.WriteByte(c)
		}
	}
	line = address.ReplaceAllStringFunc(escaped.String(), func(match string) string {
		at := strings.IndexAny(match, ".:!")
		return match[:at] + `\` + match[at:]
	})
	content := strings.TrimLeft(line, " ")
	indent := line[:min(1, len(line)-len(content))]
	if blockStart.MatchString(content) {
		at := strings.IndexAny(content, "+=:-#.)")
		content = content[:at] + `\` + content[at:]
	}
	return indent + content
}

// HTML returns text for use inside a tag such as <summary>, where Markdown is not read.
func HTML(text string) string {
	return tagEscapes.Replace(breakTriggers(oneLine(text)))
}

var tagEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// Code returns text as inline code, on one line. It is not for table cells.
func Code(text string) string {
	code := breakTriggersInCode(oneLine(text))
	if strings.TrimSpace(code) == "" {
		return "` `"
	}
	ticks := delimiter(code, 1)
	if strings.HasPrefix(code, "`") || strings.HasSuffix(code, "`") || strings.HasPrefix(code, " ") {
		code = " " + code + " "
	}
	return ticks + code + ticks
}

// CodeBlock returns text as a fenced block, with no newline after the closing fence.
func CodeBlock(text string) string {
	return fenced(breakTriggersInCode(printable(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"))))
}

// ItemCode returns lines of text as a fenced block inside a list item. The language must be a plain word.
func ItemCode(language string, lines ...string) string {
	safe := make([]string, len(lines))
	for i, line := range lines {
		safe[i] = breakTriggersInCode(oneLine(line))
	}
	block := strings.Replace(fenced(strings.Join(safe, "\n")), "\n", language+"\n", 1)
	return "  " + strings.ReplaceAll(block, "\n", "\n  ")
}

func fenced(code string) string {
	fence := delimiter(code, 3)
	return fence + "\n" + code + "\n" + fence
}

// Link returns a link with the given Markdown as its label, or the label alone unless target is a web address.
func Link(label, target string) string {
	lower := strings.ToLower(target)
	if !strings.HasPrefix(lower, "https://") && !strings.HasPrefix(lower, "http://") {
		return label
	}
	var escaped strings.Builder
	for i := range len(target) {
		switch c := target[i]; {
		case c == '&':
			escaped.WriteString("&amp;")
		case c >= '0' && c <= '9' && (target[i-1] == '#' || strings.EqualFold(target[i-3:i], "gh-")):
			// Encoded, the digit no longer reads as an issue's number.
			fmt.Fprintf(&escaped, "%%%02X", c)
		case isAlphanumeric(c) || strings.IndexByte("-._~:/?#=%+,;", c) >= 0:
			escaped.WriteByte(c)
		default:
			fmt.Fprintf(&escaped, "%%%02X", c)
		}
	}
	return "[" + label + "](" + escaped.String() + ")"
}

func breakTriggers(text string) string {
	if !strings.ContainsAny(text, "@#-/") {
		return text
	}
	for _, trigger := range triggers {
		text = trigger.ReplaceAllString(text, "${1}"+zeroWidthSpace+"${2}")
	}
	return text
}

func breakTriggersInCode(code string) string {
	code = foldTag.ReplaceAllString(breakTriggers(code), "<"+zeroWidthSpace+"${1}")
	if strings.Contains(code, "<") {
		// Some parsers take the opening backtick for a part of an email address, and the rest for HTML.
		code = emailSign.ReplaceAllString(code, "@"+zeroWidthSpace+"${1}")
	}
	return longTicks.ReplaceAllString(code, "${0}"+zeroWidthSpace)
}

// delimiter returns a run of backticks that is longer than any in code.
func delimiter(code string, shortest int) string {
	ticks := strings.Repeat("`", shortest)
	for strings.Contains(code, ticks) {
		ticks += "`"
	}
	return ticks
}

func oneLine(text string) string {
	return printable(lineBreaks.Replace(text))
}

var lineBreaks = strings.NewReplacer("\r\n", " ", "\n", " ", "\r", " ", "\t", " ")

// printable replaces invalid UTF-8, control characters and marks that reorder text.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func isAlphanumeric(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
}
