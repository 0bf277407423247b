// Package fit shares a limited number of bytes among the parts of a document.
package fit

import "sort"

// Step raises one amount, such as the number of lines that a list shows.
type Step struct {
	Amount *int
	// Most is as far as this step goes. A later step may raise the same amount further.
	Most int
	// Essential stops all later steps unless this one reaches Most.
	Essential bool
}

// Render takes the steps in order, each as far as the limit allows, and returns what render then gives.
// A limit of 0 takes every step in full. If the document is too long with every amount at 0, ok is false.
func Render(limit int, steps []Step, render func() string) (document string, ok bool) {
	for _, step := range steps {
		*step.Amount = max(*step.Amount, step.Most)
	}
	document = render()
	if limit == 0 || len(document) <= limit {
		return document, true
	}
	for _, step := range steps {
		*step.Amount = 0
	}
	if len(render()) > limit {
		return "", false
	}
	for _, step := range steps {
		if !step.raise(func() bool { return len(render()) <= limit }, limit) && step.Essential {
			break
		}
	}
	return render(), true
}

// raise leaves the amount at a value that was seen to fit, and reports whether that is Most.
func (s Step) raise(fits func() bool, limit int) bool {
	from := *s.Amount
	if from >= s.Most {
		return true
	}
	// A whole part needs no note on what is missing, so it may fit where less of it does not.
	*s.Amount = s.Most
	if fits() {
		return true
	}
	*s.Amount = from + sort.Search(min(s.Most-from, limit), func(more int) bool {
		*s.Amount = from + more + 1
		return !fits()
	})
	return false
}
