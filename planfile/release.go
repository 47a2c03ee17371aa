package planfile

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Since reports whether the plan's Version is the given release, such as "1.5" or "0.15.2", or a later one.
// A plan without a Version counts as current.
func (p *Plan) Since(release string) bool {
	if p.Version == "" {
		return true
	}
	have, want := versionNumbers(p.Version), versionNumbers(release)
	return slices.Compare(have[:], want[:]) >= 0
}

func versionNumbers(version string) (numbers [3]int) {
	version, _, _ = strings.Cut(version, "-")
	for i := range numbers {
		var digits string
		digits, version, _ = strings.Cut(version, ".")
		numbers[i], _ = strconv.Atoi(digits)
	}
	return numbers
}

func isVersion(text string) bool {
	return len(text) < 64 && strings.Count(text, ".") >= 2 && versionNumbers(text) != [3]int{} &&
		!strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > 'z' })
}

// ReleaseNotes returns what must be said of the plan's release: that it is later than this package knows, if it is.
func (p *Plan) ReleaseNotes() []string {
	if p.Version == "" || p.Producer == Terraform && !p.Since("1.18") || p.Producer == OpenTofu && !p.Since("1.14") {
		return nil
	}
	const note = "%s %s is newer than this release knows (Terraform 1.17, OpenTofu 1.13); " +
		"what it added to plans is not shown"
	return []string{fmt.Sprintf(note, p.Producer, p.Version)}
}

// detectProducer tells the two programs apart. No field names the producer, and their versions overlap.
func (p *Plan) detectProducer(lockFile []byte) Producer {
	header, _, _ := bytes.Cut(lockFile, []byte("\n"))
	switch {
	case !p.Since("1.6") || bytes.Contains(header, []byte(`"terraform init"`)):
		return Terraform
	case bytes.Contains(header, []byte(`"tofu init"`)):
		return OpenTofu
	}
	for f := range new(decoder).fields(p.stored) {
		switch {
		case 25 <= f.number && f.number <= 32:
			return Terraform
		case f.number == 6 || f.number >= 500_000_000:
			return OpenTofu
		}
	}
	for _, member := range p.Archive.Members() {
		if member.Name == schemasMember || strings.HasSuffix(strings.TrimSuffix(member.Name, ".json"), ".tofu") {
			return OpenTofu
		}
	}
	if bytes.Contains(p.stored, []byte(OpenTofu.registry())) {
		return OpenTofu
	}
	return Terraform
}

// fillOldGaps derives what old releases work out from the states only when they show a plan.
func (p *Plan) fillOldGaps() error {
	if p.Producer == OpenTofu || !p.Since("1.8") {
		p.Applyable = !p.Errored && p.HasChanges()
		p.Complete = !p.Errored && len(p.Targets)+len(p.Excludes) == 0
	}
	if p.Since("1.1") {
		return nil
	}
	state, err := p.State()
	if err != nil {
		return err
	}
	current := map[Address]*Instance{}
	for _, instance := range state.Instances {
		if instance.DeposedKey == "" {
			current[instance.Address] = instance
		}
	}
	for _, change := range p.Changes {
		instance := current[change.Address]
		if !p.Since("0.15.2") && instance != nil && instance.Tainted && change.Action.IsReplace() {
			change.Reason = ReasonTainted
		}
	}
	previous, err := p.PreviousState()
	if err != nil {
		return err
	}
	for _, old := range previous.Instances {
		drift := &ResourceChange{
			Address: old.Address, Provider: old.Provider, Change: Change{Action: Delete, Before: old.Attributes},
		}
		if now := current[old.Address]; now != nil {
			drift.Action, drift.After = Update, now.Attributes
		}
		if old.Address.Mode == ManagedResource && old.DeposedKey == "" && !drift.Before.Get().Equal(drift.After.Get()) {
			p.Drift = append(p.Drift, drift)
		}
	}
	SortChanges(p.Drift)
	return nil
}
