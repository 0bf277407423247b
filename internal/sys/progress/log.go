// Package progress tells the user what a run is doing. Results never go through it.
package progress

import "io"

// Log receives a run's progress. Messages may hold upstream text: each implementation keeps
// that from acting on the terminal or the runner. Implementations are safe for concurrent use.
type Log interface {
	Infof(format string, args ...any)
	Warnf(format string, args ...any)
	// Output opens a titled section for a program's raw output. Closing it ends the section.
	Output(title string) io.WriteCloser
	// Start begins long work. Quick work shows nothing.
	Start(title string) Task
	// Mask keeps a secret out of everything logged from now on.
	Mask(secret string)
}

// Task is long work in progress.
type Task interface {
	// Update reports how far the work is. A total of 0 means unknown.
	Update(done, total int)
	Finish()
}

// Discard is a Log that shows nothing.
var Discard Log = discard{}

type discard struct{}

func (discard) Infof(string, ...any)         {}
func (discard) Warnf(string, ...any)         {}
func (discard) Output(string) io.WriteCloser { return discard{} }
func (discard) Start(string) Task            { return discard{} }
func (discard) Mask(string)                  {}
func (discard) Update(int, int)              {}
func (discard) Finish()                      {}
func (discard) Write(p []byte) (int, error)  { return len(p), nil }
func (discard) Close() error                 { return nil }
