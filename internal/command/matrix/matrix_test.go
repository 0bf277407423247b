package matrix_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/sdkregen/sdkregen/internal/command/matrix"
)

func TestPackageMatrixFeedsThePackageFlag(t *testing.T) {
	ids := []string{`a,b:tls`, `say "hi":dns`}
	for i := range 998 {
		ids = append(ids, fmt.Sprintf("infra/%d:random", i))
	}
	made := matrix.Packages(ids, matrix.MaxJobs)
	var command cobra.Command
	read := command.Flags().StringSlice("package", nil, "")
	for _, job := range made.Include {
		before := len(*read)
		if err := command.Flags().Set("package", job.Package); err != nil {
			t.Fatal(err)
		}
		if share := len(*read) - before; share != 3 && share != 4 {
			t.Errorf("the job %q has %d packages, want 3 or 4", job.Package, share)
		}
	}
	if len(made.Include) != matrix.MaxJobs || !slices.Equal(*read, ids) {
		t.Errorf("%d jobs hold %q", len(made.Include), *read)
	}
}

func TestRepositoryMatrixHoldsEachRepositoryOnce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		var all []string
		for owner := range random.IntN(12) {
			for name := range 1 + random.IntN(1<<random.IntN(9)) {
				all = append(all, fmt.Sprintf("o%d/r%d", owner, name))
			}
		}
		jobs := 1 + random.IntN(1<<random.IntN(9))
		made, left := matrix.Repositories(all, jobs)
		var got []string
		for _, job := range made.Include {
			if job.Names == "" || job.Owner+"/"+strings.ReplaceAll(job.Names, ",", ","+job.Owner+"/") != job.Repositories {
				t.Fatalf("the job %+v is empty, or not of one owner", job)
			}
			got = append(got, strings.Split(job.Repositories, ",")...)
		}
		want := slices.DeleteFunc(slices.Clone(all), func(name string) bool { return slices.Contains(left, strings.Split(name, "/")[0]) })
		if len(made.Include) != min(jobs, len(all)) || !slices.Equal(got, want) {
			t.Fatalf("%d repositories in at most %d jobs gave %+v, leaving %v", len(all), jobs, made, left)
		}
	}
}

func TestSpareJobsGoToTheLargestOwner(t *testing.T) {
	made, _ := matrix.Repositories(strings.Fields("a/1 a/2 b/1 b/2 b/3 b/4 b/5 b/6"), 4)
	if got := fmt.Sprint(made.Include); got != "[{a/1,a/2 a 1,2} {b/1,b/2 b 1,2} {b/3,b/4 b 3,4} {b/5,b/6 b 5,6}]" {
		t.Error(got)
	}
}
