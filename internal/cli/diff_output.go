package cli

import (
	"bytes"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/summarize"
)

// checkDiffOutput refuses a place that the report could not be written to, before the work.
func (a *app) checkDiffOutput(name string) error {
	if name == "" || name == "-" {
		return nil
	}
	if info, err := os.Stat(a.path(name)); err == nil && info.IsDir() {
		return fault.Input("--output %s is a folder", name).Hint("name a file")
	}
	if info, err := os.Stat(filepath.Dir(a.path(name))); err != nil || !info.IsDir() {
		return fault.Input("--output %s: there is no folder %s", name, filepath.Dir(name)).Hint("create it first")
	}
	return nil
}

func (a *app) writeDiff(report *summarize.Report, oldSDK, newSDK fs.FS, flags diffFlags) error {
	write := func(w io.Writer, color bool) error {
		switch flags.format {
		case "listing":
			return report.WriteListing(w)
		case "patch":
			return report.WritePatch(w, oldSDK, newSDK)
		case "markdown":
			return report.WriteMarkdown(w, summarize.MarkdownOptions{})
		case "json":
			return report.WriteJSON(w)
		case "html":
			return report.WriteHTML(w, oldSDK, newSDK)
		}
		return report.WriteText(w, color)
	}

	var err error
	switch {
	case flags.output == "" || flags.output == "-" || isOpenAs(a.Stdout, a.path(flags.output)):
		err = write(a.Stdout, a.useColor())
	case isOpenAs(a.Stderr, a.path(flags.output)):
		err = write(a.Stderr, false)
	default:
		var content bytes.Buffer
		if err = write(&content, false); err == nil {
			err = replaceWhole(a.path(flags.output), content.Bytes())
		}
	}
	if totals := report.Totals(); err == nil && flags.format == "listing" {
		// The listing itself stays one line a file.
		a.log.Infof("Files changed: %d, +%d -%d", totals.Files, totals.Added, totals.Removed)
	}
	return err
}

// isOpenAs recognizes a name such as /dev/stdout. Replacing the file behind it would lose
// whatever else is written to the stream.
func isOpenAs(stream io.Writer, name string) bool {
	file, ok := stream.(*os.File)
	if !ok {
		return false
	}
	open, openErr := file.Stat()
	named, namedErr := os.Stat(name)
	return openErr == nil && namedErr == nil && os.SameFile(open, named)
}

// replaceWhole writes a file that the user named in one step.
func replaceWhole(name string, content []byte) error {
	if info, err := os.Stat(name); err == nil && !info.Mode().IsRegular() {
		// A pipe or a device is written to, never replaced.
		return os.WriteFile(name, content, 0o666)
	}
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	return textfile.Write(filepath.Dir(name), filepath.Base(name), content)
}
