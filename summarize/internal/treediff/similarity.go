package treediff

import (
	"cmp"
	"math/bits"
	"slices"
)

// These have git's values, so that a pair near the threshold falls on the same side of it.
const (
	fullScore   = 60000
	chunkLength = 64
	chunkHashes = 107927
)

// signature sums a file up as the number of bytes under each chunk hash. A chunk is a line, or a
// piece of a long one.
type signature struct {
	size   int64
	chunks []chunk // ordered by hash
}

type chunk struct{ hash, bytes uint32 }

// signature reads the file again. A link is similar to nothing.
func (e Entry) signature() (*signature, error) {
	if !e.Mode.IsFile() {
		return &signature{}, nil
	}
	content, err := e.Open()
	if err != nil {
		return nil, err
	}
	defer content.Close()
	bytesByHash := map[uint32]uint32{}
	var state uint64
	var length uint32
	for left := content.Size; left > 0; left-- {
		c, err := content.ReadByte()
		if err != nil {
			return nil, err
		}
		if c == '\r' && !content.Binary {
			if next, _ := content.Peek(1); string(next) == "\n" {
				continue
			}
		}
		state = bits.RotateLeft64(state, 7)
		low, high := uint32(state)+uint32(c), uint32(state>>32)
		state = uint64(high)<<32 | uint64(low)
		length++
		if c == '\n' || length == chunkLength || left == 1 {
			bytesByHash[(low+high*97)%chunkHashes] += length
			state, length = 0, 0
		}
	}

	s := &signature{size: content.Size, chunks: make([]chunk, 0, len(bytesByHash))}
	for hash, count := range bytesByHash {
		s.chunks = append(s.chunks, chunk{hash, count})
	}
	slices.SortFunc(s.chunks, func(a, b chunk) int { return cmp.Compare(a.hash, b.hash) })
	return s, nil
}

// score returns the share of the larger file that the other one has too, out of fullScore.
func (s *signature) score(other *signature) int {
	var shared int64
	a, b := s.chunks, other.chunks
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i].hash < b[j].hash:
			i++
		case a[i].hash > b[j].hash:
			j++
		default:
			shared += int64(min(a[i].bytes, b[j].bytes))
			i, j = i+1, j+1
		}
	}
	return int(shared * fullScore / max(s.size, other.size, 1))
}

// score is [signature.score] for two files.
func score(old, current Entry) (int, error) {
	from, oldErr := old.signature()
	to, newErr := current.signature()
	if err := cmp.Or(oldErr, newErr); err != nil {
		return 0, err
	}
	return from.score(to), nil
}

// Similarity returns how alike two files are, as the percentage that git prints for a rename.
func Similarity(old, current Entry) (percent int, err error) {
	alike, err := score(old, current)
	return alike * 100 / fullScore, err
}
