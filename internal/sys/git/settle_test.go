package git

import "testing"

func TestOnlyPicksSides(t *testing.T) {
	const conflicted = "top\n<<<<<<< a\nours\n=======\ntheirs\n>>>>>>> b\nend\n"
	for resolution, want := range map[string]bool{
		"top\nours\nend\n":         true,
		"top\ntheirs\nours\nend\n": true,
		"top\nend\n":               true,
		"top\nmine\nend\n":         false,
		"top\nours\nours\nend\n":   false,
		"ours\nend\n":              false,
		"top\nours\nend\nmore\n":   false,
	} {
		if got := onlyPicksSides(conflicted, resolution); got != want {
			t.Errorf("onlyPicksSides(%q) = %t", resolution, got)
		}
	}
}
