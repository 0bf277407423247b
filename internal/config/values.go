package config

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/proc"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
	"github.com/sdkregen/sdkregen/summarize"
)

var (
	namePattern     = regexp.MustCompile(`^[A-Za-z0-9]([\w.-]{0,98}\w)?$`)
	badBranch       = regexp.MustCompile(`[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{|//|^[-/]|(^|/)\.|\.lock(/|$)|[/.]$|^@?$`)
	reviewerPattern = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*(\[bot\])?$`)
	envPattern      = regexp.MustCompile(`^[A-Za-z_][\w.-]*\*?$`)
	placeholder     = regexp.MustCompile(`\$?\{+ ?[\w.-]+ ?\}+`)
	durationPart    = regexp.MustCompile(`^(\d+(?:\.\d+)?) *([a-z]+) *`)
)

func verbatim(text string) (string, error) { return text, nil }

func oneOf(choices ...string) parser[string] {
	return func(text string) (string, error) {
		if choice := strings.ToLower(text); slices.Contains(choices, choice) {
			return choice, nil
		}
		return "", fault.Input("unknown value %q", text).Hint("%s", Suggest(text, choices))
	}
}

// CheckName refuses a package name that is not safe as a part of a branch name.
func CheckName(name string) error {
	if !namePattern.MatchString(name) || badBranch.MatchString(name) {
		return fault.Input("the name %q cannot be part of a branch name", name).
			Hint("use up to 100 letters, digits, - and _, as in tls or azure-native")
	}
	return nil
}

func parseName(text string) (string, error) { return text, CheckName(text) }

func parseBranch(text string) (string, error) {
	branch := strings.TrimPrefix(text, "refs/heads/")
	if badBranch.MatchString(branch) {
		return "", fault.Input("%q is not a branch name", text).Hint("write the name as git branch lists it, such as main")
	}
	return branch, nil
}

// ParseVersion reads a version as people write it: 1.2.3, v1.2.3 or 1.10.
func ParseVersion(text string) (*semver.Version, error) {
	version, err := semver.NewVersion(strings.TrimPrefix(strings.TrimSpace(text), "V"))
	if err != nil {
		return nil, fault.Input("%.80q is not a version", text).Hint("write one version such as 1.2.3, with no range and no tag prefix")
	}
	return version, nil
}

func parsePin(text string) (string, error) {
	_, err := ParseVersion(text)
	return text, err
}

func parseRange(text string) (string, error) {
	if _, err := semver.NewConstraint(text); err != nil {
		return "", fault.Input("%.80q is not a version or a range", text).Hint(`write it like 1.2.3, 1.x, "<6" or ">=1.2 <2"`)
	}
	return text, nil
}

var durationUnits = map[time.Duration][]string{
	time.Second:        {"s", "sec", "secs", "second", "seconds"},
	time.Minute:        {"m", "min", "mins", "minute", "minutes"},
	time.Hour:          {"h", "hr", "hrs", "hour", "hours"},
	24 * time.Hour:     {"d", "day", "days"},
	7 * 24 * time.Hour: {"w", "week", "weeks"},
}

func parseDuration(text string) (time.Duration, error) {
	bad := fault.Input("%.80q is not a length of time", text).Hint("write a number with its unit, such as 45m, 12h, 3d or 2 weeks")
	total := 0.0
	for rest := strings.ToLower(text); rest != "" && text != "0"; {
		part := durationPart.FindStringSubmatch(rest)
		if part == nil {
			return 0, bad
		}
		unit := 0.0
		for length, names := range durationUnits {
			if slices.Contains(names, part[2]) {
				unit = float64(length)
			}
		}
		count, err := strconv.ParseFloat(part[1], 64)
		total += count * unit
		if err != nil || unit == 0 || total >= math.MaxInt64 {
			return 0, bad
		}
		rest = rest[len(part[0]):]
	}
	return time.Duration(total), nil
}

func parseReviewer(text string) (string, error) {
	name := strings.TrimPrefix(text, "@")
	if !reviewerPattern.MatchString(name) {
		return "", fault.Input("%q is not a GitHub user or ORG/TEAM", text).Hint("use logins, separated by commas or given as a list")
	}
	return name, nil
}

func parseUser(text string) (string, error) {
	if strings.Contains(text, "/") {
		return "", fault.Input("%q is a team, but only users can be assigned", text).Hint("name teams under reviewers")
	}
	return parseReviewer(text)
}

// assignedValue is left out of errors, because it may be a secret.
var assignedValue = regexp.MustCompile(`(?s)=.*`)

func parseEnvName(text string) (string, error) {
	switch {
	case !envPattern.MatchString(text):
		return "", fault.Input("expected the name of a variable, found %q", assignedValue.ReplaceAllString(text, "=...")).
			Hint("list NAME or PREFIX*, and set the value in the workflow's env")
	case proc.Forbidden(text):
		return "", fault.Input("%s is never passed to a provider's programs", text).
			Hint("remove it: GitHub's credentials and the runner's files stay with sdkregen")
	}
	return text, nil
}

// template accepts text whose placeholders are all among the names.
func template(names ...string) parser[string] {
	known := make([]string, len(names))
	for i, name := range names {
		known[i] = "{" + name + "}"
	}
	return func(text string) (string, error) {
		for _, found := range placeholder.FindAllString(text, -1) {
			if !slices.Contains(known, found) {
				return "", fault.Input("unknown placeholder %s", found).Hint("%s", Suggest(found, known))
			}
		}
		return text, nil
	}
}

var (
	parseMessage    = template("name", "old", "new", "upstream", "bump")
	releaseTemplate = template("version", "tag")
)

func parseTitle(text string) (string, error) {
	if strings.ContainsAny(text, "\r\n") {
		return "", fault.Input("a title must be one line").Hint("put longer text into commit-message")
	}
	return parseMessage(text)
}

// asSwitch reads text as a boolean, for the keys that take either a boolean or a word.
func asSwitch(text string) (on, isSwitch bool) {
	on, err := textfile.Literal("", text).Bool()
	return on, err == nil
}

func parseAutoMerge(text string) (AutoMerge, error) {
	if on, isSwitch := asSwitch(text); on {
		return AutoMergeSafe, nil
	} else if isSwitch || strings.EqualFold(text, "never") {
		return AutoMergeNever, nil
	}
	policy, err := oneOf("never", string(AutoMergeSafe), string(AutoMergeNonBreaking), string(AutoMergeUnaffected))(text)
	return AutoMerge(policy), err
}

func levelNames() []string {
	var names []string
	for _, level := range summarize.Levels() {
		names = append(names, string(level))
	}
	return names
}

var parseLevel = oneOf(levelNames()...)

func parseRuleLevel(text string) (string, error) {
	if on, isSwitch := asSwitch(text); isSwitch && !on && text != "" {
		return "off", nil
	}
	return oneOf(append(levelNames(), "off")...)(text)
}

func parseRuleID(text string) (string, error) {
	var ids []string
	for _, rule := range summarize.Rules() {
		ids = append(ids, rule.ID)
	}
	if id := strings.ToLower(text); slices.Contains(ids, id) {
		return id, nil
	}
	return "", fault.Input("unknown rule %q", text).Hint("%s", Suggest(text, ids))
}

// parseFindingName also takes a name as it is copied from a report's Markdown.
func parseFindingName(text string) (string, error) {
	name := strings.Trim(text, "`")
	if name == "" || strings.ContainsAny(name, "*?") {
		return "", fault.Input("%q is not the name of one finding", text).
			Hint("write it as the report does, such as Bucket.acl; rules: sets the level of a whole rule")
	}
	return name, nil
}
