//go:build unix

package safewrite

import "golang.org/x/sys/unix"

func checkWritable(folder string) error { return unix.Access(folder, unix.W_OK) }
