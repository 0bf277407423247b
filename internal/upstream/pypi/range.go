package pypi

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"deps.dev/util/semver"
)

const (
	maxRangeLength  = 1000
	maxAlternatives = 64
)

var specifier = regexp.MustCompile(`^(===|==|~=|!=|<=|>=|<|>)(.+)$`)

// Range is a list of PEP 440 specifiers, such as ">=6,<7". The empty range allows every version.
// "||" separates alternatives, which only Poetry can write.
type Range string

// Check returns an error for a range that is not well formed.
func (r Range) Check() error {
	if len(r) > maxRangeLength {
		return fmt.Errorf("the range has more than %d characters", maxRangeLength)
	}
	for _, alternative := range r.alternatives() {
		for _, clause := range alternative {
			_, err := parseClause(clause)
			if err != nil {
				return fmt.Errorf("%.60q is not a version specifier", strings.TrimSpace(clause))
			}
		}
	}
	return nil
}

// Allows reports whether every specifier of one alternative accepts the version.
func (r Range) Allows(version string) bool {
	parsed, err := semver.PyPI.Parse(version)
	if err != nil {
		return false
	}
	for _, alternative := range r.alternatives() {
		if allAccept(alternative, parsed) {
			return true
		}
	}
	return false
}

// Exact returns the version that the range pins with ==, or "".
func (r Range) Exact() string {
	alternatives := r.alternatives()
	if len(alternatives) > 1 {
		return ""
	}
	for _, clause := range alternatives[0] {
		match := specifier.FindStringSubmatch(clause)
		if match != nil && strings.HasPrefix(match[1], "==") && IsVersion(match[2]) {
			return match[2]
		}
	}
	return ""
}

// And returns the range that allows what both allow.
func (r Range) And(other Range) Range {
	var products []string
	for _, ours := range r.alternatives() {
		for _, theirs := range other.alternatives() {
			var clauses []string
			for _, clause := range slices.Concat(ours, theirs) {
				if !slices.Contains(clauses, clause) {
					clauses = append(clauses, clause)
				}
			}
			products = append(products, strings.Join(clauses, ","))
		}
	}
	slices.Sort(products)
	products = slices.Compact(products)
	// The product grows fast, and no real project writes this many alternatives.
	return Range(strings.Join(products[:min(len(products), maxAlternatives)], "||"))
}

// namesPrerelease reports whether the range asks for prereleases by naming one.
func (r Range) namesPrerelease() bool {
	for _, clause := range slices.Concat(r.alternatives()...) {
		match := specifier.FindStringSubmatch(clause)
		if match != nil && match[1] != "!=" && isPrerelease(match[2]) {
			return true
		}
	}
	return false
}

func (r Range) alternatives() [][]string {
	var alternatives [][]string
	for text := range strings.SplitSeq(string(r), "||") {
		clauses := strings.Split(strings.Join(strings.Fields(text), ""), ",")
		alternatives = append(alternatives, slices.DeleteFunc(clauses, func(clause string) bool { return clause == "" }))
	}
	return alternatives
}

func allAccept(clauses []string, version *semver.Version) bool {
	for _, clause := range clauses {
		accepts, err := parseClause(clause)
		if err != nil || !accepts(version) {
			return false
		}
	}
	return true
}

// parseClause builds on the library's order of versions. Its constraints follow npm's rule for
// prereleases and for short versions, by which ">1.2" would refuse 1.2.1.
func parseClause(clause string) (func(*semver.Version) bool, error) {
	match := specifier.FindStringSubmatch(clause)
	if match == nil {
		return nil, errors.New("no operator")
	}
	operator := match[1]
	text, isPrefix := strings.CutSuffix(match[2], ".*")
	if !IsVersion(text) {
		return nil, errors.New("no version")
	}
	bound, _ := semver.PyPI.Parse(text)
	numbers := releaseNumbers(text)
	return func(version *semver.Version) bool {
		public, _, _ := strings.Cut(version.Canon(true), "+")
		order := Compare(public, text)
		if strings.Contains(text, "+") {
			order = version.Compare(bound)
		}
		sameRelease := Compare(strings.Join(releaseNumbers(public), "."), strings.Join(numbers, ".")) == 0
		switch operator {
		case "==", "===", "!=":
			return (isPrefix && startsWith(public, numbers) || !isPrefix && order == 0) != (operator == "!=")
		case "~=":
			return order >= 0 && startsWith(public, numbers[:len(numbers)-1])
		case "<":
			// "<2" does not allow 2.0a1.
			return order < 0 && (!sameRelease || isPrerelease(text) || !isPrerelease(public))
		case ">":
			// ">2" does not allow 2.post1.
			return order > 0 && (!sameRelease || strings.Contains(text, "post") || !strings.Contains(public, "post"))
		case "<=":
			return order <= 0
		}
		return order >= 0
	}, nil
}

var leadingNumbers = regexp.MustCompile(`(\d+!)?\d+(\.\d+)*`)

// releaseNumbers returns 1, 2 and 3 for 1.2.3rc1.
func releaseNumbers(version string) []string {
	return strings.Split(leadingNumbers.FindString(version), ".")
}

func startsWith(version string, prefix []string) bool {
	numbers := append(releaseNumbers(version), slices.Repeat([]string{"0"}, len(prefix))...)
	return len(prefix) == 0 || Compare(strings.Join(numbers[:len(prefix)], "."), strings.Join(prefix, ".")) == 0
}
