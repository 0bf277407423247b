package linediff

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/sdkregen/sdkregen/internal/sys/git/gittest"
)

// shape describes a random pair of texts.
type shape struct {
	lines int
	// vocabulary is the number of distinct lines: the fewer, the more ways to align.
	vocabulary int
	// novelty is the share of written lines that occur nowhere else.
	novelty float64
	// edits is the number of blocks, of up to block lines, that are replaced, removed or moved.
	edits, block int
}

func (s shape) generate(random *rand.Rand) (before, after string) {
	write := func(count int) []string {
		lines := make([]string, count)
		for i := range lines {
			switch roll := random.Float64(); {
			case roll < 0.15:
				lines[i] = "\n"
			case roll < 0.15+s.novelty:
				lines[i] = fmt.Sprintf("novel %d\n", random.Uint64())
			default:
				lines[i] = fmt.Sprintf("line %d\n", random.IntN(s.vocabulary))
			}
		}
		return lines
	}
	old := write(s.lines)
	current := slices.Clone(old)
	for range s.edits {
		from := random.IntN(len(current) + 1)
		to := min(len(current), from+random.IntN(s.block+1))
		if random.IntN(3) == 0 {
			moved := slices.Clone(current[from:to])
			current = slices.Delete(current, from, to)
			current = slices.Insert(current, random.IntN(len(current)+1), moved...)
		} else {
			current = slices.Replace(current, from, to, write(random.IntN(s.block+1))...)
		}
	}
	before, after = strings.Join(old, ""), strings.Join(current, "")
	if random.IntN(5) == 0 {
		after = strings.TrimSuffix(after, "\n")
	}
	return before, after
}

func TestCountEqualsGit(t *testing.T) {
	// Each shape is there for one of the shortcuts by which git gives up the shortest diff.
	shapes := map[string]struct {
		shape
		pairs int
	}{
		"tiny":                  {shape{6, 3, 0.1, 2, 3}, 150},
		"small":                 {shape{80, 20, 0.2, 6, 10}, 100},
		"stranded blank lines":  {shape{600, 50, 0.8, 12, 150}, 40},
		"too many edits":        {shape{2500, 200, 0.05, 200, 30}, 30},
		"shrinks":               {shape{3000, 20, 0, 4, 2500}, 30},
		"long runs in big file": {shape{45000, 5000, 0.02, 400, 60}, 6},
	}
	random := rand.New(rand.NewPCG(1, 2))
	before, after := map[string]string{}, map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(shapes)) {
		for i := range shapes[name].pairs {
			file := fmt.Sprintf("%s %d", name, i)
			before[file], after[file] = shapes[name].generate(random)
		}
	}
	repo := gittest.Init(t)
	repo.Commit("before", before)
	repo.Write(after)

	want := map[string]string{}
	for line := range strings.SplitSeq(repo.Git("diff", "--numstat"), "\n") {
		fields := strings.Split(line, "\t")
		want[fields[2]] = "+" + fields[0] + " -" + fields[1]
	}
	for file := range before {
		added, removed := count([]byte(before[file]), []byte(after[file]))
		if got := fmt.Sprintf("+%d -%d", added, removed); got != cmp.Or(want[file], "+0 -0") {
			t.Errorf("%s: got %s, git has %s", file, got, want[file])
		}
		checkHunks(t, before[file], after[file])
	}
}
