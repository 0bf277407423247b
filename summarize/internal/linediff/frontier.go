package linediff

import (
	"iter"
	"slices"
)

// frontier holds how far the paths with a given number of edits get from one corner of the edit
// graph. A point (x, y) has consumed x lines of a and y lines of b, and lies on diagonal x-y.
type frontier struct {
	a, b     []int32
	reversed bool
	// reach has the greatest x on every second diagonal from low to high.
	reach     []int32
	low, high int
	// lead is the greatest x+y so far.
	lead int
}

const unreached = -1

func (f *frontier) start(a, b []int32) {
	f.a, f.b, f.low, f.high, f.lead = a, b, 0, 0, 0
	f.reach[f.slot(0)] = 0
}

func (f *frontier) slot(diagonal int) int { return diagonal + len(f.b) + 1 }

// advance spends one more edit on every path, and reports whether one then found a long run.
func (f *frontier) advance() (sawLongRun bool) {
	f.low, f.high = f.low-1, f.high+1
	// At the graph's edge the range steps back instead, which keeps its parity.
	if f.low < -len(f.b) {
		f.low += 2
	} else {
		f.reach[f.slot(f.low-1)] = unreached
	}
	if f.high > len(f.a) {
		f.high -= 2
	} else {
		f.reach[f.slot(f.high+1)] = unreached
	}

	a, b, lead, longest := f.a, f.b, f.lead, 0
	reach := f.reach[f.slot(f.low-1):f.slot(f.high+2)]
	for i, diagonal := 2, f.low; i < len(reach); i, diagonal = i+2, diagonal+2 {
		from := int(max(reach[i-2]+1, reach[i]))
		x, y := from, from-diagonal
		for uint(x) < uint(len(a)) && uint(y) < uint(len(b)) && a[x] == b[y] {
			x, y = x+1, y+1
		}
		reach[i-1] = int32(x)
		lead, longest = max(lead, x+y), max(longest, x-from)
	}
	f.lead = lead
	return longest > longRun
}

// points yields the end of each path. Ties go to the first, so the order is part of the result:
// for both frontiers it is by falling diagonal of the unreversed graph.
func (f *frontier) points() iter.Seq2[int, int] {
	return func(yield func(x, y int) bool) {
		diagonal, step := f.high, -2
		if f.reversed {
			diagonal, step = f.low, 2
		}
		for ; f.low <= diagonal && diagonal <= f.high; diagonal += step {
			if x := int(f.reach[f.slot(diagonal)]); !yield(x, x-diagonal) {
				return
			}
		}
	}
}

// meet finds a point that the opposite frontier has passed, which lies on a shortest path.
func (f *frontier) meet(opposite *frontier) (cut, bool) {
	if f.lead+opposite.lead < len(f.a)+len(f.b) {
		return cut{}, false
	}
	for x, y := range f.points() {
		facing := len(f.a) - len(f.b) - (x - y)
		if opposite.low <= facing && facing <= opposite.high && x+int(opposite.reach[opposite.slot(facing)]) >= len(f.a) {
			c := f.cutAt(x, y)
			c.exactBefore, c.exactAfter = true, true
			return c, true
		}
	}
	return cut{}, false
}

// bestRunEnd finds the path that ends in a long run and has made the most progress, if that is
// more than toBeat. Drifting off the first diagonal is no progress.
func (f *frontier) bestRunEnd(toBeat int) (bestX, bestY int, found bool) {
	for x, y := range f.points() {
		progress := 2 * min(x, y)
		if progress > toBeat && min(x, y) >= longRun && x < len(f.a) && y < len(f.b) &&
			slices.Equal(f.a[x-longRun:x], f.b[y-longRun:y]) {
			bestX, bestY, toBeat, found = x, y, progress, true
		}
	}
	return bestX, bestY, found
}

// furthest returns the point within the graph that has consumed the most lines.
func (f *frontier) furthest() (bestX, bestY int) {
	for x, y := range f.points() {
		overshoot := max(0, x-len(f.a), y-len(f.b))
		x, y = x-overshoot, y-overshoot
		if x+y > bestX+bestY {
			bestX, bestY = x, y
		}
	}
	return bestX, bestY
}

// cutAt cuts at one of the frontier's points. The part that it has crossed is known to be cheap.
func (f *frontier) cutAt(x, y int) cut {
	if f.reversed {
		return cut{x: len(f.a) - x, y: len(f.b) - y, exactAfter: true}
	}
	return cut{x: x, y: y, exactBefore: true}
}
