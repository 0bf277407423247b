package main

import (
	"fmt"
	"time"
)

type row struct {
	work, ours, peer, ratio, target string
	met                             bool
}

func printHeading() {
	fmt.Println("| Work | sdkregen | Against | Ratio | Target | |")
	fmt.Println("|---|---:|---:|---:|---|---|")
}

func (b *bench) print(r row) {
	verdict := "met"
	switch {
	case r.target == "":
		verdict = ""
	case !r.met:
		verdict = "**missed**"
		b.missed++
	}
	fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", r.work, r.ours, r.peer, r.ratio, r.target, verdict)
}

// timeRow and memoryRow compare with a peer. A limit of 0 sets no target.
func timeRow(work string, ours, peer cost, limit float64) row {
	return ratioRow(work, seconds(ours.Time), seconds(peer.Time), ours.Time.Seconds()/peer.Time.Seconds(), limit)
}

func memoryRow(work string, ours, peer cost, limit float64) row {
	return ratioRow(work, megabytes(ours.Memory), megabytes(peer.Memory), float64(ours.Memory)/float64(peer.Memory), limit)
}

func ratioRow(work, ours, peer string, ratio, limit float64) row {
	r := row{work: work, ours: ours, peer: peer, ratio: fmt.Sprintf("%.2f", ratio), met: ratio <= limit}
	if limit > 0 {
		r.target = fmt.Sprintf("≤ %g", limit)
	}
	return r
}

func deadlineRow(work string, ours cost, limit time.Duration) row {
	return row{work: work, ours: seconds(ours.Time), target: "< " + seconds(limit), met: ours.Time < limit}
}

func seconds(d time.Duration) string {
	if d < time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.1f s", d.Seconds())
}

func megabytes(bytes int64) string { return fmt.Sprintf("%d MB", bytes/1e6) }
