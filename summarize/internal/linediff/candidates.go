package linediff

import "math/bits"

// These have git's values, so that the line counts equal git's.
const (
	// alwaysCommon is the number of occurrences that makes a line common in a file of any length.
	alwaysCommon = 1024
	// neighbourhood is how many lines on each side decide whether a common line counts as changed.
	neighbourhood = 100
	// unmatchedPerCommon is how many unmatched neighbours there must be for each common one.
	unmatchedPerCommon = 3
)

// frequency says how often a line occurs on the other side.
type frequency uint8

const (
	unmatched frequency = iota
	rare
	common
)

// candidates are the lines of a text that are worth trying to match.
type candidates struct {
	of        *text
	ids       []int32
	positions []int32 // in the text
}

func (c candidates) markChanged(from, to int) {
	for _, position := range c.positions[from:to] {
		c.of.changed[position] = true
	}
}

func (t *text) occurrences(distinct int) []int32 {
	counts := make([]int32, distinct)
	for _, id := range t.ids {
		counts[id]++
	}
	return counts
}

// candidates looks at the lines between the shared head and tail. It marks as changed those that
// the other side lacks, and the common ones (blank lines, mostly) that stand among them.
func (t *text) candidates(head, tail int, inOther []int32) candidates {
	ids := t.ids[head : len(t.ids)-tail]
	commonFrom := int32(min(roughSquareRoot(len(t.ids)), alwaysCommon))
	frequencies := make([]frequency, len(ids))
	for i, id := range ids {
		switch {
		case inOther[id] >= commonFrom:
			frequencies[i] = common
		case inOther[id] > 0:
			frequencies[i] = rare
		}
	}

	kept := candidates{of: t, ids: make([]int32, 0, len(ids)), positions: make([]int32, 0, len(ids))}
	for i, f := range frequencies {
		if f == unmatched || f == common && isAmongUnmatched(frequencies, i) {
			t.changed[head+i] = true
			continue
		}
		kept.ids, kept.positions = append(kept.ids, ids[i]), append(kept.positions, int32(head+i))
	}
	return kept
}

// isAmongUnmatched reports whether the common line at i lies within a stretch of mostly unmatched lines.
func isAmongUnmatched(frequencies []frequency, i int) bool {
	var total [common + 1]int
	for _, step := range [...]int{-1, 1} {
		unmatchedBefore := total[unmatched]
		total[common]++ // the line itself counts once in each direction
		for n, at := 0, i+step; n < neighbourhood && at >= 0 && at < len(frequencies) && frequencies[at] != rare; n, at = n+1, at+step {
			total[frequencies[at]]++
		}
		if total[unmatched] == unmatchedBefore {
			return false
		}
	}
	return total[unmatched] > unmatchedPerCommon*total[common]
}

// roughSquareRoot returns the least power of two whose square exceeds n.
func roughSquareRoot(n int) int {
	return 1 << ((bits.Len(uint(n)) + 1) / 2)
}
