// Package browsertest tries the HTML report in Chromium. It is a module of its own, so that chromedp
// stays out of the module graph of programs that import planinspect.
package browsertest

import (
	"context"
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
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/cli"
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
		chromedp.Flag("disable-features", "BackForwardCache"), // so that Back loads the page anew
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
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
func writeReport(t *testing.T, wantStatus int, plans ...string) string {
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
	require.Equal(t, wantStatus, status, stderr.String())
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// openTab loads the report of some plans.
func openTab(browser context.Context, t *testing.T, plans ...string) tab {
	return openAddress(browser, t, writeReport(t, 0, plans...))
}

// openAddress loads a page. The test fails if it throws, or tries what its policy forbids.
func openAddress(browser context.Context, t *testing.T, address string) tab {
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
	const settled = `new Promise(done => requestAnimationFrame(() => setTimeout(done)))`
	script := settled + `.then(() => ` + expression + `).then(String)`
	text, err := chromedp.Run(p.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	require.NoError(p.t, err)
	return text
}

// visible returns the texts of the elements that can be seen, joined by "|".
func (p tab) visible(selector string) string {
	p.t.Helper()
	return p.text(visibleElements(selector) + `.map(e => e.textContent).join("|")`)
}

func (p tab) addresses() string { return p.visible(".row > summary > code") }
func (p tab) unfolded() string  { return p.visible(".row[open] > summary > code") }

// count returns how many elements can be seen.
func (p tab) count(selector string) string {
	p.t.Helper()
	return p.text(visibleElements(selector) + `.length`)
}

func visibleElements(selector string) string {
	return `[...document.querySelectorAll(` + strconv.Quote(selector) + `)].filter(e => e.checkVisibility())`
}

// choose picks an entry of a menu by typing its start.
func (p tab) choose(menu, keys string) {
	p.do(chromedp.Focus(chromedp.CSS("select[name=" + menu + "]")))
	p.press(keys)
}

// toggle unfolds or folds the row with a key.
func (p tab) toggle(key string) { p.click(`[id='change=` + key + `'] > summary`) }

// visit loads an address afresh, as a colleague who was sent it does.
func (p tab) visit(address string) {
	p.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address))
}

// back goes back within the page.
func (p tab) back() {
	p.text(`new Promise(done => { addEventListener("hashchange", done); history.back() })`)
}

// view is all that a reader can set, and what follows from it.
func (p tab) view() []string {
	p.t.Helper()
	const controls = `[...document.querySelectorAll("#filters :is(input, select)")]`
	return []string{
		p.text(controls + `.map(e => e.type === "checkbox" ? e.checked : e.value)`),
		p.text(`[...document.querySelectorAll("[aria-pressed=true]")].map(e => e.value)`),
		p.visible(".status > *"), p.addresses(), p.unfolded(), p.text("document.title"),
	}
}
