// Package gitpatch writes the difference between two versions of a file in git's patch format.
package gitpatch

import (
	"bytes"
	"cmp"
	"crypto/sha1"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/linediff"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// File is one version of a file. The zero File is one that is absent.
type File struct {
	Entry   treediff.Entry
	Content []byte
}

// Format returns the patch from one version of a file to another.
func Format(before, after File) []byte {
	kindChanged := before.Entry.Mode != after.Entry.Mode && (!before.Entry.Mode.IsFile() || !after.Entry.Mode.IsFile())
	if before.Entry.Exists() && after.Entry.Exists() && kindChanged {
		// The format cannot turn a file into a link in one step.
		return append(Format(before, File{}), Format(File{}, after)...)
	}

	var out bytes.Buffer
	writeHeader(&out, before, after)
	if before.Entry.Exists() && after.Entry.Exists() && bytes.Equal(before.Content, after.Content) {
		return out.Bytes()
	}
	// git applies a binary patch only with whole ids.
	fmt.Fprintf(&out, "index %s..%s", objectID(before), objectID(after))
	if before.Entry.Mode == after.Entry.Mode {
		fmt.Fprintf(&out, " %o", after.Entry.Mode)
	}
	out.WriteByte('\n')

	if linediff.IsBinary(before.Content) || linediff.IsBinary(after.Content) {
		writeBinary(&out, before.Content, after.Content)
	} else if hunks := linediff.Hunks(before.Content, after.Content); len(hunks) > 0 {
		fmt.Fprintf(&out, "--- %s\n+++ %s\n", label("a/", before), label("b/", after))
		linediff.Write(&out, hunks)
	}
	return out.Bytes()
}

func writeHeader(out *bytes.Buffer, before, after File) {
	from, to := cmp.Or(before.Entry.Path, after.Entry.Path), cmp.Or(after.Entry.Path, before.Entry.Path)
	fmt.Fprintf(out, "diff --git %s %s\n", Quote("a/"+from), Quote("b/"+to))
	switch {
	case !before.Entry.Exists():
		fmt.Fprintf(out, "new file mode %o\n", after.Entry.Mode)
	case !after.Entry.Exists():
		fmt.Fprintf(out, "deleted file mode %o\n", before.Entry.Mode)
	case before.Entry.Mode != after.Entry.Mode:
		fmt.Fprintf(out, "old mode %o\nnew mode %o\n", before.Entry.Mode, after.Entry.Mode)
	}
	if from != to {
		fmt.Fprintf(out, "similarity index %d%%\nrename from %s\nrename to %s\n",
			treediff.Similarity(before.Content, after.Content), Quote(from), Quote(to))
	}
}

func label(prefix string, file File) string {
	switch {
	case !file.Entry.Exists():
		return "/dev/null"
	case strings.Contains(file.Entry.Path, " "):
		// The tab tells patch programs where the name ends.
		return Quote(prefix+file.Entry.Path) + "\t"
	}
	return Quote(prefix + file.Entry.Path)
}

func objectID(file File) string {
	switch {
	case !file.Entry.Exists():
		return strings.Repeat("0", 2*sha1.Size)
	case file.Entry.Mode == treediff.Submodule:
		return file.Entry.ID
	}
	hash := sha1.New()
	fmt.Fprintf(hash, "blob %d\x00", len(file.Content))
	hash.Write(file.Content)
	return hex.EncodeToString(hash.Sum(nil))
}
