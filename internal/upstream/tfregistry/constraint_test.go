package tfregistry

import (
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
)

func TestConstraintsMeanWhatTheyDoInTerraform(t *testing.T) {
	for _, test := range []struct{ text, exact, allowed, refused string }{
		{"", "", "0.1.0 9.0.0", ""},
		{"3.7.2", "3.7.2", "3.7.2", "3.7.3"},
		{"= v3.7.2", "3.7.2", "3.7.2", "3.7.3"},
		{"1.10", "1.10.0", "1.10.0", "1.1.0 1.10.1"},
		{"4.0.0-beta.1", "4.0.0-beta.1", "4.0.0-beta.1", "4.0.0"},
		{"~> 3", "", "3.0.0 3.9.0", "4.0.0"},
		{"~> 3.7", "", "3.7.0 3.9.0", "3.6.9 4.0.0 3.9.0-rc1"},
		{"~>3.7.1", "", "3.7.1 3.7.9", "3.7.0 3.8.0"},
		{"~> 0.2", "", "0.2.0 0.9.0", "1.0.0"},
		{"> 3.7", "", "3.7.1", "3.7.0"},
		{"<= 3.7", "", "3.7.0", "3.7.1"},
		{">= 3, < 4, != 3.8", "", "3.0.0 3.8.1", "3.8.0 4.0.0"},
	} {
		constraint, err := ParseConstraint(test.text)
		if err != nil {
			t.Errorf("%q: %v", test.text, err)
			continue
		}
		if exact := constraint.Exact; (exact == nil) != (test.exact == "") || exact != nil && exact.String() != test.exact {
			t.Errorf("%q: exact is %v, want %q", test.text, exact, test.exact)
		}
		for want, versions := range map[bool]string{true: test.allowed, false: test.refused} {
			for version := range strings.FieldsSeq(versions) {
				if got := constraint.Allows(semver.MustParse(version)); got != want {
					t.Errorf("%q allows %s: %t, want %t", test.text, version, got, want)
				}
			}
		}
	}
	for _, text := range []string{"latest", "^3.7", "3.x", ">= 3 < 4", "3.7.2,", "=> 3", "1.2.3.4"} {
		if got, err := ParseConstraint(text); err == nil {
			t.Errorf("%q was read as %q", text, got.Range)
		}
	}
}

func FuzzParseConstraint(f *testing.F) {
	f.Add("~> 3.7, != 3.8.0")
	f.Add("=1.0.0-rc.1+build")
	f.Fuzz(func(t *testing.T, text string) {
		if constraint, err := ParseConstraint(text); err == nil && constraint.Exact != nil && !constraint.Allows(constraint.Exact) {
			t.Errorf("%q refuses its own version", text)
		}
	})
}
