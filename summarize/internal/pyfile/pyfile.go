// Package pyfile reads a Python file of an SDK in pieces, so that a huge one is never in memory at once.
package pyfile

import (
	"bufio"
	"bytes"
	"errors"
	"iter"
	"slices"

	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

const (
	pieceSize = 1 << 20
	// maxPiece has room for __all__, which cannot be cut. The largest real one has 25 MB.
	maxPiece = 128 << 20
)

// classStart is where a piece may end. Pulumi's generator puts such a decorator on each nested type and enum.
var classStart = []byte("\n@pulumi.")

// Read calls parse with the pieces of a file, each of which is a run of top-level statements.
//
// A cut may fall into a string that only looks like code, and that piece is then no Python. So where
// parse reports a failure, it is called again with the whole file as one piece.
func Read(entry treediff.Entry, parse func(pieces iter.Seq[string]) (ok bool)) error {
	content, err := entry.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if content.Size <= pieceSize {
		return parseWhole(content, parse)
	}
	scanner := bufio.NewScanner(content)
	scanner.Buffer(make([]byte, pieceSize), maxPiece)
	scanner.Split(cutBeforeClass)
	ok := parse(func(yield func(string) bool) {
		for scanner.Scan() {
			if !yield(scanner.Text()) {
				return
			}
		}
	})
	needsWhole := errors.Is(scanner.Err(), bufio.ErrTooLong) || scanner.Err() == nil && !ok
	if !needsWhole {
		return scanner.Err()
	}

	again, err := entry.Open()
	if err != nil {
		return err
	}
	defer again.Close()
	defer treediff.TakeTurn(again.Size)()
	return parseWhole(again, parse)
}

func parseWhole(content *treediff.Content, parse func(iter.Seq[string]) bool) error {
	text, err := content.Text()
	if err == nil {
		parse(slices.Values([]string{text}))
	}
	return err
}

func cutBeforeClass(data []byte, atEOF bool) (advance int, piece []byte, err error) {
	// It is called again after each read, so searching all the data would take quadratic time.
	const searched = 128 << 10
	if len(data) >= pieceSize {
		from := len(data) - searched
		if at := bytes.Index(data[from:], classStart); at >= 0 {
			return from + at + 1, data[:from+at+1], nil
		}
	}
	if atEOF && len(data) > 0 {
		return len(data), data, nil
	}
	return 0, nil, nil
}
