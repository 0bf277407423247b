package ghfake

import (
	"fmt"
	"strconv"
	"strings"
)

// emptyPack is a pack of no objects: its header and the SHA-1 of that.
const emptyPack = "PACK\x00\x00\x00\x02\x00\x00\x00\x00" +
	"\x02\x9d\x08\x82\x3b\xd8\xa8\xea\xb5\x10\xad\x6a\xc7\x5c\x82\x3c\xfd\x3e\xd3\x1e"

// maxDeflateRatio is more than zlib can reach, so a smaller pack holds no new oversized file.
const maxDeflateRatio = 1100

// push is a request to git-receive-pack.
type push struct {
	updates  []refUpdate
	sideBand bool
	// commands and pack are the two parts of the request as it came.
	commands, pack []byte
}

type refUpdate struct {
	ref, to string
}

// parsePush returns a push with no updates for anything else.
func parsePush(data []byte) push {
	var p push
	for at := 0; at+4 <= len(data); {
		size, err := strconv.ParseUint(string(data[at:at+4]), 16, 16)
		if err == nil && size == 0 {
			p.commands, p.pack = data[:at+4], data[at+4:]
			return p
		}
		end := at + int(size)
		if err != nil || size < 4 || end > len(data) {
			break
		}
		command, capabilities, _ := strings.Cut(string(data[at+4:end]), "\x00")
		p.sideBand = p.sideBand || strings.Contains(capabilities, "side-band-64k")
		if fields := strings.Fields(command); len(fields) == 3 && isHex(fields[1]) {
			p.updates = append(p.updates, refUpdate{ref: fields[2], to: fields[1]})
		}
		at = end
	}
	return push{}
}

// violatedRule returns why GitHub would reject the push, or "".
func (c *call) violatedRule(p push) string {
	var added []string
	for _, u := range p.updates {
		if strings.Trim(u.to, "0") != "" {
			added = append(added, u.to)
		}
	}
	added = append(added, "--not", "--all")

	if !c.may(workflows, CanWrite) {
		out, _ := c.repo.git(append(append([]string{"log", "--format=", "--name-only"}, added...), "--", ".github/workflows")...)
		if file, _, _ := strings.Cut(strings.TrimSpace(out), "\n"); file != "" && c.grant.user.isBot() {
			return fmt.Sprintf("refusing to allow a GitHub App to create or update workflow `%s` without `workflows` permission", file)
		} else if file != "" {
			return fmt.Sprintf("refusing to allow a Personal Access Token to create or update workflow `%s` without `workflow` scope", file)
		}
	}
	limit := c.repo.settings.maxFileSize()
	if len(p.pack) > limit/maxDeflateRatio {
		oversized := []string{"rev-list", "--objects", "--quiet", "--filter-print-omitted", fmt.Sprintf("--filter=blob:limit=%d", limit+1)}
		if out, _ := c.repo.git(append(oversized, added...)...); out != "" {
			return "pre-receive hook declined: GH001: Large files detected"
		}
	}
	return ""
}

// rejection is receive-pack's report that no ref was updated.
func (p push) rejection(reason string) []byte {
	report := packet("unpack ok\n")
	for _, u := range p.updates {
		report += packet(fmt.Sprintf("ng %s %s\n", u.ref, reason))
	}
	report += flushPacket
	if p.sideBand {
		report = packet("\x01"+report) + flushPacket
	}
	return []byte(report)
}
