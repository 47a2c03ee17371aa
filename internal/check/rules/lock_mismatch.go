package rules

import (
	"fmt"
	"slices"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/planfile"
)

var lockMismatch = check.Rule{
	Name: "lock-mismatch", Severity: check.Error,
	Summary: "The plan no longer fits the lock file, so apply would refuse it",
	Help:    "The locked providers differ from those of the plan. Commit one lock file, and plan again.",
	Run: func(p *check.Pass) error {
		switch {
		case p.Settings.Lock == nil:
			return nil
		case p.Archive == nil:
			return check.GateError("JSON does not record the locked providers; give the saved plan")
		case !p.Archive.Has(planfile.LockMember):
			return check.GateError("the plan holds no lock file; Terraform stores one from 1.1 on")
		}
		if differences := lockDifferences(p.Locks, *p.Settings.Lock); len(differences) > 0 {
			p.Report(check.Hit{
				Message: "the lock file is not the one that the plan was made with: " + differences[0],
				Details: differences[1:],
				Fix: "commit one lock file for every platform " +
					"(terraform providers lock -platform=...), and plan again",
			})
		}
		return nil
	},
}

func lockDifferences(planned, current check.LockFile) (differences []string) {
	for _, then := range planned {
		now := findLock(current, then.Source)
		switch {
		case now == nil:
			differences = append(differences, then.Source+" is only in the plan")
		case now.Version != then.Version:
			differences = append(differences,
				fmt.Sprintf("%s is %s in the plan and %s in the file", then.Source, then.Version, now.Version))
		case countMissing(then.Hashes, now.Hashes)+countMissing(now.Hashes, then.Hashes) > 0:
			differences = append(differences, fmt.Sprintf("%s has %s only in the plan and %d only in the file",
				then.Source, diff.Count(countMissing(then.Hashes, now.Hashes), "checksum"), countMissing(now.Hashes,
					then.Hashes)))
		}
	}
	for _, now := range current {
		if findLock(planned, now.Source) == nil {
			differences = append(differences, now.Source+" is only in the file")
		}
	}
	return differences
}

func findLock(f check.LockFile, source string) *planfile.ProviderLock {
	if i := slices.IndexFunc(f, func(lock planfile.ProviderLock) bool { return lock.Source == source }); i >= 0 {
		return &f[i]
	}
	return nil
}

func countMissing(hashes, from []string) int {
	return len(slices.DeleteFunc(slices.Clone(hashes), func(hash string) bool { return slices.Contains(from, hash) }))
}
