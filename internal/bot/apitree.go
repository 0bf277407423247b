package bot

import (
	"context"
	"sync"

	"github.com/sdkregen/sdkregen/internal/pullreq"
	"github.com/sdkregen/sdkregen/internal/sys/git"
)

// maxFileByAPI bounds the files that finding a pin reads: configs, go.mod files and schemas.
const maxFileByAPI = 100 << 20

// treeByAPI reads a commit without a clone. It returns nil for one too large for GitHub to list.
func treeByAPI(ctx context.Context, forge pullreq.Forge, commit string) (*git.Tree, error) {
	listing, err := forge.Client.Tree(ctx, forge.Repo, commit, true)
	if err != nil || listing.Truncated {
		return nil, err
	}
	entries := make([]git.Entry, len(listing.Entries))
	for i, entry := range listing.Entries {
		entries[i] = git.Entry{Path: entry.Path, Mode: entry.Mode, ID: entry.SHA}
	}
	var blobs sync.Map
	return git.NewTree(entries, func(id string) ([]byte, error) {
		read, _ := blobs.LoadOrStore(id, sync.OnceValues(func() ([]byte, error) {
			return forge.Client.Blob(ctx, forge.Repo, id, maxFileByAPI)
		}))
		return read.(func() ([]byte, error))()
	}), nil
}
