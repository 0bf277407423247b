package pullreq

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/upstream"
)

func release(version string) *upstream.Release {
	return &upstream.Release{Version: semver.MustParse(version)}
}

// ownPullFor returns a pull request that moves the pin from 1.0.0 to a version.
func ownPullFor(number int, version string, changes ...func(*pull)) *pull {
	p := &pull{
		pr:     ghclient.PullRequest{Number: number, Head: ghclient.Branch{SHA: "head"}},
		marker: marker{From: "1.0.0", Version: version, Inputs: "inputs"},
	}
	for _, change := range changes {
		change(p)
	}
	return p
}

func merged(p *pull)                   { p.pr.Merged = true }
func closedAs(why Closing) func(*pull) { return func(p *pull) { p.marker.Closed = why } }
func heldUntil(until string) func(*pull) {
	return func(p *pull) { p.marker.HeldUntil = until }
}

// spell gives the decisions as the table writes them.
func spell(decisions []Decision) string {
	var parts []string
	for _, d := range decisions {
		text := "leave: " + d.Step.Reason
		switch {
		case d.Target != nil && d.Step.Number == 0:
			text = "open " + d.Step.To
		case d.Target != nil:
			text = fmt.Sprintf("update #%d to %s", d.Step.Number, d.Step.To)
		case d.Step.Close != "":
			text = fmt.Sprintf("close #%d as %s: %s", d.Step.Number, d.Step.Close, d.Step.Reason)
		case d.Step.Retry:
			text = "retry: " + d.Step.Reason
		}
		if d.HeldUntil != "" {
			text += ", held until " + d.HeldUntil
		}
		if d.Recreate {
			text += ", recreated"
		} else if d.Rebase {
			text += ", rebased"
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, " + ")
}

func TestDecide(t *testing.T) {
	for _, c := range []struct {
		name string
		// published has the highest first. The config accepts all above the pin but rejected.
		published, rejected string
		// pinned is 1.0.0 when empty, and missing when "none".
		pinned, forced, chosen, tip string
		major                       uint64
		open                        *pull
		ended                       []*pull
		foreign                     int
		command                     *CommentCommand
		drifted                     bool
		want                        string
	}{
		{name: "nothing new", published: "1.0.0"},
		{name: "the highest release", published: "1.2.0 1.1.0 1.0.0", want: "open 1.2.0"},
		{name: "no pin yet", published: "2.0.0 1.0.0", pinned: "none", want: "open 2.0.0"},
		{name: "the current major's branch", published: "2.0.0 1.1.0 1.0.0", want: "open 1.1.0"},
		{name: "a new major's branch", published: "2.0.0 1.1.0 1.0.0", major: 2, want: "open 2.0.0"},
		{
			name: "someone else's pull request", published: "1.1.0 1.0.0", foreign: 7,
			want: "leave: Pull request #7 on its branch is not sdkregen's, so the branch is left alone.",
		},

		{name: "current", published: "1.1.0 1.0.0", open: ownPullFor(1, "1.1.0"), want: "leave: #1 is up to date at 1.1.0."},
		{name: "a newer release", published: "1.2.0 1.1.0 1.0.0", open: ownPullFor(1, "1.1.0"), want: "update #1 to 1.2.0"},
		{
			name: "beta10 follows beta9", published: "1.1.0-beta10 1.1.0-beta9 1.0.0", open: ownPullFor(1, "1.1.0-beta9"),
			want: "update #1 to 1.1.0-beta10",
		},
		{name: "the pin moved", published: "1.2.0 1.1.0 1.0.0", pinned: "1.1.0", open: ownPullFor(1, "1.2.0"), want: "update #1 to 1.2.0"},
		{name: "a conflict", published: "1.1.0 1.0.0", open: ownPullFor(1, "1.1.0"), drifted: true, want: "update #1 to 1.1.0, rebased"},
		{
			name: "other inputs", published: "1.1.0 1.0.0", want: "update #1 to 1.1.0",
			open: ownPullFor(1, "1.1.0", func(p *pull) { p.marker.Inputs = "old" }),
		},
		{
			name: "an interrupted run", published: "1.1.0 1.0.0", want: "update #1 to 1.1.0",
			open: ownPullFor(1, "1.1.0", func(p *pull) { p.marker.Pending = pendingUpdate }),
		},
		{name: "reopened after we closed it", published: "1.1.0 1.0.0", open: ownPullFor(1, "1.1.0", closedAs(ClosedIgnoredVersion)), want: "update #1 to 1.1.0"},
		{
			name: "blocked", published: "1.2.0 1.1.0 1.0.0", tip: "head",
			open: ownPullFor(1, "1.1.0", func(p *pull) { p.marker.Blocked = blockKey("1.2.0", "inputs", "head") }),
			want: "leave: #1 cannot move to 1.2.0 until the commits on its branch apply; see the comment there.",
		},
		{
			name: "blocked, and pushed to since", published: "1.2.0 1.1.0 1.0.0", tip: "pushed", want: "update #1 to 1.2.0",
			open: ownPullFor(1, "1.1.0", func(p *pull) { p.marker.Blocked = blockKey("1.2.0", "inputs", "head") }),
		},
		{
			name: "a refused label", published: "1.1.0 1.0.0", want: "retry: #1 is up to date at 1.1.0.",
			open: ownPullFor(1, "1.1.0", func(p *pull) { p.marker.RefusedLabels = []string{"sdk"} }),
		},
		{
			name: "refused auto-merge", published: "1.1.0 1.0.0", want: "retry: #1 is up to date at 1.1.0.",
			open: ownPullFor(1, "1.1.0", func(p *pull) { p.marker.RefusedAutoMerge = true }),
		},
		{
			name: "our auto-merge, not known to be safe", published: "1.1.0 1.0.0", want: "update #1 to 1.1.0",
			open: ownPullFor(1, "1.1.0", func(p *pull) { p.pr.AutoMerge, p.marker.AutoMerge = true, true }),
		},

		{name: "withdrawn", published: "1.0.0", open: ownPullFor(1, "1.1.0"), want: "close #1 as obsolete: The upstream has withdrawn 1.1.0."},
		{
			name: "withdrawn, with a lower release due", published: "1.1.0 1.0.0", open: ownPullFor(1, "1.2.0"),
			want: "close #1 as obsolete: The upstream has withdrawn 1.2.0. + open 1.1.0",
		},
		{
			name: "an empty list", open: ownPullFor(1, "1.1.0"), pinned: "none",
			want: "leave: The upstream lists neither 1.1.0 nor the pinned version, so its list may be incomplete, and #1 stays as it is.",
		},
		{
			name: "a list without the pin", published: "1.1.0 0.9.0", open: ownPullFor(1, "1.2.0"),
			want: "leave: The upstream lists neither 1.2.0 nor the pinned version, so its list may be incomplete, and #1 stays as it is.",
		},
		{name: "the base has it", pinned: "1.1.0", open: ownPullFor(1, "1.1.0"), want: "close #1 as obsolete: `main` already has 1.1.0."},
		{
			name: "the base reached the major", published: "2.1.0 2.0.0", pinned: "2.0.0", major: 2, open: ownPullFor(1, "2.1.0"),
			want: "close #1 as obsolete: `main` already has 2.0.0.",
		},
		{
			name: "no longer accepted", published: "1.1.0", rejected: "1.1.0", open: ownPullFor(1, "1.1.0"),
			want: "close #1 as obsolete: The config on `main` no longer accepts 1.1.0.",
		},
		{
			name: "closed, with the branch left over", published: "1.0.0", tip: "head", ended: []*pull{ownPullFor(1, "1.1.0", closedAs(ClosedObsolete))},
			want: "close #1 as obsolete: It was closed before.",
		},

		{name: "closed by a person", published: "1.1.0 1.0.0", ended: []*pull{ownPullFor(1, "1.1.0")}, want: "leave: 1.1.0 was turned down in #1."},
		{name: "merged and reverted", published: "1.1.0 1.0.0", ended: []*pull{ownPullFor(1, "1.1.0", merged)}, want: "leave: 1.1.0 was turned down in #1."},
		{name: "the release after that", published: "1.2.0 1.1.0 1.0.0", ended: []*pull{ownPullFor(1, "1.1.0")}, want: "open 1.2.0"},
		{name: "published again", published: "1.1.0 1.0.0", ended: []*pull{ownPullFor(1, "1.1.0", closedAs(ClosedObsolete))}, want: "open 1.1.0"},
		{name: "a closed major", published: "2.1.0 2.0.0 1.0.0", major: 2, ended: []*pull{ownPullFor(1, "2.0.0")}, want: "leave: 2.1.0 was turned down in #1."},
		{
			name: "one ignored version of a major", published: "2.1.0 2.0.0 1.0.0", major: 2, want: "open 2.1.0",
			ended: []*pull{ownPullFor(1, "2.0.0", closedAs(ClosedIgnoredVersion))},
		},
		{
			name: "the current major ignored", published: "1.2.0 1.1.0 1.0.0", want: "leave: 1.2.0 was turned down in #1.",
			ended: []*pull{ownPullFor(1, "1.1.0", closedAs(ClosedIgnoredMajor))},
		},
		{
			name: "an older one reopened", published: "1.2.0 1.1.0 1.0.0", open: ownPullFor(1, "1.1.0"), ended: []*pull{ownPullFor(2, "1.2.0")},
			want: "leave: #1 is up to date at 1.1.0.",
		},

		{
			name: "a chosen version", published: "1.2.0 1.1.0 1.0.0", forced: "1.1.0", ended: []*pull{ownPullFor(1, "1.1.0")},
			want: "open 1.1.0, held until 1.2.0",
		},
		{
			name: "the pinned version chosen", published: "1.1.0 1.0.0", forced: "1.0.0", open: ownPullFor(1, "1.1.0"),
			want: "leave: `main` already has 1.0.0, so #1 stays as it is. Close it to skip 1.1.0.",
		},
		{
			name: "a choice holds", published: "1.2.0 1.1.0 1.0.0", chosen: "1.1.0", open: ownPullFor(1, "1.1.0", heldUntil("1.2.0")),
			want: "leave: #1 is up to date at 1.1.0.",
		},
		{
			name: "a new release ends the choice", published: "1.3.0 1.2.0 1.1.0 1.0.0", chosen: "1.1.0", open: ownPullFor(1, "1.1.0", heldUntil("1.2.0")),
			want: "update #1 to 1.3.0",
		},

		{name: "rebase", published: "1.1.0 1.0.0", open: ownPullFor(1, "1.1.0"), command: &CommentCommand{}, want: "update #1 to 1.1.0, rebased"},
		{name: "recreate", published: "1.1.0 1.0.0", open: ownPullFor(1, "1.1.0"), command: &CommentCommand{Recreate: true}, want: "update #1 to 1.1.0, recreated"},
		{
			name: "ignore", published: "1.1.0 1.0.0", open: ownPullFor(1, "1.1.0"), command: &CommentCommand{Close: ClosedIgnoredMajor},
			want: "close #1 as ignored-major: No 1.x release will be offered.",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			b := branchState{
				pkg:   PackageState{Subject: Subject{Base: "main", Major: c.major}, Inputs: "inputs", CommentCommand: c.command},
				pulls: history{open: c.open, ended: c.ended, foreign: c.foreign}, tip: c.tip,
			}
			if c.pinned != "none" {
				b.pkg.Pinned = semver.MustParse(cmp.Or(c.pinned, "1.0.0"))
			}
			if c.forced != "" {
				b.pkg.Forced = release(c.forced)
			}
			if c.chosen != "" {
				b.chosen = release(c.chosen)
			}
			for version := range strings.FieldsSeq(c.published) {
				b.pkg.Published = append(b.pkg.Published, *release(version))
			}
			b.pkg.Eligible = slices.DeleteFunc(slices.Clone(b.pkg.Published), func(r upstream.Release) bool {
				return r.Version.String() == c.rejected || (b.pkg.Pinned != nil && !r.Version.GreaterThan(b.pkg.Pinned))
			})
			decisions, err := b.decide(func() (bool, error) { return c.drifted, nil })
			if got := spell(decisions); got != c.want || err != nil {
				t.Errorf("got  %s (%v)\nwant %s", got, err, c.want)
			}
		})
	}
}

func TestDriftIsAskedOnlyWhenItDecides(t *testing.T) {
	asked := errors.New("asked")
	for version, want := range map[string]error{"1.1.0": asked, "1.2.0": nil} {
		b := branchState{
			pkg:   PackageState{Inputs: "inputs", Pinned: semver.MustParse("1.0.0"), Eligible: []upstream.Release{*release(version)}},
			pulls: history{open: ownPullFor(1, "1.1.0")},
		}
		if _, err := b.decide(func() (bool, error) { return false, asked }); !errors.Is(err, want) {
			t.Errorf("with %s due: got %v, want %v", version, err, want)
		}
	}
}
