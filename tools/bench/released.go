package main

import (
	"cmp"
	"os"
)

// releasedCommit is the release that some times are held against.
const releasedCommit = "0ca7254"

func (b *bench) buildReleased() (binary string, err error) {
	source, binary := b.path("released"), b.path("sdkregen-released")
	if _, err := os.Stat(binary); err == nil {
		return binary, nil
	}
	return binary, cmp.Or(
		prepare("git", "clone", "--no-checkout", ".", source),
		prepare("git", "-C", source, "checkout", releasedCommit),
		prepare("go", "build", "-C", source, "-o", binary, "./cmd/sdkregen"),
	)
}

// startUp measures what a command costs before it does anything.
func (b *bench) startUp() error {
	released, err := b.buildReleased()
	if err != nil {
		return err
	}
	costs, err := medians(nil, []string{b.binary, "--version"}, []string{released, "--version"})
	if err == nil {
		b.print(timeRow("Start-up, against release `"+releasedCommit+"`", costs[0], costs[1], 0))
	}
	return err
}
