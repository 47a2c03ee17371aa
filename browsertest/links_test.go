package browsertest

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/planinspect/planinspect/internal/plantest"
	"github.com/planinspect/planinspect/planfile"
)

// planOfEdits makes one edit to 196 servers, and destroys 200 disks.
func planOfEdits(t *testing.T) string {
	var changes []*planfile.ResourceChange
	for i := range 196 {
		changes = append(changes, plantest.Change(t, fmt.Sprintf("server.this[%d]", i), `{"size": 1}`, `{"size": 2}`))
	}
	for i := range 200 {
		changes = append(changes, plantest.Change(t, fmt.Sprintf("spare.this[%d]", i), `{"size": 1}`, "null"))
	}
	return plantest.Save(t, plantest.New("", changes...))
}

func TestTheAddressHoldsTheView(t *testing.T) {
	browser := startBrowser(t)
	stackPlan, lifecyclePlan := plantest.Path("aws-stack/tf-1.15.5.plan"), plantest.Path("lifecycle/tf-1.15.5.plan")

	t.Run("reload, or copy the address", func(t *testing.T) {
		page := openTab(browser, t, lifecyclePlan)
		page.toggle("time_sleep.settle")
		page.search("null_")
		page.click(`.actions [value=destructive]`)
		page.choose("type", "null_r")
		page.toggle(`null_resource.keyed["old"]`)
		page.toggle("module.net.module.dns.null_resource.record")
		want := page.view()
		assert.Equal(t, `null_resource.keyed["old"]|module.net.module.dns.null_resource.record`, page.unfolded())
		page.do(chromedp.Reload())
		assert.Equal(t, want, page.view())
		page.visit(page.text("location.href"))
		assert.Equal(t, want, page.view())

		page.click("#unfold")
		page.toggle(`null_resource.keyed["old"]`)
		want = page.view()
		page.visit(page.text("location.href"))
		assert.Equal(t, want, page.view())
	})

	t.Run("a link outlives its report", func(t *testing.T) {
		key := `thing.this["a b&c=d+e#f%"]`
		target := plantest.Change(t, key, `{"size": 1}`, `{"size": 2}`)
		page := openTab(browser, t, plantest.Save(t, plantest.New("", target)))
		page.toggle(key)
		link := page.text(`document.querySelector(".link").hash`)
		assert.Equal(t, "#change="+url.QueryEscape(key), link)
		assert.Equal(t, link, page.text("location.hash"))

		other := plantest.Change(t, "thing.other", "{}", "null")
		page.visit(writeReport(t, 0, plantest.Save(t, plantest.New("", other, target))) + link)
		assert.Equal(t, key, page.unfolded())
		assert.Empty(t, page.visible("#stale"))

		for _, plan := range []string{stackPlan, plantest.Path("no-changes/tf-1.15.5.plan")} {
			page.visit(writeReport(t, 0, plan) + link)
			assert.Empty(t, page.unfolded())
			assert.Equal(t, "This report has no change "+key+", which the link names. ", page.visible("#stale"))
		}
	})

	t.Run("the same address in two plans", func(t *testing.T) {
		other := plantest.Path("lifecycle/tofu-1.11.5.plan")
		page := openTab(browser, t, lifecyclePlan, other)
		page.visit(page.text("location.href") + "#change=" + url.QueryEscape(other+":time_sleep.settle"))
		assert.Equal(t, other, page.visible(".plan:has(.row[open]) > h2 > code"))
	})

	t.Run("what the address holds is only text", func(t *testing.T) {
		const text = `"]'><img src=x>%\`
		page := openTab(browser, t, stackPlan)
		address, all := page.text("location.href"), page.addresses()
		for _, name := range []string{"change", "edit", "action", "plan", "module", "type", "cause"} {
			page.visit(address + "#" + name + "=" + url.QueryEscape(text))
			assert.Equal(t, text, page.visible("#stale code"), name)
			assert.Equal(t, all, page.addresses(), name)
		}
		for _, hash := range []string{"%", "%zz=%ff", "r3", "open=search&unfold=x&once=x", "__proto__=x&change="} {
			page.visit(address + "#" + hash)
			assert.Equal(t, all, page.addresses(), hash)
		}
		page.visit(address + "#search=" + url.QueryEscape(text))
		assert.Equal(t, text, page.text(`document.getElementById("search").value`))
		assert.Equal(t, "No change matches.", page.visible("#nothing"))
	})

	t.Run("leave, and go back", func(t *testing.T) {
		page := openTab(browser, t, lifecyclePlan)
		page.choose("action", "Update")
		want := page.view()
		assert.Equal(t, "time_sleep.settle", page.addresses())
		page.do(chromedp.Navigate(writeReport(t, 0, stackPlan)), chromedp.NavigateBack())
		assert.Equal(t, want, page.view())
	})

	t.Run("the list of one edit", func(t *testing.T) {
		page := openTab(browser, t, planOfEdits(t))
		page.toggle("server.this[0]")
		assert.Equal(t, "List the 196 with this edit", page.visible(".row[open] .body button"))
		page.click(".row[open] .body button")
		assert.Equal(t, "196 of 396 changes|with the edit of server.this[0]", page.visible("#status, #edit"))
		want := page.view()
		page.do(chromedp.Reload())
		assert.Equal(t, want, page.view())
		page.click(".actions [value=delete]")
		assert.Equal(t, "200 of 396 changes", page.visible("#status, #edit, #nothing"))
	})

	t.Run("the colour choice", func(t *testing.T) {
		page := openTab(browser, t, stackPlan)
		const background = `getComputedStyle(document.body).backgroundColor`
		before := page.text(background)
		page.click("#theme")
		chosen := page.text(background)
		assert.NotEqual(t, before, chosen)
		page.do(chromedp.Reload())
		assert.Equal(t, chosen, page.text(background))
	})

	t.Run("a sandbox forbids storage", func(t *testing.T) {
		file, err := url.Parse(writeReport(t, 0, lifecyclePlan))
		require.NoError(t, err)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Content-Security-Policy", "sandbox allow-scripts")
			http.ServeFile(w, r, file.Path)
		}))
		t.Cleanup(server.Close)
		page := openAddress(browser, t, server.URL+"/#action=update")
		page.click("#theme")
		assert.Equal(t, "dark", page.text("document.documentElement.dataset.theme"))
		assert.Equal(t, "time_sleep.settle", page.addresses())
	})
}
