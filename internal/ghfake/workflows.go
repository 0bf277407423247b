package ghfake

import (
	"net/http"
	"time"
)

// idleLimit is how long a public repository may be idle before GitHub switches its schedules off.
const idleLimit = 60 * 24 * time.Hour

// ScheduleIsOn reports whether GitHub still runs a workflow file, such as "ci.yml", on its schedule.
// A push counts as activity, and so does enabling the workflow through the API.
func (r *Repo) ScheduleIsOn(file string) bool {
	defer r.lock()()
	cutoff := r.server.Now().Add(-idleLimit)
	return r.settings.Private || r.pushed.After(cutoff) || r.enabled[file].After(cutoff)
}

func enableWorkflow(c *call) error {
	file := c.req.PathValue("workflow_id")
	if c.repo.lookUp(c.repo.resolve(""), ".github/workflows/"+file).kind != "blob" {
		return errNotFound
	}
	c.repo.enabled[file] = c.server.Now()
	c.status = http.StatusNoContent
	return nil
}
