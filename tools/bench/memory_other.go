//go:build !unix

package main

import (
	"errors"
	"os"
)

func peakMemory(*os.ProcessState) (int64, error) {
	return 0, errors.New("measuring memory needs Linux or macOS")
}
