package why

import "github.com/planinspect/planinspect/planfile"

// Addresses lists all that can be explained.
func (x *Explainer) Addresses() []planfile.Address { return x.addresses }

// Unsearched returns the text of every link so far, before the search that is its second defence.
func (x *Explainer) Unsearched() (texts []string) {
	seen := map[*link]bool{}
	var add func(l *link)
	add = func(l *link) {
		if !seen[l] {
			seen[l] = true
			texts = append(texts, l.text)
			for _, cause := range l.causes {
				add(cause)
			}
		}
	}
	for _, l := range x.ofChange {
		add(l)
	}
	return texts
}
