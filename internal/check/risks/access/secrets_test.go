package access_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/check/risks/access"
	"github.com/planinspect/planinspect/internal/check/risks/judgetest"
	"github.com/planinspect/planinspect/internal/plantest"
)

func TestAPolicyWithASecretInItIsStillJudged(t *testing.T) {
	judged := func(oldAction, oldID, action, id string) []string {
		side := func(action, id string) string {
			return `{"name":"p","policy":` + strconv.Quote(`{"Statement":[{"Effect":"Allow","Action":"`+action+
				`","Resource":"*","Condition":{"StringEquals":{"token":"`+id+`"}}}]}`) + `}`
		}
		return judgetest.Changes(t, access.Judge, plantest.Change(t, "aws_iam_policy.p", side(oldAction, oldID), side(action, id)))
	}
	assert.Equal(t, []string{
		"access-gained aws_iam_policy.p: this policy gains s3:* on * if token = (sensitive value) (was only s3:GetObject)",
	}, judged("s3:GetObject", "hunter", "s3:*", "hunter"))
	assert.Equal(t, []string{"not-judged aws_iam_policy.p: policy holds a secret that changes, so that part is not judged"},
		judged("s3:GetObject", "hunter", "s3:GetObject", "gatherer"))
}
