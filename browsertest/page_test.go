// Package browsertest tries the HTML report in Chromium. It is a module of its own, so that chromedp
// stays out of the module graph of programs that import planinspect.
package browsertest

import (
	"context"
	"fmt"
	"io"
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

	"github.com/planinspect/planinspect/internal/cli"
	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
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
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.DisableGPU,
		chromedp.WSURLReadTimeout(2*time.Minute),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
	)
	ctx, stop := chromedp.NewExecAllocator(context.WithoutCancel(t.Context()), options...)
	t.Cleanup(stop)
	ctx, closeBrowser := chromedp.NewContext(ctx)
	t.Cleanup(closeBrowser)
	require.NoError(t, chromedp.Do(ctx))
	return ctx
}

// writeReport runs the command, and returns the URL of the page that it wrote.
func writeReport(t *testing.T, plans []string) string {
	path := filepath.Join(t.TempDir(), "report.html")
	var stderr strings.Builder
	status := cli.Run(cli.Env{
		Args:   append([]string{"show", "--format", "html", "--output", path}, plans...),
		Stdin:  strings.NewReader(""),
		Stdout: io.Discard,
		Stderr: &stderr,
		Fs:     afero.NewOsFs(),
		Getenv: func(string) string { return "" },
		Now:    time.Now,
	})
	require.Zero(t, status, stderr.String())
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// openTab loads the report of some plans. The test fails if the page throws, or tries what its policy forbids.
func openTab(browser context.Context, t *testing.T, plans ...string) tab {
	address := writeReport(t, plans)
	ctx, cancel := context.WithTimeout(browser, time.Minute)
	t.Cleanup(cancel)
	page := tab{t, ctx}
	messages := chromedp.Console(ctx)
	page.do(chromedp.EmulateViewport(1200, 900), chromedp.Navigate(address))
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

// search types into the field that "/" leads to.
// Unlike a keyboard, chromedp types the "/" even though the page took the key.
func (p tab) search(keys string) { p.press("/" + kb.Backspace + keys) }

// text evaluates an expression once the events that are due have been handled.
func (p tab) text(expression string) string {
	p.t.Helper()
	script := `new Promise(done => requestAnimationFrame(() => setTimeout(done))).then(() => String(` + expression + `))`
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	require.NoError(p.t, err)
	return text
}

// visible returns the texts of the elements that can be seen, joined by "|".
func (p tab) visible(selector string) string {
	p.t.Helper()
	elements := `[...document.querySelectorAll(` + strconv.Quote(selector) + `)]`
	return p.text(elements + `.filter(e => e.checkVisibility()).map(e => e.textContent).join("|")`)
}

func (p tab) addresses() string { return p.visible(".row > summary > code") }

// planWithText puts text in an address, a name, a value, a line of a document and the source.
func planWithText(t *testing.T, text string) string {
	quoted := strconv.Quote(text)
	before := fmt.Sprintf(`{"name": "old", "tags": {%s: "old"}, "script": %q}`, quoted, text+"\n")
	after := fmt.Sprintf(`{"name": %s, "tags": {%[1]s: %[1]s}, "script": %q}`, quoted, text+"\n"+text+"\n")
	return plantest.Save(t, plantest.New(`resource "thing" "this" { name = `+quoted+` }`,
		plantest.Change(t, "thing.this["+quoted+"]", before, after),
		plantest.Change(t, `thing.this["new"]`, "null", after),
		plantest.Change(t, `thing.this["old"]`, after, "null"),
	))
}

// planOfServers makes the same edit to 10,000 instances, but for one.
func planOfServers(t *testing.T) string {
	changes := make([]*planfile.ResourceChange, 10_000)
	for i := range changes {
		after := fmt.Sprintf(`{"size": "%t"}`, i == 7777)
		changes[i] = plantest.Change(t, fmt.Sprintf("server.this[%d]", i), `{"size": "micro"}`, after)
	}
	return plantest.Save(t, plantest.New("\n\n\nresource \"server\" \"this\" {\n  count = 10000\n}\n", changes...))
}

func TestPageInABrowser(t *testing.T) {
	browser := startBrowser(t)
	stackPlan := plantest.Path("aws-stack/tf-1.15.5.plan")

	t.Run("search and filters", func(t *testing.T) {
		page := openTab(browser, t, stackPlan, plantest.Path("lifecycle/tf-1.15.5.plan"))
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
		page.click(`.bar[value*="aws-stack"]`)
		assert.Equal(t, "13 of 28 changes", page.visible("#status"))
	})

	t.Run("keyboard", func(t *testing.T) {
		page := openTab(browser, t, stackPlan)
		assert.Empty(t, page.visible(".diff"))
		page.press("jjjk\r")
		assert.Equal(t, "aws_dynamodb_table.orders", page.visible(".row[open] > summary > code"))
		assert.Equal(t, `"order_id"`, page.visible(".diff .f ins"))
		assert.Contains(t, page.visible(".source pre"), `resource "aws_dynamodb_table" "orders" {`)
		assert.Contains(t, page.visible(".why li li p"), "was probably edited inferred")
		assert.Contains(t, page.visible(".why figcaption"), "main.tf:52")
		page.press("\r")
		page.search("vpc.main" + kb.ArrowDown + "\r")
		assert.Equal(t, "aws_vpc.main", page.visible(".row[open] > summary > code"))

		page.click(".finding summary")
		page.click(".finding a")
		opened := page.visible(".row[open] > summary > code")
		assert.Equal(t, "aws_dynamodb_table.orders|aws_vpc.main", opened, "the link lifts the filter")
	})

	t.Run("colouring keeps the text", func(t *testing.T) {
		awkward := planWithText(t, `"><img src=x> -> "a"`)
		page := openTab(browser, t, plantest.Path("values/tf-1.15.5.plan"), stackPlan, awkward)
		const diffs = `[...document.querySelectorAll(".row .diff")].map(e => e.textContent).join()`
		before := page.text(diffs)
		page.click("#unfold")
		assert.Equal(t, "0", page.text(`document.querySelectorAll("[data-marks], img").length`))
		assert.Equal(t, before, page.text(diffs))
	})

	t.Run("themes and a narrow window", func(t *testing.T) {
		page := openTab(browser, t, stackPlan)
		const background = `getComputedStyle(document.body).backgroundColor`
		before := page.text(background)
		page.click("#theme")
		assert.NotEqual(t, before, page.text(background))
		page.click("#unfold")
		page.do(chromedp.EmulateViewport(360, 700))
		assert.Equal(t, "true", page.text(`document.documentElement.scrollWidth <= innerWidth`))
	})

	t.Run("no changes", func(t *testing.T) {
		page := openTab(browser, t, plantest.Path("no-changes/tf-1.15.5.plan"))
		page.press("/j")
		assert.Contains(t, page.visible("h1"), "No changes.")
	})

	t.Run("ten thousand changes", func(t *testing.T) {
		page := openTab(browser, t, planOfServers(t))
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
