package action

import (
	"crypto/rand"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/sethvargo/go-githubactions"

	"github.com/sdkregen/sdkregen/internal/command"
	"github.com/sdkregen/sdkregen/internal/sys/progress"
)

// Log is a progress.Log that speaks the runner's workflow commands. It is for a runner only:
// anywhere else, the command that masks a secret would print it.
type Log struct {
	console *progress.Console
	out     io.Writer
	runner  *githubactions.Action

	mu sync.Mutex
	// open is the group that the last line went into. Workflow commands are off until it is left.
	open *group
}

type group struct {
	title string
	// resume is the command that switches workflow commands on again.
	resume string
}

// NewLog writes to out, which must be the only stream in use: the runner does not keep two in order.
func NewLog(out io.Writer) *Log {
	l := &Log{out: out, runner: githubactions.New(githubactions.WithWriter(out))}
	l.console = progress.NewConsole(plainLines{log: l}, false)
	return l
}

// Infof implements progress.Log.
func (l *Log) Infof(format string, args ...any) { l.console.Infof(format, args...) }

// Start implements progress.Log.
func (l *Log) Start(title string) progress.Task { return l.console.Start(title) }

// Warnf implements progress.Log with an annotation.
func (l *Log) Warnf(format string, args ...any) {
	l.inGroup(nil, func() { l.annotation().Warningf("%s", l.clean(fmt.Sprintf(format, args...))) })
}

// Error shows the error that ends the run as an annotation.
func (l *Log) Error(message string) {
	l.inGroup(nil, func() { l.annotation().Errorf("%s", l.clean(message)) })
}

// Annotate marks a line of the repository.
func (l *Log) Annotate(a command.Annotation) {
	placed := l.runner.WithFieldsMap(map[string]string{
		"title": l.clean(a.Title), "file": l.clean(a.File), "line": strconv.Itoa(a.Line), "col": strconv.Itoa(a.Column),
	})
	write := placed.Warningf
	if a.IsError {
		write = placed.Errorf
	}
	l.inGroup(nil, func() { write("%s", l.clean(a.Message)) })
}

// Mask implements progress.Log. The runner hides the secret in later steps too.
func (l *Log) Mask(secret string) {
	l.console.Mask(secret)
	for line := range strings.Lines(secret) {
		line = strings.TrimSpace(line)
		if len(line) >= progress.ShortestSecret {
			l.inGroup(nil, func() { l.runner.AddMask(line) })
		}
	}
}

// Output implements progress.Log with a log group. Groups cannot nest, so one that another line
// interrupts is opened again.
func (l *Log) Output(title string) io.WriteCloser {
	g := &group{title: l.clean(title)}
	lines := progress.Lines(func(line string) {
		l.inGroup(g, func() { l.runner.Infof("%s", l.clean(line)) })
	})
	return section{lines: lines, log: l}
}

type section struct {
	lines io.WriteCloser
	log   *Log
}

func (s section) Write(text []byte) (int, error) { return s.lines.Write(text) }

func (s section) Close() error {
	defer s.log.inGroup(nil, func() {})
	return s.lines.Close()
}

type plainLines struct{ log *Log }

func (p plainLines) Write(text []byte) (n int, err error) {
	p.log.inGroup(nil, func() { n, err = p.log.out.Write(text) })
	return n, err
}

// inGroup calls write inside a group, or for nil outside of all. A log that cannot be written stops no run.
func (l *Log) inGroup(g *group, write func()) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_ = recoverAsError(func() {
		if left := l.open; left != g {
			l.open = g
			if left != nil {
				l.runner.IssueCommand(&githubactions.Command{Name: left.resume})
				l.runner.EndGroup()
			}
			if g != nil {
				g.resume = rand.Text()
				l.runner.Group(g.title)
				l.runner.IssueCommand(&githubactions.Command{Name: "stop-commands", Message: g.resume})
			}
		}
		write()
	})
}

func (l *Log) annotation() *githubactions.Action {
	return l.runner.WithFieldsMap(map[string]string{"title": "sdkregen"})
}

func (l *Log) clean(text string) string { return l.console.Hide(progress.Inert(text)) }
