package review

import (
	"path"
	"regexp"
	"slices"

	"github.com/sdkregen/sdkregen/internal/project"
	"github.com/sdkregen/sdkregen/internal/project/pydeps"
	"github.com/sdkregen/sdkregen/internal/sys/textfile"
)

var (
	// unreadNames are other tools' files that can pin an SDK.
	unreadNames = []string{"Pipfile", "Pipfile.lock", "pdm.lock", "pylock.toml", "setup.py", "setup.cfg", "environment.yml"}
	// sdkMention is an SDK's entry in Pipfile.lock, or a line's rest from an SDK's name with a version.
	sdkMention = regexp.MustCompile(`(?i)"pulumi[\w-]+": \{[^}]*\}|pulumi[\w-]+["' ]*[=<>~-].*\d.*`)
)

// unreadFiles keeps a pin that moves in a format which we do not read from passing as no change.
func (r *reviewer) unreadFiles() []move {
	var moves []move
	for _, name := range r.commits.touchedFiles() {
		if !slices.Contains(unreadNames, path.Base(name)) || !project.Within(name, r.req.Scope.Dir) && !project.Within(r.req.Scope.Dir, path.Dir(name)) {
			continue
		}
		if _, isInSDK := r.placeOf(path.Dir(name)); isInSDK || len(pydeps.SDKPackages(r.commits.after.tree, path.Dir(name))) > 0 {
			continue
		}
		before, _ := textfile.ReadBytes(r.commits.before.tree, name, pydeps.MaxLockSize)
		after, _ := textfile.ReadBytes(r.commits.after.tree, name, pydeps.MaxLockSize)
		mentions := sdkMention.FindAllString(string(after), -1)
		isLost := func(old string) bool { return !slices.Contains(mentions, old) }
		if after != nil && slices.ContainsFunc(sdkMention.FindAllString(string(before), -1), isLost) {
			moves = append(moves, move{name: name, files: []string{name}, unseen: "An SDK seems to move in this file, whose format sdkregen does not read."})
		}
	}
	return moves
}
