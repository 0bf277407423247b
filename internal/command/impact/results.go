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
func writeResults(env command.Env, results []*result, opts compare.Options) error {
	return compare.WriteOutput(env, opts.Output, func(w io.Writer, color bool) error {
		if opts.Format == "json" {
			return writeJSON(w, results)
		}
		sections := make([]string, len(results))
		for i, r := range results {
			if opts.Format == "markdown" {
				sections[i] = r.markdown()
			} else {
				sections[i] = r.text(color)
			}
		}
		_, err := io.WriteString(w, strings.Join(sections, "\n"))
		return err
	})
}

func (r *result) heading() string {
	versions, place := r.pin.Current, r.pin.Place
	if r.target != "" {
		versions += " → " + r.target
	}
	if r.pin.FromRange {
		place += ", which pins no version: " + r.pin.Current + " is the highest that it allows"
	}
	return fmt.Sprintf("%s %s (%s)", r.pin.Package, versions, place)
}

func (r *result) text(color bool) string {
	if r.upgrade.report == nil {
		return progress.Inert(r.heading()) + ": up to date.\n"
	}
	var text strings.Builder
	text.WriteString(progress.Inert(r.heading()) + "\n")
	_ = r.upgrade.report.WriteText(&text, color) // a strings.Builder cannot fail
	if r.safe != nil {
		text.WriteString("\n" + progress.Inert(r.safe.sentence(r.pin.Current)) + "\n")
	}
	return text.String()
}

func (r *result) markdown() string {
	var text strings.Builder
	text.WriteString("## " + summarize.MarkdownText(r.heading()) + "\n\n")
	if r.upgrade.report == nil {
		return text.String() + "Up to date.\n"
	}
	if r.safe != nil {
		text.WriteString(summarize.MarkdownText(r.safe.sentence(r.pin.Current)) + "\n\n")
	}
	_ = r.upgrade.report.WriteMarkdown(&text, summarize.MarkdownOptions{}) // a strings.Builder cannot fail
	return text.String()
}

func writeJSON(w io.Writer, results []*result) error {
	type entry struct {
		Pin         pin             `json:"pin"`
		Target      string          `json:"target,omitempty"`
		HighestSafe *safeRelease    `json:"highest_safe,omitempty"`
		Report      json.RawMessage `json:"report,omitempty"`
	}
	var entries []entry
	for _, r := range results {
		var report bytes.Buffer
		if r.upgrade.report != nil {
			if err := r.upgrade.report.WriteJSON(&report); err != nil {
				return err
			}
		}
		entries = append(entries, entry{Pin: r.pin, Target: r.target, HighestSafe: r.safe, Report: report.Bytes()})
	}
	return command.WriteJSON(w, map[string]any{"format_version": 1, "sdks": entries})
}
