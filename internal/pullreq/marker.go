package pullreq

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/internal/sys/fault"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

const (
	markerFormat = 1
	markerPrefix = "<!-- sdkregen:"
	endMarker    = markerPrefix + "end -->"

	// bodyLimit is GitHub's, for the body of a pull request, an issue or a comment.
	bodyLimit = 65536
	// titleLimit is GitHub's, in characters.
	titleLimit = 256
	// markerReserve is kept free in the body for the marker, beyond its names and labels.
	markerReserve = 2000

	noRoomNotice = "The report does not fit beside the rest of this description. Shorten that, and comment `/sdkregen rebase`."
)

var beginMarker = regexp.MustCompile(`<!-- sdkregen:begin (\{[^\n>]*\}) -->`)

// marker is the bot's memory of one pull request. It is stored in the body, so every later
// release must read it.
type marker struct {
	Format int `json:"format"`
	// Subject is embedded because its fields lie at the top of the stored JSON.
	Subject
	// Author is who opened the pull request. A copy in someone else's does not match.
	Author  string `json:"author"`
	From    string `json:"from,omitempty"`
	Version string `json:"version"`
	// Title is a hash of the title that we planned, which tells it from one that a person wrote.
	Title string `json:"title,omitempty"`
	// HeldUntil is set when a person chose the version: only a release above it moves on.
	HeldUntil string `json:"held_until,omitempty"`

	// Breaking, Bump and BrokenLines are the report's, for the runs that compare nothing.
	Breaking    int    `json:"breaking,omitempty"`
	Bump        string `json:"bump,omitempty"`
	BrokenLines int    `json:"broken_lines,omitempty"`
	// Safe is the last proposal's. A marker without it says nothing about safety.
	Safe bool `json:"safe,omitempty"`

	// BaseCommit and Inputs are the base as the SDK was last made from it.
	BaseCommit string `json:"base_commit"`
	Inputs     string `json:"inputs"`
	// Generated is the last of our own commits on the branch, and Stamps describe them all.
	Generated string  `json:"generated"`
	Stamps    []stamp `json:"stamps"`
	// Commits are all of our own commits, for the body's links, when there are several.
	Commits []string `json:"commits,omitempty"`
	// Untouched is whether Generated and the commits below it hold nothing by people.
	Untouched bool `json:"untouched,omitempty"`
	// Seen is the branch's tip as the SDK was last made from it, where that is not Generated.
	Seen string `json:"seen,omitempty"`
	// Failing is whether the build failed, so that the branch has the moved pin and no new SDK.
	Failing bool `json:"failing,omitempty"`

	// Labels, Draft and AutoMerge are what we set, so that people's own choices stand.
	Labels    []string `json:"labels,omitempty"`
	Draft     bool     `json:"draft,omitempty"`
	AutoMerge bool     `json:"auto_merge,omitempty"`
	// RefusedLabels and RefusedAutoMerge are what GitHub would not let us set. Each run tries again,
	// with the MergeMethod that the config named.
	RefusedLabels    []string `json:"refused_labels,omitempty"`
	RefusedAutoMerge bool     `json:"refused_auto_merge,omitempty"`
	MergeMethod      string   `json:"merge_method,omitempty"`

	// Pending is set before a step of several writes, and cleared by the last of them.
	Pending pending `json:"pending,omitempty"`
	// Blocked names the update that people's commits did not apply to.
	Blocked string `json:"blocked,omitempty"`
	// Closed is why we closed it. It is empty when a person did.
	Closed Closing `json:"closed,omitempty"`
}

type pending string

const (
	pendingCreate pending = "create"
	pendingUpdate pending = "update"
)

// Closing is why the bot closes a pull request.
type Closing string

// The reasons.
const (
	ClosedObsolete       Closing = "obsolete"
	ClosedIgnoredVersion Closing = "ignored-version"
	ClosedIgnoredMajor   Closing = "ignored-major"
)

// body is a pull request's text: our section between two markers, and people's around it.
type body struct {
	before, section, after string
	marker                 marker
}

// parseBody returns nil when the text holds no marker that makes sense.
func parseBody(text string) (*body, error) {
	match := beginMarker.FindStringSubmatchIndex(text)
	if match == nil {
		return nil, nil
	}
	parsed := &body{before: text[:match[0]], after: text[match[1]:]}
	// Without the end marker the rest may be people's text, so it is kept.
	if section, after, found := strings.Cut(parsed.after, endMarker); found {
		parsed.section, parsed.after = strings.TrimSpace(section), after
	}
	readable := json.Unmarshal([]byte(text[match[2]:match[3]]), &parsed.marker) == nil
	if parsed.marker.Format > markerFormat {
		return nil, fault.Failed("its marker has format %d, which a later sdkregen wrote", parsed.marker.Format).
			Hint("upgrade sdkregen")
	}
	if !readable || !parsed.marker.valid() {
		return nil, nil
	}
	return parsed, nil
}

// valid guards the values that reach git: anyone who can edit the body can edit them.
func (m marker) valid() bool {
	for _, s := range m.Stamps {
		if !git.IsID(s.Before) || !git.IsID(s.After) {
			return false
		}
	}
	_, err := semver.NewVersion(m.Version)
	return err == nil && m.Format > 0 && git.IsID(m.Generated) && len(m.Stamps) > 0
}

// isOnlyOurs reports whether a branch at tip is known to hold nothing by people.
func (m marker) isOnlyOurs(tip string) bool { return m.Untouched && m.Generated == tip }

func (m marker) version() *semver.Version { return semver.MustParse(m.Version) }

// withinLimit returns the body within GitHub's limit. People's text can grow after our section was cut
// to size, and then the section is dropped: a marker that cannot be written would stop every run.
func (b *body) withinLimit() string {
	fitted := *b
	for _, section := range []string{b.section, strings.ReplaceAll(b.section, "\r\n", "\n"), noRoomNotice, ""} {
		fitted.section = section
		if utf8.RuneCountInString(fitted.String()) <= bodyLimit {
			break
		}
	}
	return fitted.String()
}

func (b *body) String() string {
	// Marshal escapes ">", so no value can end the comment.
	state, _ := json.Marshal(b.marker)
	return b.before + markerPrefix + "begin " + string(state) + " -->\n\n" + b.section + "\n\n" + endMarker + b.after
}

func shortHash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
