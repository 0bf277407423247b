package linediff

// slide moves each pure insertion or deletion that could stand in several places to the one where
// it reads as a whole block, such as a property from its decorator on. No count changes.
func slide(edits []edit, old, current text) []edit {
	result := edits[:0]
	for i, e := range edits {
		lines, from, to := current, e.newFrom, e.newTo
		if e.oldFrom < e.oldTo {
			lines, from, to = old, e.oldFrom, e.oldTo
		}
		if e.oldFrom == e.oldTo || e.newFrom == e.newTo {
			roomAbove, roomBelow := e.oldFrom, len(old.ids)-e.oldTo
			if len(result) > 0 {
				roomAbove -= result[len(result)-1].oldTo
			}
			if i+1 < len(edits) {
				roomBelow = edits[i+1].oldFrom - e.oldTo
			}
			by := bestShift(lines, from, to, roomAbove, roomBelow)
			e = edit{e.oldFrom + by, e.oldTo + by, e.newFrom + by, e.newTo + by}
		}

		if n := len(result); n > 0 && result[n-1].oldTo == e.oldFrom {
			result[n-1].oldTo, result[n-1].newTo = e.oldTo, e.newTo
		} else {
			result = append(result, e)
		}
	}
	return result
}

// bestShift returns how far to move the block of lines [from, to): down as far as it goes, unless it
// can start after a blank line. Then the least indented such start wins, and of those the last.
func bestShift(lines text, from, to, roomAbove, roomBelow int) int {
	first, last := 0, 0
	for -first < roomAbove && lines.ids[from+first-1] == lines.ids[to+first-1] {
		first--
	}
	for last < roomBelow && lines.ids[from+last] == lines.ids[to+last] {
		last++
	}

	best, bestIndent := last, uint8(blank-1)
	for shift := first; shift <= last; shift++ {
		start := from + shift
		if lines.indents[start] <= bestIndent && (start == 0 || lines.indents[start-1] == blank) {
			best, bestIndent = shift, lines.indents[start]
		}
	}
	return best
}
