package compare

import (
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/planinspect/planinspect/internal/loaded"
)

// Side is what one argument stands for.
type Side struct {
	// Root is the argument: a file, a folder or a pattern.
	Root  string
	Plans []*loaded.Plan
}

// Sides compares two plans, or two trees of plans by their place in the tree.
// With strict, the release, variables and provider versions count too.
func Sides(a, b Side, strict bool) (*Result, error) {
	r := &Result{Differences: []Difference{}, Context: []Difference{}, NotCompared: []string{}}
	r.doubted = map[string]doubts{}
	a.Root = a.top()
	b.Root = b.top()
	inA, inB := a.byPlace(), b.byPlace()
	if len(a.Plans) == 1 && len(b.Plans) == 1 && (a.isFile() || b.isFile() || a.Root == b.Root) {
		inA, inB = map[string]*loaded.Plan{"": a.Plans[0]}, map[string]*loaded.Plan{"": b.Plans[0]}
	}
	for _, place := range sortedKeys(inA, inB) {
		switch planA, planB := inA[place], inB[place]; {
		case planA == nil:
			r.Differences = append(r.Differences, Difference{
				Plan: place, Kind: "plan", Message: "only B has this plan: " + planB.Input.Name,
			})
		case planB == nil:
			r.Differences = append(r.Differences, Difference{
				Plan: place, Kind: "plan", Message: "only A has this plan: " + planA.Input.Name,
			})
		default:
			if err := r.add(place, planA, planB); err != nil {
				return nil, err
			}
		}
	}
	r.listDoubts()
	if strict {
		r.Differences, r.Context = append(r.Differences, r.Context...), []Difference{}
	}
	return r, nil
}

// top returns the argument, or for a pattern the folder above its first wildcard.
func (s Side) top() string {
	root := slashed(s.Root)
	first := slashed(s.Plans[0].Input.Name)
	wildcard := strings.IndexAny(root, "*?[")
	if wildcard < 0 || strings.HasPrefix(first, root) { // a real name can hold such a character
		return root
	}
	return path.Dir(root[:wildcard+1])
}

func (s Side) isFile() bool { return !strings.HasPrefix(slashed(s.Plans[0].Input.Name), s.Root+"/") }

func slashed(name string) string { return path.Clean(filepath.ToSlash(name)) }

// byPlace names each plan by its unit or folder within the tree, and by its file only where a folder has several.
func (s Side) byPlace() map[string]*loaded.Plan {
	relative := func(name string) string {
		return strings.TrimPrefix(strings.TrimPrefix(slashed(name)+"/", s.Root+"/"), "/")
	}
	folders := map[string][]*loaded.Plan{}
	for _, plan := range s.Plans {
		folder := path.Dir(path.Clean(relative(plan.Input.Name)))
		if plan.Input.Title != "" {
			folder = path.Clean(relative(plan.Input.Title))
		}
		folders[folder] = append(folders[folder], plan)
	}
	places := map[string]*loaded.Plan{}
	for folder, plans := range folders {
		for _, plan := range plans {
			place, file := folder, path.Base(slashed(plan.Input.Name))
			if len(plans) > 1 {
				place = path.Join(folder, strings.TrimSuffix(file, path.Ext(file)))
			}
			for places[place] != nil {
				place += "+"
			}
			places[place] = plan
		}
	}
	return places
}

func sortedKeys[T any](a, b map[string]T) []string {
	keys := slices.AppendSeq(slices.Collect(maps.Keys(a)), maps.Keys(b))
	slices.Sort(keys)
	return slices.Compact(keys)
}
