package cli

import (
	"io"
	"io/fs"
	"os"
)

// checkedWriter remembers a failed write, so that a lost result fails the run wherever it was printed.
type checkedWriter struct {
	out io.Writer
	err error
}

func (w *checkedWriter) Write(p []byte) (int, error) {
	n, err := w.out.Write(p)
	if err != nil {
		w.err = err
	}
	return n, err
}

// Stat lets --output recognise the file that stdout is.
func (w *checkedWriter) Stat() (fs.FileInfo, error) {
	if file, ok := w.out.(*os.File); ok {
		return file.Stat()
	}
	return nil, fs.ErrInvalid
}
