package browsertest

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/chromedp/chromedp/kb"
	"github.com/stretchr/testify/assert"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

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
		assert.Equal(t, "28 changes, 3 outputs", page.visible("#status"))
		page.search("0.0.0.0/0 INGRESS")
		assert.Equal(t, "aws_security_group.web", page.addresses())
		assert.Equal(t, "1 of 28 changes, 0 of 3 outputs", page.visible("#status"))
		page.press(" nonesuch")
		assert.Equal(t, "No change matches.", page.visible("#nothing"))
		page.press(kb.Escape)
		page.click(`.actions [value=replace]`)
		page.click(`.bar[value=null_resource]`)
		assert.Equal(t, "4 of 28 changes, 0 of 3 outputs", page.visible("#status"))
		page.choose("module", "module.net.m")
		assert.Equal(t, "module.net.module.dns.null_resource.record", page.addresses())
		page.click("#clear")
		assert.Equal(t, "28 changes, 3 outputs", page.visible("#status"))
	})

	t.Run("keyboard", func(t *testing.T) {
		page := openTab(browser, t, stackPlan)
		assert.Empty(t, page.visible(".diff"))
		page.press("jjjk\r")
		assert.Equal(t, "aws_dynamodb_table.orders", page.unfolded())
		assert.Equal(t, `"order_id"`, page.visible(".diff .f ins"))
		assert.Contains(t, page.visible(".source pre"), `resource "aws_dynamodb_table" "orders" {`)
		assert.Contains(t, page.visible(".why li li p"), "was probably edited inferred")
		assert.Contains(t, page.visible(".why figcaption"), "main.tf:52")
		page.toggle("aws_dynamodb_table.orders")
		page.search("vpc.main" + kb.ArrowDown + "\r")
		assert.Equal(t, "aws_vpc.main", page.unfolded())

		before := page.view()
		page.click(`.finding a[href*="orders"]`)
		assert.Equal(t, "aws_dynamodb_table.orders|aws_vpc.main", page.unfolded(), "the link lifts the filter")
		page.back()
		assert.Equal(t, before, page.view())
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
		assert.Equal(t, "101", page.text(shown), "the unfolded row, without the 9,898 before it")
	})
}
