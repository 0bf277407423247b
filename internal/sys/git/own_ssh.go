package git

import "context"

// HasOwnSSHCommand reports whether the checkout's own config says how to run SSH, as
// actions/checkout's ssh-key does. Another clone does not get that setting.
func (r *Repo) HasOwnSSHCommand(ctx context.Context) bool {
	command, _ := r.text(ctx, "config", "--local", "--includes", "--get", "core.sshCommand")
	return command != ""
}
