package ghfake

import (
	"fmt"
	"strconv"
	"strings"
)

// emptyPack is a pack of no objects: its header and the SHA-1 of that.
const emptyPack = "PACK\x00\x00\x00\x02\x00\x00\x00\x00" +
	"\x02\x9d\x08\x82\x3b\xd8\xa8\xea\xb5\x10\xad\x6a\xc7\x5c\x82\x3c\xfd\x3e\xd3\x1e"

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

// rejection is why GitHub turns a push down: git prints the message as "remote:" lines, and the
// reason beside each ref.
type rejection struct {
	reason, message string
}

const pushResultType = "application/x-git-receive-pack-result"

// rejectPush answers with receive-pack's report that no ref was updated.
func (c *call) rejectPush(p push, why rejection) error {
	report := packet("unpack ok\n")
	for _, u := range p.updates {
		report += packet(fmt.Sprintf("ng %s %s\n", u.ref, why.reason))
	}
	report += flushPacket
	if p.sideBand {
		report = packet("\x01"+report) + flushPacket
	}
	if p.sideBand && why.message != "" {
		report = packet("\x02"+why.message+"\n") + report
	}
	return c.bytes(pushResultType, []byte(report))
}
