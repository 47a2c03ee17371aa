package report

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/planinspect/planinspect/internal/diff"
)

// rank orders the pieces of a report by how much a reviewer needs them.
type rank uint8

const (
	essential rank = iota
	destroyedName
	seriousFinding
	planRow
	destroyReason
	changedName
	lesserFinding
	riskyDiff
	otherName
	changedDiff
	groupAddresses
	findingDetail
	lateName
	otherDiff
	destroyedDiff
	restOfDiff
	spelledOut
)

// loss is what a reader is told is missing.
type loss uint8

const (
	lostDestroyed loss = iota
	lostFinding
	lostRisk
	lostPlan
	lostChange
	lostAddress
	lostDiff
	lostLine
	lostDetail
	// lostSpelling is no loss of fact: a list gives the keys, and not every address in full.
	lostSpelling
	lossCount
)

var lossNouns = [lostSpelling]string{
	"DESTROYED or replaced resource", "finding", "risk", "plan total", "other change", "instance name",
	"diff", "diff line", "remark",
}

// wording is one way to write a piece.
type wording struct {
	text string
	rank rank
	// lost and count say what is missing if the piece stops short of this wording.
	lost  loss
	count int
}

// piece is a part of a report that is written whole or not at all.
type piece struct {
	frame *frame
	// wordings go from the shortest to the fullest, and their ranks never fall.
	wordings []wording
	// chosen counts the wordings that were afforded. The last of them is written.
	chosen int
	size   int
}

// frame is what goes around pieces, such as a heading or a fence. It is written, and paid for, only if one of them is.
type frame struct {
	outer       *frame
	open, close string
	paid        bool
}

// draft is a report that can be cut to a size.
type draft struct {
	pieces []*piece
	size   int
	lost   [lossCount]int
}

func (d *draft) add(within *frame, wordings ...wording) {
	d.pieces = append(d.pieces, &piece{frame: within, wordings: wordings})
	d.lost[wordings[0].lost] += wordings[0].count
}

// fit chooses the wordings, the most needed first. It returns the size, which is above the limit if what is essential
// is.
func (d *draft) fit(limit int) int {
	type step struct {
		*piece
		index int
	}
	var steps []step
	whole, counted := 0, map[*frame]bool{}
	for _, p := range d.pieces {
		for i := range p.wordings {
			steps = append(steps, step{p, i})
		}
		whole += characters(p.wordings[len(p.wordings)-1].text)
		for f := p.frame; f != nil && !counted[f]; f = f.outer {
			counted[f], whole = true, whole+f.size()
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int {
		return int(a.wordings[a.index].rank) - int(b.wordings[b.index].rank)
	})
	for _, s := range steps {
		next := s.wordings[s.index]
		if next.rank > destroyedName && d.lost[lostDestroyed] > 0 {
			break
		}
		if s.chosen != s.index {
			continue
		}
		size := characters(next.text)
		total := d.size + size - s.size
		for f := s.frame; f != nil && !f.paid; f = f.outer {
			total += f.size()
		}
		lost := d.lost
		lost[next.lost] -= next.count
		if s.index == 0 { // until now, the lack of the whole piece stood for these
			for _, later := range s.wordings[1:] {
				lost[later.lost] += later.count
			}
		}
		if next.rank != essential && whole > limit && (total > limit || total+characters(cutNotice(lost)) > limit) {
			continue
		}
		d.size, d.lost, s.size, s.chosen = total, lost, size, s.index+1
		for f := s.frame; f != nil; f = f.outer {
			f.paid = true
		}
	}
	return d.size + characters(cutNotice(d.lost))
}

func (f *frame) size() int { return characters(f.open) + characters(f.close) }

func characters(text string) int { return utf8.RuneCountInString(text) }

func cutNotice(lost [lossCount]int) string {
	var losses []string
	for kind, count := range lost[:lostSpelling] {
		if count > 0 {
			losses = append(losses, diff.Count(count, lossNouns[kind]))
		}
	}
	var notice string
	if losses != nil {
		notice = " Left out: " + strings.Join(losses, ", ") + "."
	}
	if lost[lostSpelling] > 0 {
		notice += " Long lists give only keys."
	}
	if notice == "" {
		return ""
	}
	return "\n**Cut to fit.**" + notice + " `--format html` has all.\n"
}

// String returns what was chosen, and says what was not.
func (d *draft) String() string {
	var text strings.Builder
	var current *frame
	var enter func(*frame)
	enter = func(target *frame) {
		for current != nil && !current.holds(target) {
			text.WriteString(current.close)
			current = current.outer
		}
		if target != current {
			enter(target.outer)
			text.WriteString(target.open)
			current = target
		}
	}
	for _, p := range d.pieces {
		if p.chosen > 0 {
			enter(p.frame)
			text.WriteString(p.wordings[p.chosen-1].text)
		}
	}
	enter(nil)
	return text.String() + cutNotice(d.lost)
}

func (f *frame) holds(inner *frame) bool {
	for ; inner != nil; inner = inner.outer {
		if inner == f {
			return true
		}
	}
	return false
}

// SizeError says that Options.MaxSize is too small for what is never cut.
type SizeError struct{ Needed int }

func (e *SizeError) Error() string {
	return "the verdict, the alerts and the note of what is cut take " + strconv.Itoa(e.Needed) + " characters"
}
