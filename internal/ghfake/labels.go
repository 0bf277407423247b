package ghfake

import (
	"net/http"
	"slices"
	"unicode/utf8"
)

const maxLabel = 50

// addLabels adds none if one of them cannot be created.
func addLabels(c *call, it *item) error {
	var in struct{ Labels []string }
	if err := c.decode(&in); err != nil {
		return err
	}
	for _, label := range in.Labels {
		if label == "" || utf8.RuneCountInString(label) > maxLabel {
			return invalidField("Label", "name", "invalid")
		}
		if !slices.ContainsFunc(c.repo.settings.Labels, sameName(label)) && !c.may(issues, CanWrite) {
			detail := object{"resource": "Repository", "field": "label", "code": "unauthorized"}
			return &refusal{http.StatusForbidden, "You do not have permission to create labels on this repository.", detail}
		}
	}
	c.repo.settings.Labels = addNames(c.repo.settings.Labels, in.Labels...)
	it.issue.Labels = addNames(it.issue.Labels, in.Labels...)
	return c.json(http.StatusOK, mapSlice(it.issue.Labels, c.repo.wireLabel))
}

func removeLabel(c *call, it *item) error {
	label := sameName(c.req.PathValue("name"))
	if !slices.ContainsFunc(it.issue.Labels, label) {
		return refuse(http.StatusNotFound, "Label does not exist")
	}
	it.issue.Labels = slices.DeleteFunc(it.issue.Labels, label)
	return c.json(http.StatusOK, mapSlice(it.issue.Labels, c.repo.wireLabel))
}

// addAssignees silently passes over people with no access, as GitHub does.
func addAssignees(c *call, it *item) error {
	var in struct{ Assignees []string }
	if err := c.decode(&in); err != nil {
		return err
	}
	it.issue.Assignees = addNames(it.issue.Assignees, filter(in.Assignees, func(login string) bool { return c.repo.role(login) > None })...)
	return c.json(http.StatusCreated, c.repo.wireIssue(it))
}
