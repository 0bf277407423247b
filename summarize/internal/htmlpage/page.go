// Package htmlpage writes a report as one web page that loads nothing.
//
// The data travels as JSON and the page's script shows it only through text nodes. A content
// security policy allows that one script and style sheet and nothing else.
package htmlpage

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
)

// Page is everything that the page shows.
type Page struct {
	Title   string `json:"-"`
	Verdict string `json:"-"`
	// Tone is the level whose colour the verdict takes.
	Tone string `json:"-"`
	// Remarks are sentences below the verdict.
	Remarks []string `json:"-"`
	Topics  []Topic  `json:"topics"`
	Files   []File   `json:"files"`
}

// Topic is the findings of one rule.
type Topic struct {
	Rule     string    `json:"rule"`
	Level    string    `json:"level"`
	Headline string    `json:"headline"`
	Advice   string    `json:"advice"`
	Findings []Finding `json:"findings"`
}

// Finding is one change to the API.
type Finding struct {
	Name   string `json:"name"`
	Member string `json:"member,omitempty"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
	Detail string `json:"detail,omitempty"`
	File   string `json:"file"`
}

// File is one file that differs.
type File struct {
	Path string `json:"path"`
	// Label is the path as the listing shows it.
	Label   string `json:"label"`
	Module  string `json:"module"`
	Status  string `json:"status"`
	Cause   string `json:"cause"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// AlsoOther is set if the file has unexplained code beside its API changes.
	AlsoOther bool `json:"alsoOther,omitempty"`
	// Noise is how many of those lines the generator only respelled, in a file with a more important cause.
	Noise int `json:"noise"`
	// Remark stands in place of a diff, or says why it is not whole.
	Remark string `json:"remark,omitempty"`
	// Diff is packed by [Pack]. Quiet is the same without the generator's noise, where there is any.
	Diff  []byte `json:"diff,omitempty"`
	Quiet []byte `json:"quiet,omitempty"`
}

//go:embed *.html *.css *.js
var assets embed.FS

// concat joins the embedded files.
func concat(names ...string) (text string) {
	for _, name := range names {
		content, _ := assets.ReadFile(name) // the browser test fails if one is missing
		text += string(content)
	}
	return text
}

// Write writes the page.
func Write(w io.Writer, page Page) error {
	styleSheet, script := concat("page.css"), concat("elements.js", "diff.js", "chart.js", "page.js")
	return template.Must(template.ParseFS(assets, "page.html")).Execute(w, map[string]any{
		"Page":   page,
		"Policy": "default-src 'none'; base-uri 'none'; form-action 'none'; style-src " + hash(styleSheet) + "; script-src " + hash(script),
		"Style":  template.CSS(styleSheet),
		"Script": template.JS(script),
	})
}

func hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}
