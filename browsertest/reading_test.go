package browsertest

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

// inFolder copies plans of the corpus to other names in a new current folder.
func inFolder(t *testing.T, scenarios map[string]string) {
	dir := t.TempDir()
	for name, scenario := range scenarios {
		path := filepath.Join(dir, name)
		require.NoError(t, os.MkdirAll(filepath.Dir(path), 0o700))
		require.NoError(t, os.WriteFile(path, plantest.Read(t, scenario+"/tf-1.15.5.plan"), 0o600))
	}
	t.Chdir(dir)
}

// cutOff lists the elements whose text does not fit them, or that reach beyond the window.
func (p tab) cutOff(selector string) string {
	p.t.Helper()
	return p.text(`[...document.querySelectorAll(` + strconv.Quote(selector) + `)]
		.filter(e => e.scrollWidth > e.clientWidth || e.getBoundingClientRect().right > innerWidth)
		.map(e => e.textContent)`)
}

func TestWhatThePageSays(t *testing.T) {
	browser := startBrowser(t)
	lifecyclePlan := plantest.Path("lifecycle/tf-1.15.5.plan")

	t.Run("one plan of several", func(t *testing.T) {
		inFolder(t, map[string]string{"app": "lifecycle", "idle": "no-changes", "names": "outputs-only"})
		page := openTab(browser, t, "app", "idle", "names")
		assert.Equal(t, "Any plan,app,idle,names",
			page.text(`[...document.querySelector("[name=plan]")].map(e => e.text)`))
		page.click(".bar[value=app]")
		assert.Equal(t, "15 of 15 changes, 3 of 5 outputs", page.visible("#status"))
		assert.Equal(t, "3", page.count(".output .row"))
		page.click(".bar[value=names]")
		assert.Equal(t, "output.region|output.zones", page.addresses())
		assert.Equal(t, `"eu-west-1" -> "eu-central-1"`, page.visible(".gist"))
		page.click(".bar[value=idle]")
		assert.Equal(t, "idle No changes. Your infrastructure matches the configuration.",
			page.visible(".plan h2, #nothing"))
	})

	t.Run("failed and targeted plans", func(t *testing.T) {
		inFolder(t, map[string]string{"bad": "errored", "part": "targeted"})
		const totals = "Plan: 1 to add, 0 to change, 0 to destroy."
		for name, caveat := range map[string]string{"bad": "FAILED", "part": "TARGETED"} {
			page := openTab(browser, t, name)
			assert.Equal(t, caveat+" "+totals, page.visible("h1"))
			assert.Equal(t, caveat+" · "+name+": "+totals, page.text("document.title"))

			page.visit(writeReport(t, 0, "bad", "part"))
			assert.Equal(t, "FAILED|TARGETED", page.visible("h1 .caveat"))
			page.choose("plan", name)
			assert.Equal(t, caveat+" "+name+" "+totals, page.visible(".plan h2"))
			assert.Equal(t, caveat+" · "+name+": "+totals, page.text("document.title"))
		}
	})

	t.Run("an unreadable file", func(t *testing.T) {
		inFolder(t, map[string]string{"app": "lifecycle"})
		require.NoError(t, os.WriteFile("<b>.plan", nil, 0o600))
		page := openAddress(browser, t, writeReport(t, 1, "app", "<b>.plan"))
		assert.Equal(t, "Error in <b>.plan: cannot read a plan: this is empty", page.visible(".alert"))
		assert.Equal(t, "INCOMPLETE", page.visible("h1 .caveat"))
	})

	t.Run("long names in a narrow window", func(t *testing.T) {
		const shared = "infrastructure/live/production/eu-central-1/payments-platform/"
		inFolder(t, map[string]string{shared + "network/tfplan": "aws-stack", shared + "storage/tfplan": "values"})
		page := openTab(browser, t, shared+"network/tfplan", shared+"storage/tfplan")
		page.do(chromedp.EmulateViewport(390, 800))
		assert.Equal(t, "…-platform/network/tfplan|…-platform/storage/tfplan", page.visible(".by-plan code"))
		assert.Equal(t, "…-platform/storage/tfplan", page.text(`document.querySelector("[name=plan]")[2].text`))
		page.click("#unfold")
		assert.Empty(t, page.cutOff("html, pre, .diff > span, .gist, .bar > :first-child"))
	})

	t.Run("the count agrees with the list", func(t *testing.T) {
		page := openTab(browser, t, plantest.Path("outputs-only/tf-1.15.5.plan"))
		page.search("eu-central")
		assert.Equal(t, "output.region", page.addresses())
		assert.Equal(t, "0 of 0 changes, 1 of 2 outputs", page.visible("#status, #nothing"))

		page.visit(writeReport(t, 0, lifecyclePlan))
		page.click(".actions [value=destructive]")
		assert.Equal(t, "10 Destroy or replace", page.visible(".actions [aria-pressed=true]"))
		assert.Contains(t, page.visible("h1"), " 10 to destroy")
		assert.Equal(t, "10", page.count(".row"))
		destroyed := page.addresses()
		page.press(kb.Escape)
		page.search("destroy")
		assert.Equal(t, destroyed, page.addresses())
		assert.Equal(t, "10 of 15 changes, 0 of 3 outputs", page.visible("#status, #nothing"))
	})

	t.Run("paper has every row", func(t *testing.T) {
		page := openTab(browser, t, planOfEdits(t))
		assert.Equal(t, "2", page.count(".row"))
		defer page.emulateMedia("")
		page.emulateMedia("print")
		assert.Equal(t, "396", page.count(".row"))
		page.emulateMedia("")
		page.click(".actions [value=update]")
		page.click("#unfold")
		page.text(`dispatchEvent(new Event("beforeprint"))`)
		page.emulateMedia("print")
		assert.Equal(t, "196", page.count(".row .diff"))
		assert.Equal(t, "1", page.count("select"), "the filter that is set")
	})

	t.Run("destroyed instances are not called replaced", func(t *testing.T) {
		page := openTab(browser, t, plantest.Large("aws-1000.plan"))
		const group = "aws_cloudwatch_log_group.this"
		assert.Equal(t,
			"this log store will be replaced, which destroys what it holds "+
				group+"[0], "+group+"[5], "+group+"[10] and 17 others|"+
				"this log store will be destroyed, and what it holds with it "+group+"[98], "+group+"[99]",
			page.visible(`.message:has([href*=log_group])`))
	})

	t.Run("a shared tag stands once, after the real change", func(t *testing.T) {
		const before, after = `{"size": 1, "tags": {"app": "a"}}`, `{"size": %d, "tags": {"app": "a", "team": "blue"}}`
		var changes []*planfile.ResourceChange
		for _, address := range []string{"a.this", "b.this", "c.this", "d.this"} {
			changes = append(changes, plantest.Change(t, address, before, fmt.Sprintf(after, 1)))
		}
		changes = append(changes,
			plantest.Change(t, "e.this", before, fmt.Sprintf(after, 2)),
			plantest.Change(t, "f.this", `{"size": 1}`, `{"size": 3}`))
		page := openTab(browser, t, plantest.Save(t, plantest.New("", changes...)))
		assert.Equal(t, `e.this|f.this|tags.team|Show the 4`,
			page.visible(".row > summary > code, .shared code, .more"))
		page.click("#unfold")
		assert.Equal(t, 1, strings.Count(page.visible(".diff"), `"blue"`))

		page.click(".shared button")
		assert.Equal(t, "e.this|a.this|b.this|c.this|d.this", page.addresses())
		want := page.view()
		page.visit(page.text("location.href"))
		assert.Equal(t, want, page.view())

		page.press(kb.Escape)
		page.search("blue")
		assert.Equal(t, "5 of 6 changes", page.visible("#status"))
		page.press(kb.Escape)
		page.search("f.this")
		assert.Empty(t, page.visible(".shared"))
	})

	t.Run("risks lead, the gravest first", func(t *testing.T) {
		page := openTab(browser, t, plantest.Save(t, plantest.New("",
			plantest.Change(t, "aws_db_instance.large",
				`{"instance_class": "a", "apply_immediately": false}`,
				`{"instance_class": "b", "apply_immediately": false}`),
			plantest.Change(t, "aws_db_instance.kept",
				`{"backup_retention_period": 7}`, `{"backup_retention_period": 1}`),
			plantest.Change(t, "aws_db_instance.open",
				`{"publicly_accessible": false}`, `{"publicly_accessible": true}`))))
		assert.Equal(t, "Risks 3", page.text(`document.querySelector("h2").textContent`))
		assert.Equal(t, "aws_db_instance.open|aws_db_instance.kept", page.visible("#risks summary a"))
		assert.Equal(t, "aws_db_instance.open|aws_db_instance.kept|aws_db_instance.large", page.addresses())
		assert.Equal(t, "1 routine risk", page.visible("#risks .rest > summary"))
		page.text(`dispatchEvent(new Event("beforeprint"))`)
		assert.Equal(t, "3", page.count("#risks .finding"))
		page.text(`dispatchEvent(new Event("afterprint"))`)
		assert.Equal(t, "2", page.count("#risks .finding"))
		page.click("#risks summary a")
		assert.Equal(t, "aws_db_instance.open", page.unfolded())
		assert.Equal(t, "exposure: "+page.visible(".finding.critical .fact"), page.visible(".risk"))
	})

	t.Run("a cause lists its changes", func(t *testing.T) {
		page := openTab(browser, t, plantest.Path("aws-stack/tf-1.15.5.plan"))
		const cause = `#causes [value="var.subnet_offset"]`
		assert.Equal(t, "var.subnet_offset inferred main.tf:1: var.subnet_offset is 10||2 changes",
			page.visible(cause+" > *"))
		page.click(cause)
		assert.Equal(t, `aws_subnet.private["b"]|aws_route_table_association.private["b"]`, page.addresses())
		want := page.view()
		page.visit(page.text("location.href"))
		assert.Equal(t, want, page.view())
	})

	t.Run("a rule tags a row once", func(t *testing.T) {
		page := openTab(browser, t, plantest.Path("comparisons/tf-1.15.5.plan"))
		assert.Equal(t, "mixed-type-comparison", page.visible(`[id="change=null_resource.cases"] > summary .tag`))
	})
}

func (p tab) emulateMedia(media string) {
	p.do(chromedp.Func(func(ctx context.Context, target *chromedp.Target) error {
		_, err := cdp.Call(ctx, target, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: media})
		return err
	}))
}
