package objects

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLeastTLS(t *testing.T) {
	for setting, want := range map[string]string{
		"1.2": "2", "TLS1_1": "1", "TLS_1_2": "2", "Tls12": "2", "Tls": "0", "TLSv1": "0", "TLSv1_2016": "0",
		"TLSv1.2_2021": "2", "TLSv1_3": "3", "Policy-Min-TLS-1-0-2019-07": "0", "Policy-Min-TLS-1-2-PFS-2023-10": "2",
		"ELBSecurityPolicy-2016-08": "0", "ELBSecurityPolicy-TLS13-1-2-2021-06": "2", "Disabled": "0",
		"ELBSecurityPolicy-TLS13-1-0-2021-06": "0", "ELBSecurityPolicy-FS-1-2-Res-2020-10": "2",
	} {
		assert.Equal(t, want, leastTLS(setting), setting)
	}
}

func TestAmountOf(t *testing.T) {
	for text, want := range map[string]float64{
		"7": 7, "-1": -1, "1.5s": 1.5, "2d": 2 * day, "PT0S": 0, "P2W": 14 * day,
	} {
		amount, ok := amountOf(text)
		assert.True(t, ok, text)
		assert.Equal(t, want, amount, text)
	}
	for _, text := range []string{"", "many", "P1Y2M", "3 apples"} {
		_, ok := amountOf(text)
		assert.False(t, ok, text)
	}
}
