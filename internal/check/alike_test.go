package check_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/check"
	"github.com/planinspect/planinspect/internal/check/risks/judgetest"
	"github.com/planinspect/planinspect/internal/loaded"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

// risksOf raises one risk for each of so many instances.
func risksOf(t *testing.T, count int, rank check.Rank, message func(index int) string) []check.Finding {
	t.Helper()
	rule := check.Rule{Name: "test", IsRisk: true, Run: func(p *check.Pass) error {
		for i := range count {
			address, err := planfile.ParseAddress(fmt.Sprintf("x_y.a[%d]", i))
			require.NoError(t, err)
			p.Report(check.Hit{Address: address, Rank: rank, Message: message(i)})
		}
		return nil
	}}
	plan := judgetest.Open(t, plantest.New(""))
	result, err := check.Run([]*loaded.Plan{plan}, &check.Settings{Rules: []check.Rule{rule}})
	require.NoError(t, err)
	return result.Risks
}

func TestManyRisksThatDifferOnlyByTheirOwnKeyAreOne(t *testing.T) {
	ownBucket := func(i int) string { return fmt.Sprintf("gains s3:GetObject on app-%d", i) }
	risks := risksOf(t, 11, check.Serious, ownBucket)
	require.Len(t, risks, 1)
	assert.Equal(t, "x_y.a[0]: gains s3:GetObject on app-0 (and the like in 10 more instances)", risks[0].Message)
	assert.Equal(t, "x_y.a[1]: gains s3:GetObject on app-1", risks[0].Details[0])
	assert.Len(t, risks[0].Instances, 11)

	assert.Len(t, risksOf(t, 10, check.Serious, ownBucket), 10, "a few are listed")
	assert.Len(t, risksOf(t, 11, check.Critical, ownBucket), 11, "critical ones are listed")
}

func TestARiskThatDiffersInMoreThanItsKeyStandsAlone(t *testing.T) {
	risks := risksOf(t, 20, check.Serious, func(i int) string {
		if i == 7 {
			return "gains s3:GetObject on app-8"
		}
		return fmt.Sprintf("gains s3:GetObject on app-%d", i)
	})
	require.Len(t, risks, 2)
	assert.Equal(t, "x_y.a[7]: gains s3:GetObject on app-8", risks[1].Message)
}

func TestAKeyThatIsInTheMessageByChanceSplitsNothing(t *testing.T) {
	risks := risksOf(t, 20, check.Serious, func(int) string { return "opens to 10.0.0.0/8" })
	require.Len(t, risks, 1)
	assert.Equal(t, "opens to 10.0.0.0/8", risks[0].Fact)
	assert.Equal(t, "x_y.a[0], x_y.a[1], x_y.a[2] and 17 others", risks[0].Subjects)
}
