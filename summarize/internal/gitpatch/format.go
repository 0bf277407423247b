// Package gitpatch writes the difference between two versions of a file in git's patch format.
package gitpatch

import (
	"bufio"
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"io"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// Write writes the patch from one version of a file to another. The zero Entry is a file that is
// absent. An error of out is left for its Flush to report.
func Write(out *bufio.Writer, old, current treediff.Entry) error {
	kindChanged := old.Mode != current.Mode && (!old.Mode.IsFile() || !current.Mode.IsFile())
	if old.Exists() && current.Exists() && kindChanged {
		// The format cannot turn a file into a link in one step.
		return cmp.Or(Write(out, old, treediff.Entry{}), Write(out, treediff.Entry{}, current))
	}
	oldID, oldErr := objectID(old)
	newID, newErr := objectID(current)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return err
	}
	if err := writeHeader(out, old, current, oldID == newID); err != nil || oldID == newID {
		return err
	}
	// git applies a binary patch only with whole ids.
	fmt.Fprintf(out, "index %s..%s", oldID, newID)
	if old.Mode == current.Mode {
		fmt.Fprintf(out, " %o", current.Mode)
	}
	fmt.Fprintln(out)
	return treediff.OpenBoth(old, current, func(before, after *treediff.Content) error {
		if before.Binary || after.Binary {
			return writeBinary(out, before, after)
		}
		return writeHunks(out, before, after)
	})
}

func writeHunks(out *bufio.Writer, before, after *treediff.Content) error {
	diff, err := treediff.CompareLines(before, after)
	if err != nil || before.Size+after.Size == 0 {
		return err
	}
	fmt.Fprintf(out, "--- %s\n+++ %s\n", label("a/", before.Entry), label("b/", after.Entry))
	return treediff.OpenBoth(before.Entry, after.Entry, func(before, after *treediff.Content) error {
		return diff.Write(out, before.Reader, after.Reader)
	})
}

func writeHeader(out *bufio.Writer, old, current treediff.Entry, sameContent bool) (err error) {
	from, to := cmp.Or(old.Path, current.Path), cmp.Or(current.Path, old.Path)
	fmt.Fprintf(out, "diff --git %s %s\n", Quote("a/"+from), Quote("b/"+to))
	switch {
	case !old.Exists():
		fmt.Fprintf(out, "new file mode %o\n", current.Mode)
	case !current.Exists():
		fmt.Fprintf(out, "deleted file mode %o\n", old.Mode)
	case old.Mode != current.Mode:
		fmt.Fprintf(out, "old mode %o\nnew mode %o\n", old.Mode, current.Mode)
	}
	if from == to {
		return nil
	}
	similarity := 100
	if !sameContent {
		similarity, err = treediff.Similarity(old, current)
	}
	fmt.Fprintf(out, "similarity index %d%%\nrename from %s\nrename to %s\n", similarity, Quote(from), Quote(to))
	return err
}

func label(prefix string, file treediff.Entry) string {
	switch {
	case !file.Exists():
		return "/dev/null"
	case strings.Contains(file.Path, " "):
		// The tab tells patch programs where the name ends.
		return Quote(prefix+file.Path) + "\t"
	}
	return Quote(prefix + file.Path)
}

func objectID(file treediff.Entry) (string, error) {
	switch {
	case !file.Exists():
		return strings.Repeat("0", 2*sha1.Size), nil
	case file.Mode == treediff.Submodule:
		return file.ID, nil
	}
	content, err := file.Open()
	if err != nil {
		return "", err
	}
	defer content.Close()
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", content.Size)
	_, err = io.Copy(hash, content)
	return hex.EncodeToString(hash.Sum(nil)), err
}
