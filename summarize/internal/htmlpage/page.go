package htmlpage

// Page is everything that the page shows.
type Page struct {
	Title   string `json:"-"`
	Verdict string `json:"-"`
	// Tone is the level whose colour the verdict takes.
	Tone string `json:"-"`
	// Remarks are sentences below the verdict.
	Remarks []string `json:"-"`
	// Languages say what only other languages than Python have.
	Languages []LanguageGroup `json:"-"`
	// Large keeps the groups of findings closed at first, so that they read as an overview.
	Large bool `json:"large"`
	// Levels are those that have findings, the most severe first. Causes are all causes, likewise.
	Levels  []string `json:"levels"`
	Causes  []string `json:"causes"`
	Program *Program `json:"program,omitempty"`
	Rules   []Rule   `json:"rules"`
	Files   []File   `json:"files"`
	// Excerpts are packed by [Diff.Pack]. Each has the lines of several findings.
	Excerpts [][]byte `json:"excerpts"`
}

// LanguageGroup is a line about another language. Names are all that it is about, if it names only some.
type LanguageGroup struct {
	Summary string
	Names   []string
}

// Program is what the changes mean for a program. Its sentences mark code with backticks.
type Program struct {
	// Only is set where no two SDKs were compared, so that there are no files to show.
	Only     bool   `json:"only"`
	Uses     []Use  `json:"uses,omitempty"`
	Gaps     []Gap  `json:"gaps,omitempty"`
	Mends    string `json:"mends,omitempty"`
	Projects string `json:"projects,omitempty"`
}

// Use is a place in the program that meets a finding.
type Use struct {
	Place   string `json:"place"`
	Outcome string `json:"outcome"`
	// Finding is the ID of the finding.
	Finding string `json:"finding"`
	// Before and From are the line's text up to the use, and from there on.
	Before     string `json:"before"`
	From       string `json:"from"`
	Suggestion string `json:"suggestion,omitempty"`
	// Fixable is set if the suggestion is safe to apply.
	Fixable bool   `json:"fixable,omitempty"`
	Caution string `json:"caution,omitempty"`
}

// Gap is a place where the program could not be followed.
type Gap struct {
	Place  string `json:"place"`
	Reason string `json:"reason"`
}

// Rule is the findings of one rule at one level.
type Rule struct {
	ID    string `json:"id"`
	Level string `json:"level"`
	// Summary names the rule, and Headline counts its findings.
	Summary  string `json:"summary"`
	Headline string `json:"headline"`
	// Advice is about all the findings, and AdviceForOne about one. Both mark code with backticks.
	Advice       string `json:"advice"`
	AdviceForOne string `json:"adviceForOne"`
	// Risky is set for findings about replacement or secrecy.
	Risky    bool      `json:"risky,omitempty"`
	Findings []Finding `json:"findings"`
}

// Finding is one change to the API.
type Finding struct {
	// ID names the finding in the page's address.
	ID string `json:"id"`
	// Owner and Member are the finding's own names. Paths are its names from the resources and
	// functions that lead to it, if it is on a nested type.
	Owner  string `json:"owner"`
	Member string `json:"member,omitempty"`
	Paths  []Path `json:"paths,omitempty"`
	// Renamed is " → NAME", or "".
	Renamed    string `json:"renamed,omitempty"`
	Before     string `json:"before,omitempty"`
	After      string `json:"after,omitempty"`
	Detail     string `json:"detail,omitempty"`
	MayReplace bool   `json:"mayReplace,omitempty"`
	// Spellings are further names that a search finds it by.
	Spellings string `json:"spellings,omitempty"`
	File      string `json:"file"`
	Old       Lines  `json:"old,omitzero"`
	New       Lines  `json:"new,omitzero"`
	// Excerpt is the index in Page.Excerpts, and the index within that. It is nil if there are no lines.
	Excerpt []int `json:"excerpt,omitempty"`
}

// Path is a resource or function, and the dotted way from it to a property.
type Path struct {
	Owner  string `json:"owner"`
	Member string `json:"member"`
}

// Lines is a range of a file's lines.
type Lines struct {
	File  string `json:"file"`
	First int    `json:"first"`
	Last  int    `json:"last"`
}

// File is one file that differs.
type File struct {
	Path    string `json:"path"`
	OldPath string `json:"oldPath,omitempty"`
	// Label is the path as the listing shows it.
	Label   string `json:"label"`
	Module  string `json:"module"`
	Status  string `json:"status"`
	Cause   string `json:"cause"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	// AlsoOther is set if the file has unexplained code beside its API changes.
	AlsoOther bool `json:"alsoOther,omitempty"`
	// Noise is how many of those lines the generator only respelled, in a file with a more important cause.
	Noise int `json:"noise"`
	// Remark stands in place of a diff, or says why it is not whole.
	Remark string `json:"remark,omitempty"`
	// Diff is packed by [Diff.Pack]. Quiet is the same without the generator's noise, where there is any.
	Diff  []byte `json:"diff,omitempty"`
	Quiet []byte `json:"quiet,omitempty"`
}
