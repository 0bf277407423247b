package pulumiproj

import (
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

var (
	v372 = semver.MustParse("3.7.2")
	v390 = semver.MustParse("3.9.0")
)

// movedTo390 returns a project file with its package p at 3.9.0.
func movedTo390(text string) (string, error) {
	document, err := textfile.ParseYAML("Pulumi.yaml", []byte(text))
	if err != nil {
		return "", err
	}
	node := document.Get("packages").Get("p")
	if node == nil {
		return "", skipped("there is no package p")
	}
	entry, err := readEntry(node)
	if err != nil {
		return "", err
	}
	content, err := entry.moved(document, v390)
	if content == nil {
		return text, err
	}
	return string(content), err
}

const bridgedEntry = "  p:\n    source: terraform-provider\n    version: 3.7.2 # the bridge\n    parameters:"

// moves have the old and the new text of the one place that changes as «old|new».
var moves = []string{
	bridgedEntry + "\n      - hashicorp/random\n      - «3.7.2|3.9.0»   # pinned à dessein\n",
	bridgedEntry + "\n    - 'hashicorp/random' # ours«|\n    - '3.9.0'»\n    - --include\n    - random_id\n",
	bridgedEntry + "\n      - hashicorp/random«|\n      - 3.9.0»",
	bridgedEntry + " [--provider-name, dice, hashicorp/random«|, 3.9.0», --exclude=random_id]\n",
	bridgedEntry + " [hashicorp/random, \"= «3.7.2|3.9.0»\"]\n",
	bridgedEntry + " [hashicorp/random, «v3.7.2|3.9.0»]\n",
	bridgedEntry + " [hashicorp/random, «1.10|3.9.0»]\n",
	bridgedEntry + " [hashicorp/random, \"«|3.9.0»\"]\n",
	bridgedEntry + " [hashicorp/random, '>= 3.7, < 4'«|»]\n",
	"  q: &bridge {source: terraform-provider, parameters: [tls, &old 3.7.2]}\n  p:\n    <<: *bridge\n    parameters: [random, «*old|3.9.0»]\n",
	"  p: random@«3.7.2|3.9.0»\n  q: random@3.7.2\n",
	"  p: \"pulumi/pulumi/random@v«3.7.2|3.9.0»\"\n",
	"  p: {source: random, version: «3.7|3.9.0»}\n",
	"  p: random«|»\n",
}

func oldAndNew(move string) (before, after string) {
	start, rest, _ := strings.Cut(head+move, "«")
	change, end, _ := strings.Cut(rest, "»")
	before, after, _ = strings.Cut(change, "|")
	return start + before + end, start + after + end
}

var savings = map[string]func(string) string{
	"plain": func(text string) string { return text },
	"BOM":   func(text string) string { return "\ufeff" + text },
	"CRLF":  func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	"UTF-16": func(text string) string {
		var data []byte
		for _, unit := range utf16.Encode([]rune("\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"))) {
			data = append(data, byte(unit), byte(unit>>8))
		}
		return string(data)
	},
}

func TestMovingAPinChangesNoOtherByte(t *testing.T) {
	for _, move := range moves {
		before, after := oldAndNew(move)
		for name, save := range savings {
			if got, err := movedTo390(save(before)); err != nil || got != save(after) {
				t.Errorf("%s: got %q, %v\nwant %q", name, got, err, save(after))
			}
		}
	}
}

func FuzzMovePin(f *testing.F) {
	for _, move := range moves {
		before, _ := oldAndNew(move)
		f.Add(before)
	}
	f.Fuzz(func(t *testing.T, text string) {
		once, err := movedTo390(text)
		if err != nil {
			return
		}
		if twice, err := movedTo390(once); err != nil || twice != once {
			t.Errorf("the pin did not arrive: %q became %q, %v", once, twice, err)
		}
	})
}
