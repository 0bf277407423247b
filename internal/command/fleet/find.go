package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/ghclient"
	"github.com/sdkregen/sdkregen/internal/sys/fault"
)

// Selection says which repositories to work on. Its sources add up.
type Selection struct {
	Named []ghclient.Repo
	Orgs  []string
	// Installations takes every repository that the App is installed on.
	Installations bool
	// Topics narrow Orgs and Installations to the repositories that have one of them.
	Topics []string
}

// member is a selected repository, or an account whose repositories could not be listed.
type member struct {
	name    string
	repo    ghclient.Repo
	client  *ghclient.Client
	private bool
	// skipReason is a sentence on why it is left out, and err says why it could not be looked up.
	skipReason string
	err        error
	// mayRunCode is set once a pass begins that may run its commands and plugins.
	mayRunCode bool
}

func newMember(client *ghclient.Client, repository ghclient.Repository) member {
	m := member{name: repository.Repo.String(), repo: repository.Repo, client: client, private: repository.Private}
	if repository.Archived {
		m.skipReason = "It is archived."
	}
	return m
}

// find returns each selected repository once, under its current name.
func (f *fleet) find(ctx context.Context, selection Selection) ([]member, error) {
	members := make([]member, len(selection.Named))
	f.inParallel(ctx, "Looking up repositories", len(members), func(i int) { members[i] = f.lookUp(ctx, selection.Named[i]) })
	accounts, err := f.accounts(ctx, selection)
	if err != nil {
		return nil, err
	}
	listed := make([][]member, len(accounts))
	f.inParallel(ctx, "Listing accounts", len(accounts), func(i int) { listed[i] = accounts[i].members(ctx, selection.Topics) })
	// The sort is stable, so a fork that is also named keeps the entry that does not skip it.
	members = append(members, slices.Concat(listed...)...)
	slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(strings.ToLower(a.name), strings.ToLower(b.name)) })
	return slices.CompactFunc(members, func(a, b member) bool { return strings.EqualFold(a.name, b.name) }), ctx.Err()
}

func (f *fleet) lookUp(ctx context.Context, repo ghclient.Repo) member {
	var found member
	err := f.unlessExhausted(f.client, func() error {
		client, err := f.client.ForRepo(ctx, repo)
		if err != nil {
			return err
		}
		repository, err := client.Repository(ctx, repo)
		found = newMember(client, repository)
		return err
	})
	if err != nil {
		return member{name: repo.String(), err: err}
	}
	return found
}

// account is an organization or an installation.
type account struct {
	name   string
	client *ghclient.Client
	list   func(context.Context) ([]ghclient.Repository, error)
	// suspended is for an installation.
	suspended bool
}

func (f *fleet) accounts(ctx context.Context, selection Selection) ([]account, error) {
	var accounts []account
	if f.isApp() && (selection.Installations || len(selection.Orgs) > 0) {
		installations, err := f.client.Installations(ctx)
		if err != nil {
			return nil, fault.Failed("cannot list the App's installations: %w", err)
		}
		for _, in := range installations {
			if selection.Installations || containsFold(selection.Orgs, in.Account) {
				accounts = append(accounts, account{name: in.Account, client: in.Client, list: in.Client.InstallationRepositories, suspended: in.Suspended})
			}
		}
	}
	for _, org := range selection.Orgs {
		if !slices.ContainsFunc(accounts, func(known account) bool { return strings.EqualFold(known.name, org) }) {
			list := func(ctx context.Context) ([]ghclient.Repository, error) { return f.listOrg(ctx, org) }
			accounts = append(accounts, account{name: org, client: f.client, list: list})
		}
	}
	return accounts, nil
}

func (f *fleet) listOrg(ctx context.Context, org string) ([]ghclient.Repository, error) {
	if f.isApp() {
		return nil, fault.Failed("the App is not installed there").Hint("check the name, or install the App on that account")
	}
	repositories, err := f.client.OrgRepositories(ctx, org)
	if errors.Is(err, ghclient.ErrNotFound) {
		return nil, fault.Failed("there is no such organization").Hint("check the name; a user's repositories have to be named, or listed in a file for --from")
	}
	return repositories, err
}

func (a account) members(ctx context.Context, topics []string) []member {
	if a.suspended {
		return []member{{name: a.name + "/*", skipReason: "The App is suspended there."}}
	}
	repositories, err := a.list(ctx)
	if err != nil {
		return []member{{name: a.name + "/*", err: fmt.Errorf("cannot list the repositories: %w", err)}}
	}
	var members []member
	for _, repository := range repositories {
		m := newMember(a.client, repository)
		if len(topics) == 0 && repository.Fork {
			// A fork has its parent's config. It does not inherit topics, so one with a topic was chosen on purpose.
			m.skipReason = "It is a fork."
		}
		if len(topics) == 0 || slices.ContainsFunc(topics, func(topic string) bool { return containsFold(repository.Topics, topic) }) {
			members = append(members, m)
		}
	}
	return members
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(other string) bool { return strings.EqualFold(other, name) })
}
