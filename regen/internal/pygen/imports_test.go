package pygen

import "testing"

func TestMendWindowsImports(t *testing.T) {
	const (
		broken = "from .. import a\nfrom ...\\.. import b\nfrom ...\\..\\..bed import Bed\n    from ...\\.. in a docstring\n"
		want   = "from .. import a\nfrom ... import b\nfrom ....bed import Bed\n    from ...\\.. in a docstring\n"
	)
	if got := string(fixWindowsImports([]byte(broken))); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
