package analysis

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/sdkregen/sdkregen/summarize/internal/api"
	"github.com/sdkregen/sdkregen/summarize/internal/pyimport"
	"github.com/sdkregen/sdkregen/summarize/internal/rules"
)

// ImportFindings says why Python cannot import the new SDK, and which new imports it does not require.
func ImportFindings(oldSDK, newSDK fs.FS) ([]Finding, error) {
	introduced, shared, err := pyimport.Compare(oldSDK, newSDK)
	var findings []Finding
	type missing struct{ folder, reason string }
	seen := map[missing]bool{}
	for i, fault := range slices.Concat(introduced, shared) {
		isNew := i < len(introduced)
		if fault.Kind == pyimport.MissingModule {
			key := missing{path.Dir(fault.File), fault.Reason}
			if seen[key] {
				continue // one missing file is one finding, however many of its neighbours import it
			}
			seen[key] = true
		}
		reason := fault.Reason
		if fault.Line > 0 {
			reason = fmt.Sprintf("line %d: %s", fault.Line, reason)
		}
		finding := Finding{File: fault.File, Owner: fault.File, Detail: strings.ToUpper(reason[:1]) + reason[1:] + "."}
		finding.NewLocation = Location{fault.File, api.Lines{First: int32(fault.Line), Last: int32(fault.Line)}}
		switch {
		case fault.Breaks() && isNew:
			finding.Rule = rules.ImportFails
		case fault.Breaks():
			finding.Rule = rules.ImportStillFails
		case !isNew:
			continue
		case fault.Kind == pyimport.UndeclaredImport:
			finding.Rule, finding.Owner, finding.Detail = rules.ImportUndeclared, fault.Member, fmt.Sprintf("Line %d of %s imports it.", fault.Line, fault.File)
		default:
			finding.Rule, finding.Detail = rules.FileUnreadable, "In the new version, "+reason+"."
		}
		findings = append(findings, finding)
	}
	return findings, err
}

// withImportFindings adds to the findings about the API. Where those already call a file
// unreadable, the two become one: the failure to import it, if there is one.
func withImportFindings(findings, imports []Finding) []Finding {
	fails, unreadable := map[string]bool{}, map[string]bool{}
	for _, finding := range imports {
		fails[finding.File] = fails[finding.File] || finding.Rule == rules.ImportFails || finding.Rule == rules.ImportStillFails
	}
	return slices.DeleteFunc(append(findings, imports...), func(finding Finding) bool {
		if finding.Rule != rules.FileUnreadable {
			return false
		}
		repeats := fails[finding.File] || unreadable[finding.File]
		unreadable[finding.File] = true
		return repeats
	})
}
