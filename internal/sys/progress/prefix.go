package progress

import (
	"fmt"
	"io"
)

// Prefixed returns a Log for one of several jobs that run side by side. Each of its lines starts
// with the job's name. It shows no bars and opens no sections, because those of several jobs would be mixed up.
func Prefixed(log Log, name string) Log { return prefixed{log: log, prefix: name + ": "} }

type prefixed struct {
	log    Log
	prefix string
}

func (p prefixed) Infof(format string, args ...any) {
	p.log.Infof("%s%s", p.prefix, fmt.Sprintf(format, args...))
}

func (p prefixed) Warnf(format string, args ...any) {
	p.log.Warnf("%s%s", p.prefix, fmt.Sprintf(format, args...))
}

func (p prefixed) Output(title string) io.WriteCloser {
	p.Infof("$ %s", title)
	return &lineWriter{emit: func(line string) { p.Infof("  %s", line) }}
}

func (p prefixed) Mask(secret string) { p.log.Mask(secret) }

func (prefixed) Start(string) Task { return discard{} }
