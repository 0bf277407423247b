package tfregistry

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Constraint is a version constraint in Terraform's syntax. The zero value allows every version.
type Constraint struct {
	// Exact is set when the constraint names a single version.
	Exact *semver.Version
	// Range says the same in the semver library's syntax, where "~> 3.7" and "< 3" mean other things.
	Range string
}

var termPattern = regexp.MustCompile(`^(=|!=|>=|<=|>|<|~>)?\s*v?(\d+(?:\.\d+){0,2}(?:[-+][0-9A-Za-z.+-]+)?)$`)

// ParseConstraint reads terms such as "3.7.2", "~> 3.7" and ">= 3, != 3.8.0".
func ParseConstraint(text string) (Constraint, error) {
	if strings.TrimSpace(text) == "" {
		return Constraint{}, nil
	}
	invalid := fmt.Errorf(`%q is neither a version nor a range such as "~> 3.7" or ">= 3.7, < 4"`, text)
	var constraint Constraint
	var bounds []string
	terms := strings.Split(text, ",")
	for _, term := range terms {
		match := termPattern.FindStringSubmatch(strings.TrimSpace(term))
		if match == nil {
			return Constraint{}, invalid
		}
		operator, written := match[1], match[2]
		version, err := semver.NewVersion(written)
		if err != nil {
			return Constraint{}, invalid
		}
		switch operator {
		case "", "=":
			bounds = append(bounds, "="+version.String())
			if len(terms) == 1 {
				constraint.Exact = version
			}
		case "~>":
			bounds = append(bounds, ">="+version.String(), "<"+pessimisticLimit(version, written).String())
		default:
			bounds = append(bounds, operator+version.String())
		}
	}
	constraint.Range = strings.Join(bounds, ", ")
	if _, err := semver.NewConstraint(constraint.Range); err != nil {
		return Constraint{}, invalid
	}
	return constraint, nil
}

// pessimisticLimit is the first version that "~> written" excludes: only its last number may grow.
func pessimisticLimit(version *semver.Version, written string) *semver.Version {
	numbers, _, _ := strings.Cut(strings.ReplaceAll(written, "+", "-"), "-")
	if strings.Count(numbers, ".") == 2 {
		return semver.New(version.Major(), version.Minor()+1, 0, "", "")
	}
	return semver.New(version.Major()+1, 0, 0, "", "")
}

// Allows reports whether version meets the constraint.
func (c Constraint) Allows(version *semver.Version) bool {
	if c.Range == "" {
		return true
	}
	bounds, err := semver.NewConstraint(c.Range)
	return err == nil && bounds.Check(version)
}
