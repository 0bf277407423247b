package bot

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/summarize"
)

// addChangelogEntry returns the file that it wrote, or "" where the config asks for none.
func (c change) addChangelogEntry(root, configDir string) (string, error) {
	if c.config.PullRequest.Changelog == "" {
		return "", nil
	}
	name, err := textfile.Resolve(root, path.Join(configDir, c.config.PullRequest.Changelog))
	if err != nil {
		return "", fault.Input("the changelog %w", err)
	}
	file, err := textfile.Read(os.DirFS(root), name)
	if errors.Is(err, fs.ErrNotExist) {
		file, err = textfile.Decode(name, []byte("# Changelog\n"))
	}
	if err != nil {
		return "", err
	}
	entry := "- " + summarize.MarkdownText(c.expand(c.defaultTitle())) + "."
	if c.report != nil {
		entry += " " + summarize.MarkdownText(c.report.SDKVerdict())
	}
	at, text := placeEntry(file.Text, entry+"\n")
	return name, textfile.Write(root, name, file.Splice(at, at, text))
}

var (
	unreleasedHeading = regexp.MustCompile(`(?im)^#{1,3} +\W*(head\W+)?unreleased\b.*\n([ \t\r]*\n)*`)
	releaseHeading    = regexp.MustCompile(`(?m)^(## |# +\W*v?\d)`)
)

// placeEntry returns where to insert what, so that the entry comes first under "Unreleased".
func placeEntry(changelog, entry string) (at int, text string) {
	if heading := unreleasedHeading.FindStringIndex(changelog); heading != nil {
		if rest := changelog[heading[1]:]; rest != "" && !strings.HasPrefix(rest, "- ") {
			entry += "\n"
		}
		return heading[1], entry
	}
	section := "## Unreleased\n\n" + entry
	if heading := releaseHeading.FindStringIndex(changelog); heading != nil {
		return heading[0], section + "\n"
	}
	if changelog != "" {
		section = "\n" + section
		if !strings.HasSuffix(changelog, "\n") {
			section = "\n" + section
		}
	}
	return len(changelog), section
}
