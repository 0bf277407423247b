package linediff

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"math"
	"math/bits"
	"slices"
)

// MaxLines bounds a text, because a comparison takes some 35 bytes for each line. The largest real
// file has 2.4 million.
const MaxLines = 8_000_000

// ErrTooManyLines is the error for a text with more than MaxLines.
var ErrTooManyLines = fmt.Errorf("it has more than %d lines", MaxLines)

// text is one side of a comparison. It keeps nothing of the content, which may be larger than memory.
type text struct {
	ids     []int32 // equal lines have equal ids, on both sides
	indents []uint8
	changed []bool
}

// blank is the indent of a line that has only white space.
const blank = math.MaxUint8

// The seed is random, so nobody can write two lines that pass for equal.
var seed = maphash.MakeSeed()

// read notes each line's indent, and appends its hash to hashes.
func (t *text) read(content io.Reader, hashes []uint64) ([]uint64, error) {
	lines := bufio.NewReader(content)
	for {
		line, err := lines.ReadSlice('\n')
		if len(line) > 0 {
			t.indents = append(t.indents, indentOf(line))
			hash := maphash.Bytes(seed, line)
			// A long line comes in parts.
			for errors.Is(err, bufio.ErrBufferFull) {
				line, err = lines.ReadSlice('\n')
				if len(line) > 0 {
					hash = maphash.Comparable(seed, [2]uint64{hash, maphash.Bytes(seed, line)})
				}
			}
			if len(hashes) == cap(hashes) {
				hashes = slices.Grow(hashes, len(hashes)+1) // append would grow it by only a quarter
			}
			hashes = append(hashes, hash)
		}
		switch {
		case len(t.indents) > MaxLines:
			return nil, ErrTooManyLines
		case errors.Is(err, io.EOF):
			return hashes, nil
		case err != nil:
			return nil, err
		}
	}
}

func indentOf(line []byte) uint8 {
	indent := 0
	for indent < len(line) && (line[indent] == ' ' || line[indent] == '\t') {
		indent++
	}
	if len(bytes.TrimSpace(line[indent:])) == 0 {
		return blank
	}
	return uint8(min(indent, blank-1))
}

// number gives each line the index of the first line with its hash. This is most of a comparison's
// work, and an open-addressed table does it in half the time of a map.
func number(hashes []uint64) []int32 {
	ids := make([]int32, len(hashes))
	slots := make([]int32, 1<<bits.Len(uint(len(hashes))*3/2)) // each holds an index plus one
	mask := uint64(len(slots) - 1)
	for i, hash := range hashes {
		slot := hash & mask
		for slots[slot] != 0 && hashes[slots[slot]-1] != hash {
			slot = (slot + 1) & mask
		}
		if slots[slot] == 0 {
			slots[slot] = int32(i + 1)
		}
		ids[i] = slots[slot] - 1
	}
	return ids
}
