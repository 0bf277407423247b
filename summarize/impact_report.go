package summarize

// Impact is what a comparison means for the program in Options.Program.
type Impact struct {
	// Current is set when the program was checked against one SDK, and no upgrade was compared.
	Current bool `json:"current,omitempty"`
	// Files counts the Python files and stack configs that were read.
	Files int `json:"files"`
	// BrokenLines certainly meet a breaking change, and UncertainLines may. WarnedLines meet a
	// warning. A line counts once, under the first of the three that applies.
	BrokenLines    int `json:"broken_lines"`
	UncertainLines int `json:"uncertain_lines"`
	WarnedLines    int `json:"warned_lines"`
	// Gaps are what could not be followed. With any, the program is not known to be unaffected.
	Gaps []Gap `json:"gaps,omitempty"`
	// Projects are the folders of the Pulumi projects that import a file with a use or a gap.
	Projects []string `json:"projects,omitempty"`
}

// Unaffected reports whether all of the program was followed, and no breaking change or warning has a use.
func (i *Impact) Unaffected() bool {
	return i.BrokenLines+i.UncertainLines+i.WarnedLines+len(i.Gaps) == 0
}

// Use is a place in the program that meets a change.
type Use struct {
	// File is a slash path from the program's top folder. Line and Column count from 1, in characters.
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Certain is false where the place may not meet the change, such as a value that may still fit.
	Certain bool `json:"certain"`
	// Source is the line's text, without its line end.
	Source string `json:"source,omitempty"`
	// Suggestion is how the line would read once mended, where there is an edit to offer.
	Suggestion string `json:"suggestion,omitempty"`
	// Caution is a sentence on why the suggested edit is left to a person.
	Caution string `json:"caution,omitempty"`
	// Fix holds the edits that mend the use and keep the program's meaning. Uses can share an edit.
	Fix []Edit `json:"fix,omitempty"`
}

// Edit replaces the bytes from Start up to End of a file as it is saved.
type Edit struct {
	File  string `json:"file"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Text  string `json:"text"`
}

// Gap is a place where the program could not be followed. What may lie behind it is among the uncertain uses.
type Gap struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
	// Reason is a sentence of plain text.
	Reason string `json:"reason"`
}
