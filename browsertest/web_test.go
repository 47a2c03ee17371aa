package browsertest

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/spf13/afero"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/cli"
	"github.com/planinspect/planinspect/internal/plantest"
)

// buildPage returns the address of the page, built as a user would.
func buildPage(t *testing.T) string {
	path := filepath.Join(t.TempDir(), "planinspect.html")
	build := exec.Command("go", "run", "./web/build", "-o", path)
	build.Dir = ".."
	output, err := build.CombinedOutput()
	require.NoError(t, err, "%s", output)
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.Less(t, info.Size(), int64(12_000_000))
	return (&url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}).String()
}

// upload is a file as the page gets it: a name without a folder, and bytes.
type upload struct {
	name string
	data []byte
}

// command runs planinspect in a folder that holds only the uploads.
func command(t *testing.T, uploads []upload, args ...string) (stdout, stderr string) {
	fsys := afero.NewMemMapFs()
	for _, u := range uploads {
		require.NoError(t, afero.WriteFile(fsys, u.name, u.data, 0o600))
		args = append(args, u.name)
	}
	var out, errs strings.Builder
	cli.Run(cli.Env{
		Args: args, Stdout: &out, Stderr: &errs, Fs: fsys, Getenv: func(string) string { return "" }, Now: time.Now,
	})
	return out.String(), errs.String()
}

func zipOf(t *testing.T, members ...upload) []byte {
	var data bytes.Buffer
	archive := zip.NewWriter(&data)
	for _, member := range members {
		w, err := archive.Create(member.name)
		require.NoError(t, err)
		_, err = w.Write(member.data)
		require.NoError(t, err)
	}
	require.NoError(t, archive.Close())
	return data.Bytes()
}

// webPage is a tab with the page in it.
type webPage struct{ tab }

func openPage(browser context.Context, t *testing.T, address string) webPage {
	return webPage{openAddress(browser, t, address)}
}

// settle waits until the page has no work under way.
func (p webPage) settle() {
	p.t.Helper()
	p.text(`new Promise(function wait(done) {
		document.getElementById("web-busy").hidden ? done() : setTimeout(wait, 20, done) })`)
}

func (p webPage) startDrop(uploads ...upload) {
	script := "const dataTransfer = new DataTransfer();"
	for _, u := range uploads {
		script += fmt.Sprintf(`dataTransfer.items.add(new File([Uint8Array.from(atob(%q), c => c.charCodeAt(0))], %q));`,
			base64.StdEncoding.EncodeToString(u.data), u.name)
	}
	p.text(`{` + script + `document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true})) }`)
}

func (p webPage) drop(uploads ...upload) {
	p.startDrop(uploads...)
	p.settle()
}

// download presses a button, and returns the file that the browser then saves.
func (p webPage) download(button string) upload {
	p.t.Helper()
	folder := p.t.TempDir()
	_, err := chromedp.CallBrowser(p.ctx, cdpbrowser.SetDownloadBehavior, cdpbrowser.SetDownloadBehaviorParams{
		Behavior: "allow", DownloadPath: folder, EventsEnabled: new(true),
	})
	require.NoError(p.t, err)
	progress := chromedp.BrowserEvents(p.ctx, cdpbrowser.DownloadProgress)
	p.click(button)
	for event, err := range progress {
		require.NoError(p.t, err)
		if event.State != "inProgress" {
			break
		}
	}
	files, err := os.ReadDir(folder)
	require.NoError(p.t, err)
	require.Len(p.t, files, 1)
	data, err := os.ReadFile(filepath.Join(folder, files[0].Name()))
	require.NoError(p.t, err)
	return upload{files[0].Name(), data}
}

func (p webPage) focused() string { return p.text("document.activeElement.id") }

func TestWebPage(t *testing.T) {
	browser := startBrowser(t)
	address := buildPage(t)
	stack := upload{"x.plan", plantest.Read(t, "aws-stack/tf-1.15.5.plan")}
	secrets := upload{"secrets.json", plantest.Read(t, "secrets/tf-1.15.5.json")}
	locked := upload{"locked.plan", plantest.Read(t, "encrypted/tofu-1.11.5.plan")}
	state := upload{"<b>state.plan", []byte(`{"version": 4, "serial": 1, "lineage": "a", "resources": []}`)}
	artifact := upload{"ci.zip", zipOf(t, upload{"app/x.plan", stack.data}, upload{"db/plan.json", secrets.data})}
	const stackHeading = "Plan: 6 to add, 6 to change, 4 to destroy."

	t.Run("the example, by keyboard", func(t *testing.T) {
		page := openPage(browser, t, address)
		assert.Contains(t, page.visible("#web-promise"), "Nothing leaves this machine.")
		page.press("\t\t\r")
		page.settle()
		assert.Equal(t, stackHeading, page.visible("h1"))
		page.press("jj\r")
		assert.Equal(t, "aws_dynamodb_table.orders", page.unfolded())
		assert.Equal(t, `"order_id"`, page.visible(".diff .f ins"))
		page.search("0.0.0.0/0 ingress")
		assert.Equal(t, "aws_security_group.web", page.addresses())
		assert.Contains(t, page.text("location.hash"), "search=0.0.0.0%2F0+ingress")
		page.do(chromedp.Focus(chromedp.CSS("#web-home")))
		page.press("\r")
		assert.Equal(t, []string{"planinspect", "web-choose", ""},
			[]string{page.visible("h1"), page.focused(), page.text("location.hash")})
	})

	t.Run("it saves what the command writes", func(t *testing.T) {
		page := openPage(browser, t, address)
		for name, uploads := range map[string][]upload{
			"x.report.html": {stack}, "secrets.report.html": {secrets}, "ci.report.html": {artifact},
			"plans.report.html": {stack, state, secrets},
		} {
			page.drop(uploads...)
			report, _ := command(t, uploads, "show", "--format", "html")
			saved := page.download("#web-save")
			assert.Equal(t, name, saved.name)
			assert.Equal(t, report, string(saved.data), name)
			assert.NotContains(t, page.text(`document.getElementById("web-report").innerHTML`), "CANARY")
		}
		for name, plan := range map[string]upload{"x.redacted.plan": stack, "secrets.redacted.json": secrets} {
			page.drop(plan)
			redacted, _ := command(t, []upload{plan}, "redact", "-o", "-")
			assert.Equal(t, upload{name, []byte(redacted)}, page.download("#web-redact"))
			assert.Contains(t, page.visible("#web-saved p"), "read all of it before you share it")
		}
		page.drop(artifact)
		copies := page.download("#web-redact")
		archive, err := zip.NewReader(bytes.NewReader(copies.data), int64(len(copies.data)))
		require.NoError(t, err)
		require.Len(t, archive.File, 2)
		assert.Equal(t, []string{"redacted-plans.zip", "ci.zip/app/x.redacted.plan", "ci.zip/db/plan.redacted.json"},
			[]string{copies.name, archive.File[0].Name, archive.File[1].Name})
	})

	t.Run("chosen files of one name", func(t *testing.T) {
		page := openPage(browser, t, address)
		paths := []string{plantest.Path("aws-stack/tf-1.15.5.plan"), plantest.Path("lifecycle/tf-1.15.5.plan")}
		page.do(chromedp.SetUploadFiles(chromedp.CSS("#web-files"), paths))
		page.settle()
		assert.Equal(t, "28 changes, 3 outputs", page.visible("#status"))
		assert.Equal(t, "tf-1.15.5.plan|tf-1.15.5 (2).plan", page.visible(".plan > h2 > code"))
	})

	t.Run("a bad file", func(t *testing.T) {
		page := openPage(browser, t, address)
		for _, bad := range []upload{state, {"empty", nil}, {"cut.plan", stack.data[:999]}} {
			page.drop(stack)
			page.drop(bad)
			_, message := command(t, []upload{bad}, "show")
			assert.Equal(t, message, page.visible("#web-errors > *")+"\n")
			assert.Equal(t, "planinspect", page.visible("h1"), "the earlier report must not pass for this file's")
		}
		page.drop(stack, state)
		assert.Contains(t, page.visible("h1"), "INCOMPLETE")
		assert.Equal(t, "1", page.count("#web-errors > *"))
	})

	t.Run("passphrase", func(t *testing.T) {
		page := openPage(browser, t, address)
		page.drop(stack, locked)
		assert.Equal(t, "locked.plan is encrypted. Enter its passphrase:", page.visible("#web-unlock label"))
		page.press("j/k")
		assert.Equal(t, "j/k", page.text("document.activeElement.value"), "the report must not take these keys")
		page.press("\r")
		page.settle()
		assert.Contains(t, page.visible("#web-errors > *"), "[wrong-passphrase]")
		page.press("correct horse battery staple\r")
		page.settle()
		assert.Empty(t, page.visible("#web-errors > *, #web-unlock"))
		assert.Equal(t, "x.plan|locked.plan", page.visible(".plan > h2 > code"))
	})

	t.Run("the address holds the view", func(t *testing.T) {
		page := openPage(browser, t, "about:blank")
		page.visit(address + "#change=aws_vpc.main&action=update")
		page.drop(stack)
		assert.Equal(t, "aws_vpc.main", page.unfolded())
		before := page.view()
		page.click(`.finding a[href*="orders"]`)
		assert.Equal(t, "aws_dynamodb_table.orders|aws_vpc.main", page.unfolded())
		page.back()
		assert.Equal(t, before, page.view())

		page.drop(upload{"y.plan", stack.data})
		assert.Empty(t, page.unfolded()+page.text("location.hash"))
		page.press(kb.Escape + "jj\r")
		assert.Equal(t, "#change=aws_dynamodb_table.orders", page.text("location.hash"), "only this report listens")
	})

	t.Run("progress and cancelling", func(t *testing.T) {
		page := openPage(browser, t, address)
		large, err := os.ReadFile(plantest.Large("aws-10000.plan"))
		require.NoError(t, err)
		page.text(`void addEventListener("drop", () => {
			window.said = document.getElementById("web-doing").textContent;
			document.getElementById("web-cancel").click();
		}, {once: true})`)
		page.startDrop(upload{"large.plan", large})
		assert.Equal(t, "Reading large.plan…", page.text("said"))
		assert.Equal(t, "planinspect", page.visible("h1, #web-busy, #web-errors > *"))
		page.drop(stack)
		assert.Equal(t, stackHeading, page.visible("h1"))
	})

	t.Run("it makes no request", func(t *testing.T) {
		requests := chromedp.Events(browser, network.RequestWillBeSent)
		page := openPage(browser, t, address)
		page.click("#web-example")
		page.settle()
		page.drop(artifact, state)
		page.download("#web-redact")
		page.do(chromedp.Navigate("data:text/plain,end"))
		var addresses []string
		for request, err := range requests {
			require.NoError(t, err)
			if request.Request.URL == "data:text/plain,end" {
				break
			}
			if !strings.HasPrefix(request.Request.URL, "blob:") && !strings.HasPrefix(request.Request.URL, "data:") {
				addresses = append(addresses, request.Request.URL)
			}
		}
		assert.Equal(t, []string{address}, addresses)
	})

	// Only the policy can make a fetch of a data address fail.
	t.Run("its policy forbids connections", func(t *testing.T) {
		page := tab{t, browser} // openPage would fail the test for the attempt
		page.do(chromedp.Navigate(address))
		const attempt = `fetch("data:,x").then(() => "fetched", () => "refused")`
		assert.Equal(t, "refused", page.text(attempt))
		assert.Equal(t, "refused", page.text(`new Promise((done) => {
			new Worker(URL.createObjectURL(new Blob(['`+attempt+`.then(postMessage)']))).onmessage = (e) => done(e.data) })`))
	})

	t.Run("a phone", func(t *testing.T) {
		page := openPage(browser, t, address)
		page.do(chromedp.EmulateViewport(390, 844))
		const overflow = "document.documentElement.scrollWidth - document.documentElement.clientWidth"
		assert.Equal(t, "0", page.text(overflow))
		page.drop(stack, locked, state)
		assert.Equal(t, "0", page.text(overflow))
	})
}
