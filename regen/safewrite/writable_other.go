//go:build !unix

package safewrite

// checkWritable cannot ask this system. A write that fails leaves the journal for the next run.
func checkWritable(string) error { return nil }
