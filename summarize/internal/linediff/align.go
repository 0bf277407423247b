package linediff

import "slices"

// The first three have git's values, so that the line counts equal git's.
const (
	// maxEditCost is the number of edits from which a search may accept a diff that is not the shortest.
	maxEditCost = 256
	// longRun is the number of matching lines that makes a point a safe place to cut.
	longRun = 20
	// minProgressPerEdit is the progress per edit that a path needs for such a cut.
	minProgressPerEdit = 4
	// maxSteps bounds the work on one file to some seconds. What is left after it counts as
	// replaced. Shuffling 200,000 lines takes about a quarter of it.
	maxSteps = 1 << 31
)

// region is the part of the problem that matches a[aFrom:aTo] with b[bFrom:bTo].
type region struct {
	aFrom, aTo, bFrom, bTo int
	// exact is set when the region is known to be cheap, so that no shortcut is taken in it.
	exact bool
}

// cut divides a region, at offsets from its start.
type cut struct {
	x, y                    int
	exactBefore, exactAfter bool
}

// aligner runs Myers's linear-space algorithm ("An O(ND) Difference Algorithm and Its
// Variations", section 4b). The search from the end is the same search over reversed input.
type aligner struct {
	forward, backward frontier
	maxEdits          int
	steps             int64
}

// align marks as changed the candidates that match no line on the other side.
func align(a, b candidates) {
	aReversed, bReversed := slices.Clone(a.ids), slices.Clone(b.ids)
	slices.Reverse(aReversed)
	slices.Reverse(bReversed)
	diagonals := len(a.ids) + len(b.ids) + 3
	al := aligner{
		forward:  frontier{reach: make([]int32, diagonals)},
		backward: frontier{reach: make([]int32, diagonals), reversed: true},
		maxEdits: max(roughSquareRoot(diagonals), maxEditCost),
	}

	pending := []region{{aTo: len(a.ids), bTo: len(b.ids)}}
	for len(pending) > 0 {
		r := pending[len(pending)-1]
		pending = pending[:len(pending)-1]

		head := commonPrefix(a.ids[r.aFrom:r.aTo], b.ids[r.bFrom:r.bTo])
		r.aFrom, r.bFrom = r.aFrom+head, r.bFrom+head
		tail := commonSuffix(a.ids[r.aFrom:r.aTo], b.ids[r.bFrom:r.bTo])
		r.aTo, r.bTo = r.aTo-tail, r.bTo-tail
		if r.aFrom == r.aTo || r.bFrom == r.bTo || al.steps > maxSteps {
			a.markChanged(r.aFrom, r.aTo)
			b.markChanged(r.bFrom, r.bTo)
			continue
		}

		al.forward.start(a.ids[r.aFrom:r.aTo], b.ids[r.bFrom:r.bTo])
		al.backward.start(aReversed[len(a.ids)-r.aTo:len(a.ids)-r.aFrom], bReversed[len(b.ids)-r.bTo:len(b.ids)-r.bFrom])
		c := al.findCut(r.exact)
		pending = append(pending,
			region{r.aFrom + c.x, r.aTo, r.bFrom + c.y, r.bTo, c.exactAfter},
			region{r.aFrom, r.aFrom + c.x, r.bFrom, r.bFrom + c.y, c.exactBefore},
		)
	}
}

// findCut advances both frontiers until they meet, or until going on would cost too much.
func (al *aligner) findCut(exact bool) cut {
	forward, backward := &al.forward, &al.backward
	// The parity of the lengths decides after whose move the two share diagonals.
	meetsGoingForward := (len(forward.a)+len(forward.b))%2 == 1
	for edits := 1; ; edits++ {
		al.steps += int64(forward.high-forward.low) + 2

		sawLongRun := forward.advance()
		if meetsGoingForward {
			if c, met := forward.meet(backward); met {
				return c
			}
		}
		sawLongRun = backward.advance() || sawLongRun
		if !meetsGoingForward {
			if c, met := backward.meet(forward); met {
				return c
			}
		}
		if exact {
			continue
		}

		if sawLongRun && edits > maxEditCost {
			for _, f := range [...]*frontier{forward, backward} {
				if x, y, found := f.bestRunEnd(minProgressPerEdit * edits); found {
					return f.cutAt(x, y)
				}
			}
		}
		if edits >= al.maxEdits {
			x, y := forward.furthest()
			backX, backY := backward.furthest()
			if x+y > backX+backY {
				return forward.cutAt(x, y)
			}
			return backward.cutAt(backX, backY)
		}
	}
}
