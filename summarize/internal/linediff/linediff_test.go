package linediff

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func count(before, after []byte) (added, removed int) {
	diff, _ := Compare(bytes.NewReader(before), bytes.NewReader(after))
	return diff.Count()
}

// checkHunks applies the hunks, and holds their headers and totals against their lines.
func checkHunks(t *testing.T, before, after string) {
	t.Helper()
	old := slices.Collect(strings.Lines(before))
	var result []string
	at := 0
	marks := map[Op]int{}
	for _, hunk := range Hunks([]byte(before), []byte(after)) {
		start := hunk.OldStart - min(hunk.OldLines, 1)
		result, at = append(result, old[at:start]...), start
		newStart := len(result)
		for _, line := range hunk.Lines {
			marks[line.Op]++
			if line.Op != Added {
				if old[at] != line.Text {
					t.Fatalf("%+v has %q where the old text has %q", hunk, line.Text, old[at])
				}
				at++
			}
			if line.Op != Removed {
				result = append(result, line.Text)
			}
		}
		if hunk.OldLines != at-start || hunk.NewLines != len(result)-newStart || hunk.NewStart-min(hunk.NewLines, 1) != newStart {
			t.Fatalf("%+v does not describe its lines", hunk)
		}
	}
	if strings.Join(append(result, old[at:]...), "") != after {
		t.Fatal("the hunks do not give the new text")
	}
	if added, removed := count([]byte(before), []byte(after)); added != marks[Added] || removed != marks[Removed] {
		t.Fatalf("Count gives +%d -%d, the hunks +%d -%d", added, removed, marks[Added], marks[Removed])
	}
}

func FuzzHunks(f *testing.F) {
	f.Add("", "a")
	f.Add("a\nb\n", "a\nb")
	f.Add("a\r\n\nb\n\nb\n", "a\n\nb\n\nb\n\nb\n")
	f.Add("a\nb\nc\na\nb\nb\na\n", "c\nb\na\nb\na\nc\n")
	long := strings.Repeat("x", 3*4096)
	f.Add(long+"a\n"+long+"\n"+long, long+"b\n"+long+"\n"+long+"\n")
	f.Fuzz(checkHunks)
}

func TestNewPropertyIsOneBlock(t *testing.T) {
	property := func(name string) string {
		return "    @property\n    def " + name + "(self):\n        ...\n\n"
	}
	const head = "class Disk:\n    pass\n\n"
	hunks := Hunks([]byte(head+property("a")+property("c")), []byte(head+property("a")+property("b")+property("c")))

	want := []Hunk{{OldStart: 5, OldLines: 6, NewStart: 5, NewLines: 10, Section: "class Disk:", Lines: []Line{
		{Kept, "    def a(self):\n"}, {Kept, "        ...\n"}, {Kept, "\n"},
		{Added, "    @property\n"}, {Added, "    def b(self):\n"}, {Added, "        ...\n"}, {Added, "\n"},
		{Kept, "    @property\n"}, {Kept, "    def c(self):\n"}, {Kept, "        ...\n"},
	}}}
	if diff := cmp.Diff(want, hunks); diff != "" {
		t.Error(diff)
	}
}

const hugeLines = 200_000

func hugeText(line func(i int) string) []byte {
	var text []byte
	for i := range hugeLines {
		text = append(append(text, line(i)...), '\n')
	}
	return text
}

func numbered(prefix string) func(int) string {
	return func(i int) string { return fmt.Sprint(prefix, i) }
}

func alike(int) string { return "pass" }

func everyHundredth(i int) string {
	if i%100 == 50 {
		return "return"
	}
	return "pass"
}

func TestHugeFiles(t *testing.T) {
	if added, removed := count(hugeText(numbered("a")), hugeText(numbered("b"))); added != hugeLines || removed != hugeLines {
		t.Errorf("all changed: got +%d -%d", added, removed)
	}
	if added, removed := count(hugeText(alike), hugeText(everyHundredth)); added != hugeLines/100 || removed != hugeLines/100 {
		t.Errorf("all alike: got +%d -%d", added, removed)
	}
}

func BenchmarkHugeFiles(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	order := random.Perm(hugeLines)
	coin := func(int) string { return fmt.Sprint(random.IntN(2)) }
	for _, pair := range []struct {
		name          string
		before, after func(int) string
	}{
		{"all changed", numbered("a"), numbered("b")},
		{"all alike", alike, everyHundredth},
		{"shuffled", numbered(""), func(i int) string { return fmt.Sprint(order[i]) }},
		{"two lines at random", coin, coin},
	} {
		b.Run(pair.name, func(b *testing.B) {
			before, after := hugeText(pair.before), hugeText(pair.after)
			for b.Loop() {
				count(before, after)
			}
		})
	}
}
