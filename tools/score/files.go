package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

// output runs a program, and puts what it complains of into the error.
func output(dir string, command ...string) ([]byte, error) {
	program := exec.Command(command[0], command[1:]...)
	program.Dir = dir
	text, err := program.Output()
	if exit, failed := errors.AsType[*exec.ExitError](err); failed {
		err = fmt.Errorf("%.200s: %w\n%s", strings.Join(command, " "), err, exit.Stderr)
	}
	return text, err
}

// cached returns what compute returned for the same inputs before, or calls it. The oracle and the
// type checkers take minutes, and their answers do not change with sdkregen.
func cached[T any](s settings, compute func() (T, error), inputs ...any) (T, error) {
	path := filepath.Join(s.work, "cache", fmt.Sprintf("%x.json", sha256.Sum256(fmt.Appendf(nil, "%q", inputs))))
	var result T
	if stored, err := os.ReadFile(path); err == nil && json.Unmarshal(stored, &result) == nil {
		return result, nil
	}
	result, err := compute()
	if err != nil {
		return result, err
	}
	stored, err := json.Marshal(result)
	return result, errors.Join(err, writeFile(path, stored))
}
