package impact

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/command/compare"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
	"github.com/sdkregen/sdkregen/summarize"
)

// writeResults writes a section for each of the project's SDKs.
func writeResults(env command.Env, results []*comparison, opts compare.Options) error {
	return compare.WriteOutput(env, opts.Output, func(w io.Writer, color bool) error {
		if opts.Format == "json" {
			return writeJSON(w, results)
		}
		sections := make([]string, len(results))
		for i, c := range results {
			if opts.Format == "markdown" {
				sections[i] = c.markdown()
			} else {
				sections[i] = c.text(color)
			}
		}
		_, err := io.WriteString(w, strings.Join(sections, "\n"))
		return err
	})
}

func (c *comparison) heading() string {
	versions, place := c.pin.Current, c.pin.Place
	if c.target != "" {
		versions += " → " + c.target
	}
	if c.pin.FromRange {
		place += ", which pins no version: " + c.pin.Current + " is the highest that it allows"
	}
	return fmt.Sprintf("%s %s (%s)", c.pin.Package, versions, place)
}

func (c *comparison) text(color bool) string {
	if c.report == nil {
		return progress.Inert(c.heading()) + ": up to date.\n"
	}
	var text strings.Builder
	text.WriteString(progress.Inert(c.heading()) + "\n")
	_ = c.report.WriteText(&text, color) // a strings.Builder cannot fail
	if c.safe != nil {
		text.WriteString("\n" + progress.Inert(c.safe.sentence(c.pin.Current)) + "\n")
	}
	return text.String()
}

func (c *comparison) markdown() string {
	var text strings.Builder
	text.WriteString("## " + summarize.MarkdownText(c.heading()) + "\n\n")
	if c.report == nil {
		return text.String() + "Up to date.\n"
	}
	if c.safe != nil {
		text.WriteString(summarize.MarkdownText(c.safe.sentence(c.pin.Current)) + "\n\n")
	}
	_ = c.report.WriteMarkdown(&text, summarize.MarkdownOptions{}) // a strings.Builder cannot fail
	return text.String()
}

func writeJSON(w io.Writer, results []*comparison) error {
	type entry struct {
		Pin         pin             `json:"pin"`
		Target      string          `json:"target,omitempty"`
		HighestSafe *safeRelease    `json:"highest_safe,omitempty"`
		Report      json.RawMessage `json:"report,omitempty"`
	}
	var entries []entry
	for _, c := range results {
		var report bytes.Buffer
		if c.report != nil {
			if err := c.report.WriteJSON(&report); err != nil {
				return err
			}
		}
		entries = append(entries, entry{Pin: c.pin, Target: c.target, HighestSafe: c.safe, Report: report.Bytes()})
	}
	return command.WriteJSON(w, map[string]any{"format_version": 1, "sdks": entries})
}
