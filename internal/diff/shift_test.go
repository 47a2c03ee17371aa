package diff_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/internal/secrets"
	"github.com/planinspect/planinspect/planfile"
)

// shiftsOf plans one instance for each letter. Each has its letter as name, and a value that follows its index.
func shiftsOf(t *testing.T, address, old, now, extra string) (lines []string) {
	t.Helper()
	object := func(letters string, i int, extra string) string {
		if i >= len(letters) {
			return "null"
		}
		return fmt.Sprintf(`{"name":"%c","slot":%d,"size":"small"%s}`, letters[i], i+1, extra)
	}
	var changes []*planfile.ResourceChange
	for i := range max(len(old), len(now)) {
		if before, after := object(old, i, ""), object(now, i, extra); before != after {
			changes = append(changes, plantest.Change(t, fmt.Sprintf(address, i), before, after))
		}
	}
	differ := &diff.Differ{Plan: plantest.New("", changes...), Mask: secrets.Reveal()}
	for _, shift := range differ.Shifts() {
		line := fmt.Sprint(shift.Counted, " ", shift.IsModule)
		for _, instance := range shift.Instances {
			line += fmt.Sprintf(", %d<%d %t", instance.Index, instance.From, instance.IsExact)
		}
		lines = append(lines, line)
	}
	return lines
}

func TestShifts(t *testing.T) {
	const counted = "x_y.a[%d]"
	for _, test := range []struct{ address, old, now, extra, want string }{
		{counted, "abcd", "acd", "", "[x_y.a false, 1<2 true, 2<3 true, 3<-1 false]"},
		{counted, "acd", "abcd", "", "[x_y.a false, 1<-1 false, 2<1 true, 3<2 false]"},
		{counted, "abc", "cba", "", "[x_y.a false, 0<2 true, 2<0 true]"},
		{counted, "ab", "b", `,"tag":"new"`, "[x_y.a false, 0<1 false, 1<-1 false]"},
		{`module.m["k"].module.n[%d].x_y.a[0]`, "ab", "b", "", `[module.m["k"].module.n true, 0<1 true, 1<-1 false]`},
		{counted, "ab", "abc", "", "[]"},
		{counted, "abc", "ab", "", "[]"},
		{counted, "ab", "bc", "", "[]"},
		{counted, "ab", "aba", `,"tag":"new"`, "[]"},
		{counted, "abc", "abc", `,"tag":"new"`, "[]"},
		{`x_y.a["%d"]`, "abc", "bc", "", "[]"},
	} {
		assert.Equal(t, test.want, fmt.Sprint(shiftsOf(t, test.address, test.old, test.now, test.extra)), "%v", test)
	}
}
