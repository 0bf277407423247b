package compare

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/summarize"
)

// CheckOutput refuses a place that the report could not be written to, before the work.
func CheckOutput(env command.Env, name string) error {
	if name == "" || name == "-" {
		return nil
	}
	if info, err := os.Stat(env.Path(name)); err == nil && info.IsDir() {
		return fault.Input("--output %s is a folder", name).Hint("name a file")
	}
	if info, err := os.Stat(filepath.Dir(env.Path(name))); err != nil || !info.IsDir() {
		return fault.Input("--output %s: there is no folder %s", name, filepath.Dir(name)).Hint("create it first")
	}
	return nil
}

// Write writes the report in the chosen format, to the chosen place.
func (p *Pair) Write(report *summarize.Report) error {
	err := WriteOutput(p.env, p.opts.Output, func(w io.Writer, color bool) error {
		switch p.opts.Format {
		case "listing":
			return report.WriteListing(w)
		case "patch":
			return report.WritePatch(w, p.old.files, p.current.files)
		case "markdown":
			return report.WriteMarkdown(w, summarize.MarkdownOptions{})
		case "json":
			return report.WriteJSON(w)
		case "html":
			return report.WriteHTML(w, p.old.files, p.current.files)
		}
		return report.WriteText(w, color)
	})
	if err == nil && p.opts.Format == "listing" {
		// The totals go to the log, so that the listing stays one line a file.
		totals := report.Totals()
		p.env.Log.Infof("Files changed: %d, +%d -%d", totals.Files, totals.Added, totals.Removed)
	}
	return err
}

// WriteOutput calls write with the place that --output names. A file is replaced whole, or not at all.
func WriteOutput(env command.Env, name string, write func(w io.Writer, color bool) error) error {
	switch {
	case name == "" || name == "-" || isOpenAs(env.Stdout, env.Path(name)):
		return write(env.Stdout, env.Color)
	case isOpenAs(env.Stderr, env.Path(name)):
		return write(env.Stderr, false)
	}
	var content bytes.Buffer
	if err := write(&content, false); err != nil {
		return err
	}
	if err := command.ReplaceFile(env.Path(name), content.Bytes()); err != nil {
		return fault.Failed("cannot write %s: %w", name, err).Hint("name another file with --output")
	}
	return nil
}

// isOpenAs recognizes a name such as /dev/stdout. Replacing the file behind it would lose
// whatever else is written to the stream.
func isOpenAs(stream io.Writer, name string) bool {
	file, ok := stream.(interface{ Stat() (fs.FileInfo, error) })
	if !ok {
		return false
	}
	open, openErr := file.Stat()
	named, namedErr := os.Stat(name)
	return openErr == nil && namedErr == nil && os.SameFile(open, named)
}
