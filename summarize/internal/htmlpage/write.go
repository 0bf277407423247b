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
	styleSheet := concat("page.css")
	script := concat("elements.js", "report.js", "address.js", "filters.js", "diff.js", "files.js", "findings.js", "chart.js", "program.js", "page.js")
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
