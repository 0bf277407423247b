package scaffold

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Outcome is what became of a file.
type Outcome int

// The outcomes. Only Written changes anything.
const (
	Written Outcome = iota
	AlreadyThere
	// Kept means that another file has that name.
	Kept
)

// Write creates those files that are missing below the folder top: all of them, or none.
func Write(top string, files []File) ([]Outcome, error) {
	root, err := os.OpenRoot(top)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	var outcomes []Outcome
	for _, file := range files {
		outcome, err := create(root, file)
		if err != nil {
			for i, earlier := range outcomes {
				if earlier == Written {
					_ = root.Remove(files[i].Path)
				}
			}
			return nil, fault.Failed("cannot write %s: %w", file.Path, err).
				Hint("nothing was written; %s has to be a writable folder inside the repository", path.Dir(file.Path))
		}
		outcomes = append(outcomes, outcome)
	}
	return outcomes, nil
}

// foresee returns what Write would do.
func foresee(tree fs.FS, files []File) []Outcome {
	outcomes := make([]Outcome, len(files))
	for i, file := range files {
		if exists(tree, file.Path) {
			outcomes[i] = outcomeOfExisting(tree, file)
		}
	}
	return outcomes
}

func outcomeOfExisting(tree fs.FS, file File) Outcome {
	if strings.ReplaceAll(textOf(tree, file.Path), "\r\n", "\n") == file.Text {
		return AlreadyThere
	}
	return Kept
}

func create(root *os.Root, file File) (Outcome, error) {
	if err := root.MkdirAll(path.Dir(file.Path), 0o777); err != nil {
		return 0, err
	}
	created, err := root.OpenFile(file.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	switch {
	case errors.Is(err, fs.ErrExist):
		return outcomeOfExisting(root.FS(), file), nil
	case err != nil:
		return 0, err
	}
	_, err = created.WriteString(file.Text)
	if err = errors.Join(err, created.Close()); err != nil {
		_ = root.Remove(file.Path)
	}
	return Written, err
}
