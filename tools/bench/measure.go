package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// cost is what a program took.
type cost struct {
	Time   time.Duration
	CPU    time.Duration // on all cores
	Memory int64         // peak resident bytes
	Output string
}

// subcommands are the jobs that the benchmark does in a process of their own.
var subcommands = map[string]func(args []string) error{"measure": measureSubcommand, "plain": plainSubcommand}

// measure runs a program with more environment. It goes through a small process, because Linux
// counts a parent's peak memory towards its child's.
func measure(env []string, command ...string) (cost, error) {
	var c cost
	self, err := os.Executable()
	if err != nil {
		return c, err
	}
	var stderr bytes.Buffer
	child := exec.Command(self, append([]string{"measure"}, command...)...)
	child.Env, child.Stderr = append(child.Environ(), env...), &stderr
	report, err := child.Output()
	if err != nil {
		return c, fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, stderr.Bytes())
	}
	err = json.Unmarshal(report, &c)
	return c, err
}

func measureSubcommand(command []string) error {
	program := exec.Command(command[0], command[1:]...)
	program.Stderr = os.Stderr
	start := time.Now()
	output, err := program.Output()
	elapsed := time.Since(start)
	// `git diff --no-index` exits with 1 when the sides differ.
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 && filepath.Base(command[0]) == "git" {
		err = nil
	}
	if err != nil {
		return err
	}
	memory, err := peakMemory(program.ProcessState)
	if err != nil {
		return err
	}
	cpu := program.ProcessState.UserTime() + program.ProcessState.SystemTime()
	return json.NewEncoder(os.Stdout).Encode(cost{Time: elapsed, CPU: cpu, Memory: memory, Output: string(output)})
}

// medians runs quick programs in turn several times, and returns the median run of each.
func medians(env []string, commands ...[]string) ([]cost, error) {
	const rounds = 7
	runs := make([][]cost, len(commands))
	for range rounds {
		for i, command := range commands {
			c, err := measure(env, command...)
			if err != nil {
				return nil, err
			}
			runs[i] = append(runs[i], c)
		}
	}
	var middle []cost
	for _, costs := range runs {
		slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.Time, b.Time) })
		middle = append(middle, costs[rounds/2])
	}
	return middle, nil
}

// longRuns is how often long work is timed. On a virtual machine, one run can take twice as long as the next.
const longRuns = 3

// fastest returns the quickest of several runs, and caches it. The folder output, if named, is
// removed before each run.
func (b *bench) fastest(output string, command ...string) (cost, error) {
	key := strings.Join(command, " ")
	best, known := b.measured[key]
	for run := 0; !known && run < longRuns; run++ {
		if err := os.RemoveAll(output); err != nil {
			return best, err
		}
		c, err := measure(nil, command...)
		if err != nil {
			return best, err
		}
		if run == 0 || c.Time < best.Time {
			best = c
		}
	}
	b.measured[key] = best
	return best, nil
}

// prepare runs a program that is not being measured.
func prepare(command ...string) error {
	if output, err := exec.Command(command[0], command[1:]...).CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", strings.Join(command, " "), err, output)
	}
	return nil
}
