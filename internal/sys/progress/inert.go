package progress

import (
	"regexp"
	"strings"
	"sync"
	"unicode"
)

var (
	terminalEscape = regexp.MustCompile("\x1b(\\[[0-?]*[ -/]*[@-~]|\\][^\a\x1b\n]*\a?)")
	// The runner takes a line as a command when it starts with "::" after any white space.
	commandStart = regexp.MustCompile(`(?m)^([\s\p{Z}\x{FEFF}]*):(:)`)
)

// Inert returns text that neither a terminal nor an Actions runner acts on.
func Inert(text string) string {
	text = terminalEscape.ReplaceAllString(strings.ReplaceAll(text, "\r\n", "\n"), "")
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '\r':
			return '\n'
		case r != '\n' && r != '\t' && unicode.IsControl(r):
			return -1
		}
		return r
	}, text)
	return strings.ReplaceAll(commandStart.ReplaceAllString(text, "$1: $2"), "##[", "## [")
}

// ShortestSecret is the least length of what is hidden. Hiding shorter text would garble ordinary words.
const ShortestSecret = 8

// Secrets hides known secrets in text. The zero value knows none.
type Secrets struct {
	mu    sync.RWMutex
	known []string
}

// Add makes a secret known.
func (s *Secrets) Add(secret string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for line := range strings.Lines(secret) {
		line = strings.TrimSpace(line)
		if len(line) >= ShortestSecret {
			s.known = append(s.known, line)
		}
	}
}

// Hide replaces each known secret in text.
func (s *Secrets) Hide(text string) string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	for _, secret := range s.known {
		text = strings.ReplaceAll(text, secret, "***")
	}
	return text
}
