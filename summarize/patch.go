package summarize

import (
	"bufio"
	"cmp"
	"io"
	"io/fs"

	"github.com/sdkregen/sdkregen/summarize/internal/gitpatch"
	"github.com/sdkregen/sdkregen/summarize/internal/treediff"
)

// WritePatch writes a unified diff with which git apply turns the old SDK into the new one.
// The two trees are those that the report was made from.
func (r *Report) WritePatch(w io.Writer, oldSDK, newSDK fs.FS) error {
	out := bufio.NewWriter(w)
	for _, file := range r.Files {
		old, current, err := file.entries(oldSDK, newSDK)
		if err == nil {
			err = gitpatch.Write(out, old, current)
		}
		if err != nil {
			return classify(err)
		}
	}
	return out.Flush()
}

// entries finds both versions of the file, following no link. One that is absent is the zero value.
func (f File) entries(oldSDK, newSDK fs.FS) (old, current treediff.Entry, err error) {
	if f.Status != StatusAdded {
		old, err = treediff.Lookup(oldSDK, cmp.Or(f.OldPath, f.Path))
	}
	if f.Status != StatusRemoved && err == nil {
		current, err = treediff.Lookup(newSDK, f.Path)
	}
	return old, current, err
}
