package treediff

import (
	"io"
	"io/fs"
	"strings"
)

// ReadText is Read for a caller that needs a string. It reads a large file straight into one, as
// converting the bytes would hold the file in memory twice.
func (w *Worker) ReadText(e Entry) (string, error) {
	info, err := fs.Lstat(e.fsys, e.Path)
	if err != nil {
		return "", err
	}
	if !e.Mode.IsFile() || info.Size() < largeFile || info.Size() > MaxFileSize {
		content, err := w.Read(e)
		return string(content), err
	}
	if !w.holdsLarge {
		w.large.mutex.Lock()
		w.holdsLarge = true
	}
	file, err := e.fsys.Open(e.Path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	var text strings.Builder
	text.Grow(int(info.Size()))
	_, err = io.Copy(&text, io.LimitReader(file, MaxFileSize))
	return text.String(), err
}
