package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestProgressShowsOnlyAfterTheDelayAndIsWiped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		p := newProgress(&out, progressDelay)
		step := p.expect(3)
		step() // too early to be drawn
		step()
		time.Sleep(2 * progressDelay)
		step()
		p.stop()
		assert.Equal(t, "\rreading plans: 2 of 3\r\rreading plans: 3 of 3\r"+strings.Repeat(" ", 21)+"\r", out.String())
	})
}
