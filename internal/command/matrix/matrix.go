// Package matrix shares work out among the jobs of a workflow.
package matrix

import (
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"
)

// MaxJobs is the most jobs that GitHub lets a matrix have.
const MaxJobs = 256

// Matrix is a value for a job's strategy.matrix.
type Matrix[Job any] struct {
	Include []Job `json:"include"`
}

// String returns JSON on one line, as GITHUB_OUTPUT takes it.
func (m Matrix[Job]) String() string {
	line, _ := json.Marshal(m) // a job holds only strings
	return string(line)
}

// PackageJob is one job's share of a repository's packages.
type PackageJob struct {
	// Package is a value for --package.
	Package string `json:"package"`
}

// RepositoryJob is one job's share of a fleet. It has one owner, so that one App token covers it.
type RepositoryJob struct {
	// Repositories is an argument for fleet. Names is the same list without the owner.
	Repositories string `json:"repositories"`
	Owner        string `json:"owner"`
	Names        string `json:"names"`
}

// Packages gives each package a job, or shares them out evenly when they are more than jobs.
func Packages(ids []string, jobs int) Matrix[PackageJob] {
	matrix := Matrix[PackageJob]{Include: []PackageJob{}}
	for _, shard := range split(ids, min(jobs, len(ids))) {
		// --package reads CSV, so a folder's name may hold a comma.
		var list strings.Builder
		_ = csv.NewWriter(&list).WriteAll([][]string{shard})
		matrix.Include = append(matrix.Include, PackageJob{Package: strings.TrimSuffix(list.String(), "\n")})
	}
	return matrix
}

// Repositories does the same for repositories, given as OWNER/NAME. With more owners than
// jobs, it also returns the owners that got none.
func Repositories(repositories []string, jobs int) (matrix Matrix[RepositoryJob], ownersLeftOut []string) {
	var owners []string
	names := map[string][]string{}
	for _, repository := range repositories {
		owner, name, _ := strings.Cut(repository, "/")
		if names[owner] == nil {
			owners = append(owners, owner)
		}
		names[owner] = append(names[owner], name)
	}
	if len(owners) > jobs {
		owners, ownersLeftOut = owners[:jobs], owners[jobs:]
	}
	// Each owner has one job. Each further job goes to the owner that has the most repositories in one job.
	extra := map[string]int{}
	share := func(owner string) int { return (len(names[owner]) + extra[owner]) / (1 + extra[owner]) }
	for range min(jobs, len(repositories)) - len(owners) {
		extra[slices.MaxFunc(owners, func(a, b string) int { return share(a) - share(b) })]++
	}
	matrix.Include = []RepositoryJob{}
	for _, owner := range owners {
		for _, shard := range split(names[owner], 1+extra[owner]) {
			matrix.Include = append(matrix.Include, RepositoryJob{
				Repositories: owner + "/" + strings.Join(shard, ","+owner+"/"), Owner: owner, Names: strings.Join(shard, ","),
			})
		}
	}
	return matrix, ownersLeftOut
}

// split cuts items into count runs whose lengths differ by one at most.
func split(items []string, count int) [][]string {
	shards := make([][]string, count)
	for i := range shards {
		shards[i] = items[i*len(items)/count : (i+1)*len(items)/count]
	}
	return shards
}
