package progress

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Console is a Log for a terminal or a plain log file.
type Console struct {
	secrets  Secrets
	out      io.Writer
	terminal bool

	mu       sync.Mutex
	barOwner atomic.Pointer[string]
	barShown bool
}

// NewConsole writes to out. Long work gets a bar on a terminal, and a line now and then elsewhere.
func NewConsole(out io.Writer, terminal bool) *Console {
	return &Console{out: out, terminal: terminal}
}

// Infof implements Log.
func (c *Console) Infof(format string, args ...any) { c.line(fmt.Sprintf(format, args...)) }

// Warnf implements Log.
func (c *Console) Warnf(format string, args ...any) {
	c.line("warning: " + fmt.Sprintf(format, args...))
}

// Mask implements Log.
func (c *Console) Mask(secret string) { c.secrets.Add(secret) }

// Hide replaces each masked secret in text.
func (c *Console) Hide(text string) string { return c.secrets.Hide(text) }

// Output implements Log.
func (c *Console) Output(title string) io.WriteCloser {
	c.line("$ " + title)
	return Lines(func(line string) { c.line("  " + line) })
}

// Start implements Log.
func (c *Console) Start(title string) Task {
	if c.terminal {
		// There is one line for a bar, so a task keeps it until it ends.
		return startTask(200*time.Millisecond, func(done, total int, took time.Duration) {
			if c.barOwner.CompareAndSwap(nil, &title) || c.barOwner.Load() == &title {
				c.write(fmt.Sprintf("%.36s %s%s", c.clean(title), bar(done, total), statusText(done, total, took)), true)
			}
		}, func() {
			if c.barOwner.CompareAndSwap(&title, nil) {
				c.write("", false)
			}
		})
	}
	return startTask(10*time.Second, func(done, total int, took time.Duration) {
		c.line(title + ": " + statusText(done, total, took))
	}, func() {})
}

func (c *Console) clean(text string) string { return c.Hide(Inert(text)) }

func (c *Console) line(text string) { c.write(c.clean(text)+"\n", false) }

func (c *Console) write(text string, isBar bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.barShown {
		text = "\r\x1b[K" + text
	}
	c.barShown = isBar
	_, _ = io.WriteString(c.out, text)
}

func bar(done, total int) string {
	const width = 20
	if total <= 0 {
		return ""
	}
	filled := min(max(done, 0), total) * width / total
	return "[" + strings.Repeat("#", filled) + strings.Repeat("-", width-filled) + "] "
}

func statusText(done, total int, took time.Duration) string {
	if total <= 0 {
		return took.Round(time.Second).String()
	}
	return fmt.Sprintf("%d/%d, %s", done, total, took.Round(time.Second))
}

// Lines returns a writer that hands on whole lines, so that no secret or command is split between two writes.
func Lines(emit func(line string)) io.WriteCloser { return &lineWriter{emit: emit} }

type lineWriter struct {
	emit func(line string)

	mu      sync.Mutex
	pending []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	const longestLine = 1 << 20
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pending = append(w.pending, p...)
	for {
		line, rest, found := bytes.Cut(w.pending, []byte("\n"))
		if !found && len(line) < longestLine {
			return len(p), nil
		}
		w.emit(string(bytes.TrimSuffix(line, []byte("\r"))))
		w.pending = rest
	}
}

func (w *lineWriter) Close() error {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.pending) > 0 {
		w.emit(string(w.pending))
		w.pending = nil
	}
	return nil
}
