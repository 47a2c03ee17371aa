package report

import (
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/diff"
	"github.com/planinspect/planinspect/internal/why"
)

// tab is a page in headless Chromium.
type tab struct {
	t   *testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) context.Context {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("the page is not tried in a browser, because chromium is not on PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0))
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stop)
	ctx, closeBrowser := chromedp.NewContext(ctx)
	t.Cleanup(closeBrowser)
	require.NoError(t, chromedp.Do(ctx))
	return ctx
}

// openTab loads reports from a file. The test fails if the page throws, or tries what its policy forbids.
func openTab(browser context.Context, t *testing.T, reports ...Report) tab {
	path := filepath.Join(t.TempDir(), "report.html")
	require.NoError(t, afero.WriteFile(afero.NewOsFs(), path, []byte(htmlOf(t, reports...)), 0o600))
	ctx, cancel := context.WithTimeout(browser, time.Minute)
	t.Cleanup(cancel)
	page, messages := tab{t, ctx}, chromedp.Console(ctx)
	page.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate((&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()))
	t.Cleanup(func() {
		page.text(`console.log("end") ?? ""`)
		for message, err := range messages {
			require.NoError(t, err)
			if message.Text == "end" {
				return
			}
			t.Error("console:", message)
		}
	})
	return page
}

func (p tab) do(steps ...chromedp.Action[chromedp.Void]) {
	p.t.Helper()
	require.NoError(p.t, chromedp.Do(p.ctx, steps...))
}

func (p tab) press(keys string)     { p.do(chromedp.KeyEvent(keys)) }
func (p tab) click(selector string) { p.do(chromedp.Click(chromedp.CSS(selector))) }

// search types into the field that "/" leads to. Unlike a keyboard, chromedp types the "/" even though the page took the key.
func (p tab) search(keys string) { p.press("/" + kb.Backspace + keys) }

// text evaluates an expression once the events that are due have been handled.
func (p tab) text(expression string) string {
	p.t.Helper()
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](
		`new Promise(done => requestAnimationFrame(() => setTimeout(done))).then(() => String(`+expression+`))`, chromedp.EvalAwaitPromise))
	require.NoError(p.t, err)
	return text
}

// visible returns the texts of the elements that can be seen, joined by "|".
func (p tab) visible(selector string) string {
	p.t.Helper()
	return p.text(`[...document.querySelectorAll(` + strconv.Quote(selector) + `)].filter(e => e.checkVisibility()).map(e => e.textContent).join("|")`)
}

func (p tab) addresses() string { return p.visible(".row > summary > code") }

func TestPageInABrowser(t *testing.T) {
	browser := startBrowser(t)

	t.Run("search and filters", func(t *testing.T) {
		page := openTab(browser, t, reportOf(t, stackPlan), reportOf(t, "corpus/lifecycle/tf-1.15.5.plan"))
		assert.Equal(t, "28 changes", page.visible("#status"))
		page.search("0.0.0.0/0 INGRESS")
		assert.Equal(t, "aws_security_group.web", page.addresses())
		assert.Equal(t, "1 of 28 changes", page.visible("#status"))
		page.press(" nonesuch")
		assert.Equal(t, "No change matches.", page.visible("#nothing"))
		page.press(kb.Escape)
		page.click(`.actions [data-action=replace]`)
		page.click(`.bar[value=null_resource]`)
		assert.Equal(t, "4 of 28 changes", page.visible("#status"))
		page.do(chromedp.Focus(chromedp.CSS("select[name=module]")))
		page.press("module.net.m")
		assert.Equal(t, "module.net.module.dns.null_resource.record", page.addresses())
		page.click("#clear")
		page.click(`.bar[value="` + stackPlan + `"]`)
		assert.Equal(t, "13 of 28 changes", page.visible("#status"))
	})

	t.Run("keyboard", func(t *testing.T) {
		report := reportOf(t, stackPlan)
		report.Why = func(*diff.Resource) []why.Step {
			return []why.Step{{Text: "near", Causes: []why.Step{{Text: "far", File: "vars.tf", Line: 3, Code: "a = 1", Inferred: true}}}}
		}
		page := openTab(browser, t, report)
		assert.Empty(t, page.visible(".diff"))
		page.press("jjjk\r")
		assert.Equal(t, "aws_dynamodb_table.orders", page.visible(".row[open] > summary > code"))
		assert.Equal(t, `"order_id"`, page.visible(".diff .f ins"))
		assert.Contains(t, page.visible(".source pre"), `resource "aws_dynamodb_table" "orders" {`)
		assert.Equal(t, "far inferred|vars.tf:3", page.visible(".why li li :is(p, figcaption)"))
		page.press("\r")
		page.search("vpc.main" + kb.ArrowDown + "\r")
		assert.Equal(t, "aws_vpc.main", page.visible(".row[open] > summary > code"))

		page.click(".finding summary")
		page.click(".finding a")
		assert.Equal(t, "aws_dynamodb_table.orders|aws_vpc.main", page.visible(".row[open] > summary > code"), "the link lifts the filter")
	})

	t.Run("colouring keeps the text", func(t *testing.T) {
		page := openTab(browser, t, reportOf(t, "corpus/values/tf-1.15.5.plan"), reportOf(t, stackPlan), reportWithText(`"><img src=x> -> "a"`))
		const diffs = `[...document.querySelectorAll(".row .diff")].map(e => e.textContent).join()`
		before := page.text(diffs)
		page.click("#unfold")
		assert.Equal(t, "0", page.text(`document.querySelectorAll("[data-marks], img").length`))
		assert.Equal(t, before, page.text(diffs))
	})

	t.Run("themes and a narrow window", func(t *testing.T) {
		page := openTab(browser, t, reportOf(t, stackPlan))
		const background = `getComputedStyle(document.body).backgroundColor`
		before := page.text(background)
		page.click("#theme")
		assert.NotEqual(t, before, page.text(background))
		page.click("#unfold")
		page.do(chromedp.EmulateViewport(360, 700))
		assert.Equal(t, "true", page.text(`document.documentElement.scrollWidth <= innerWidth`))
	})

	t.Run("no changes", func(t *testing.T) {
		page := openTab(browser, t, reportOf(t, "corpus/no-changes/tf-1.15.5.plan"))
		page.press("/j")
		assert.Contains(t, page.visible("h1"), "No changes.")
	})

	t.Run("ten thousand changes", func(t *testing.T) {
		plan := &diff.Plan{}
		for i := range 10_000 {
			plan.Changes = append(plan.Changes, instanceOf("server", i, diff.Update, editedNode("size", "micro", strconv.FormatBool(i == 7777))))
		}
		page := openTab(browser, t, Report{Plan: plan, Source: func(*diff.Resource) Excerpt { return Excerpt{"main.tf", 4, []string{"block"}} }})
		const shown = `document.querySelectorAll(".row.shown").length`
		assert.Equal(t, "server.this[7777]|server.this[0]", page.addresses())
		assert.Equal(t, "10000 changes, shown as 2 edits", page.visible("#status"))
		page.click("#once")
		assert.Equal(t, "100", page.text(shown))
		page.click(".more button")
		assert.Equal(t, "1100", page.text(shown))
		page.search("[9999]" + kb.ArrowDown + "\r")
		assert.Equal(t, "server.this[9999]", page.addresses())
		assert.Equal(t, "main.tf:4", page.visible(".source figcaption"))
		page.click(".row[open] .body button")
		assert.Equal(t, "9999 of 10000 changes", page.visible("#status"))
	})
}
