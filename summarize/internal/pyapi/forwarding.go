package pyapi

import (
	"hash/maphash"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
)

const (
	// wholeDefinition is the subject of the statements that a resource or function has whatever its members are.
	wholeDefinition = "."
	// subjectBits of a fact's hash stand for the member that it is about, so sorting gathers each member's facts.
	subjectBits = uint64(1<<32-1) << 32
)

// subjectHash ignores the "_" that some variants add to a member's name.
func subjectHash(member string) uint64 {
	return maphash.String(seed, strings.TrimSuffix(member, "_")) & subjectBits
}

// bySubject merges the facts about each subject into one.
func (s hashSet) bySubject() []uint64 {
	slices.Sort(s)
	var merged []uint64
	for i, fact := range s {
		switch last := len(merged) - 1; {
		case last < 0 || merged[last]&subjectBits != fact&subjectBits:
			merged = append(merged, fact)
		case fact != s[i-1]:
			merged[last] ^= fact &^ subjectBits
		}
	}
	return merged
}

// variantHash is the hash of a function or of a variant class. Not every generator writes each of them.
type variantHash struct{ id, facts Hash }

// ForwardsAlike reports whether two files pass their members on in the same way, also in each variant that both have.
func (f *File) ForwardsAlike(other *File) bool {
	facts := make(map[Hash]Hash, len(f.variantHashes))
	for _, variant := range f.variantHashes {
		facts[variant.id] = variant.facts
	}
	return slices.Equal(f.forwardingHashes, other.forwardingHashes) && !slices.ContainsFunc(other.variantHashes, func(variant variantHash) bool {
		own, shared := facts[variant.id]
		return shared && own != variant.facts
	})
}

// ForwardsOtherwise reports whether a member that two files declare alike is passed on differently.
func (f *File) ForwardsOtherwise(other *File) bool {
	differing := map[uint64]bool{}
	for _, sides := range [][2][]uint64{{f.forwardingHashes, other.forwardingHashes}, {other.forwardingHashes, f.forwardingHashes}} {
		for _, fact := range sides[0] {
			if _, shared := slices.BinarySearch(sides[1], fact); !shared {
				differing[fact&subjectBits] = true
			}
		}
	}
	after := other.declarations(differing)
	for subject, declared := range f.declarations(differing) {
		if declared == after[subject] {
			return true
		}
	}
	return false
}

// declarations hashes all that the API says about some subjects.
func (f *File) declarations(subjects map[uint64]bool) map[uint64]uint64 {
	type declaration struct {
		owner, argsClass, typ string
		kind                  api.Kind
		hasState, hasID       bool
		list                  int
		member                api.Member
	}
	declared := map[uint64]uint64{}
	for _, def := range f.Defs {
		add := func(member api.Member, list int) {
			if subject := subjectHash(member.Name); subjects[subject] {
				d := declaration{def.Name, def.ArgsClass, member.Type.String(), def.Kind, len(def.State) > 0, def.HasID, list, member}
				// The type counts by its spelling, not by its address. Lines and descriptions do not count.
				d.member.Type, d.member.Lines, d.member.Docs = nil, api.Lines{}, api.Docs{}
				declared[subject] += maphash.Comparable(seed, d)
			}
		}
		add(api.Member{Name: wholeDefinition}, 0)
		for list, members := range [][]api.Member{def.Inputs, def.Outputs, def.State} {
			for _, member := range members {
				add(member, list)
			}
		}
	}
	return declared
}
