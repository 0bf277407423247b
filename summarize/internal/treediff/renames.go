package treediff

import (
	"cmp"
	"crypto/sha256"
	"path"
	"slices"
)

// These have git's values.
const (
	// renameScore is the similarity from which a removed and an added file are one file.
	renameScore = fullScore / 2
	// sameNameScore is enough for two files of the same name to be paired without trying others.
	sameNameScore = fullScore * 3 / 4
	// maxRenamePairs is the most removed × added files that are compared each with each.
	maxRenamePairs = 1000 * 1000
	// maxCandidates is how many removed files are kept as possible origins of one added file.
	maxCandidates = 4
)

// renamer pairs removed files with added ones. Each of its steps sees what the earlier ones left.
type renamer struct {
	removed, added []*Change
	paired         map[*Change]bool
	// renamedAway are the removed files that an added one has taken over, and edited those added ones that also differ.
	renamedAway map[*Change]bool
	edited      []*Change
}

// match is a possible rename.
type match struct {
	from, to *Change
	score    int
	sameName bool
}

// joinRenames replaces each removal and addition that are one file with a single change.
func joinRenames(changes []*Change) ([]*Change, error) {
	r := renamer{paired: map[*Change]bool{}, renamedAway: map[*Change]bool{}}
	for _, c := range changes {
		if !c.New.Exists() {
			r.removed = append(r.removed, c)
		} else if !c.Old.Exists() {
			r.added = append(r.added, c)
		}
	}
	for _, step := range []func() error{r.pairDistInfo, r.pairIdentical, r.pairSameName, r.pairSimilar} {
		if len(r.removed) == 0 || len(r.added) == 0 {
			break
		}
		if err := step(); err != nil {
			return nil, err
		}
		isPaired := func(c *Change) bool { return r.paired[c] }
		r.removed, r.added = slices.DeleteFunc(r.removed, isPaired), slices.DeleteFunc(r.added, isPaired)
	}

	return slices.DeleteFunc(changes, func(c *Change) bool { return r.renamedAway[c] }), measureAll(r.edited, nil)
}

// pair turns the added file into a rename of the removed one.
func (r *renamer) pair(from, to *Change) {
	r.paired[from], r.paired[to], r.renamedAway[from] = true, true, true
	to.Old, to.Added = from.Old, 0
	if to.digest != from.digest {
		r.edited = append(r.edited, to)
	}
}

// pairDistInfo pairs a wheel's own files with those of the same name, and with nothing else.
func (r *renamer) pairDistInfo() error {
	matches, err := r.scoreSameKey(distInfoKey)
	for _, m := range matches {
		r.paired[m.from], r.paired[m.to] = true, true
		if m.score >= renameScore {
			r.pair(m.from, m.to)
		}
	}
	return err
}

// pairIdentical pairs files that only moved. Among copies it prefers one of the same name.
func (r *renamer) pairIdentical() error {
	const maxCopies = 100 // git looks at no more
	type identity struct {
		digest [sha256.Size]byte
		kind   Mode
	}
	identify := func(c *Change) identity { return identity{c.digest, c.latest().Mode &^ 0o777} }

	copies := map[identity][]*Change{}
	for _, from := range r.removed {
		copies[identify(from)] = append(copies[identify(from)], from)
	}
	for _, to := range r.added {
		left := copies[identify(to)]
		if len(left) == 0 {
			continue
		}
		i := max(0, slices.IndexFunc(left[:min(len(left), maxCopies)], func(from *Change) bool { return sameName(from, to) }))
		r.pair(left[i], to)
		copy(left[1:], left[:i])
		copies[identify(to)] = left[1:]
	}
	return nil
}

// pairSameName pairs files that moved to another folder and changed little.
func (r *renamer) pairSameName() error {
	matches, err := r.scoreSameKey(path.Base)
	for _, m := range matches {
		if m.score >= sameNameScore {
			r.pair(m.from, m.to)
		}
	}
	return err
}

// scoreSameKey scores the pairs whose key is not empty and occurs once on each side.
func (r *renamer) scoreSameKey(key func(path string) string) ([]match, error) {
	byKey := func(changes []*Change) map[string][]*Change {
		groups := map[string][]*Change{}
		for _, c := range changes {
			groups[key(c.Path())] = append(groups[key(c.Path())], c)
		}
		return groups
	}
	var matches []match
	added := byKey(r.added)
	for name, from := range byKey(r.removed) {
		if to := added[name]; name != "" && len(from) == 1 && len(to) == 1 {
			matches = append(matches, match{from: from[0], to: to[0]})
		}
	}
	err := ForEach(len(matches), func(i int) (err error) {
		m := &matches[i]
		if m.from.digest == m.to.digest && m.from.Old.Mode == m.to.New.Mode {
			m.score = fullScore // also when both are empty
		} else {
			m.score, err = score(m.from.Old, m.to.New)
		}
		return err
	})
	return matches, err
}

// pairSimilar compares each removed file with each added one, and pairs the best matches first.
func (r *renamer) pairSimilar() error {
	if len(r.removed) > maxRenamePairs/len(r.added) {
		return nil
	}
	sources, err := Map(r.removed, func(from *Change) (*signature, error) { return from.Old.signature() })
	if err != nil {
		return err
	}

	candidates, err := Map(r.added, func(to *Change) (best []match, err error) {
		target, err := to.New.signature()
		if err != nil {
			return nil, err
		}
		for i, from := range r.removed {
			m := match{from: from, to: to, sameName: sameName(from, to)}
			if 2*min(from.size, to.size) >= max(from.size, to.size) {
				m.score = sources[i].score(target)
			}
			best = keepBest(best, m)
		}
		return best, nil
	})

	matches := slices.Concat(candidates...)
	slices.SortStableFunc(matches, bestFirst)
	for _, m := range matches {
		if m.score >= renameScore && !r.paired[m.from] && !r.paired[m.to] {
			r.pair(m.from, m.to)
		}
	}
	return err
}

// keepBest adds m to a list of candidates, or puts it in the place of the worst match if it beats that.
func keepBest(list []match, m match) []match {
	if len(list) < maxCandidates {
		return append(list, m)
	}
	if worst := slices.MaxFunc(list, bestFirst); bestFirst(m, worst) < 0 {
		list[slices.Index(list, worst)] = m
	}
	return list
}

func bestFirst(a, b match) int {
	if a.score != b.score || a.sameName == b.sameName {
		return cmp.Compare(b.score, a.score)
	}
	if a.sameName {
		return -1
	}
	return 1
}

func sameName(a, b *Change) bool { return path.Base(a.Path()) == path.Base(b.Path()) }
