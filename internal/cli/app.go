package cli

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// app is what every command works with. Results go to Stdout, progress to log.
type app struct {
	Process
	log progress.Log
	// directory is the value of -C.
	directory string
	// showError prints the error that ends the run.
	showError func(message string)
}

func newApp(process Process) *app {
	a := &app{Process: process}
	a.log = progress.NewConsole(process.Stderr, a.isTerminal(process.Stderr))
	a.showError = func(message string) { a.log.Infof("error: %s", message) }
	a.maskCredentials()
	return a
}

func (a *app) maskCredentials() {
	for _, name := range []string{"GITHUB_TOKEN", "GH_TOKEN", "SDKREGEN_APP_KEY", "SDKREGEN_UPSTREAM_TOKEN"} {
		a.log.Mask(a.getenv(name))
	}
}

func (a *app) getenv(name string) string {
	for _, entry := range slices.Backward(a.Environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// path resolves a path from the command line.
func (a *app) path(name string) string {
	for _, base := range []string{a.directory, a.Dir} {
		if !filepath.IsAbs(name) {
			name = filepath.Join(base, name)
		}
	}
	return name
}

func (a *app) isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && a.getenv("TERM") != "dumb"
}

// useColor reports whether results on Stdout are coloured.
func (a *app) useColor() bool {
	return a.isTerminal(a.Stdout) && a.getenv("NO_COLOR") == ""
}
