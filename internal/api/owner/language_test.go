package owner_test

import (
	"bytes"
	"testing"

	"graft/fixtures/standin/site"
	"graft/internal/service"
	"graft/internal/testkit/browsertest"
)

// language is a code of Kanboard's, and what its reader should see.
type language struct{ code, root, template, owner, close, send, date, confirm string }

var (
	german = language{"de_DE", "[dir=ltr][lang=de-DE]", "Release-Zentrale", "Zuständig", "Schließen", "Zur Prüfung senden", "10. März 2027", "2 Änderungen bestätigen"}
	arabic = language{"ar_SY", "[dir=rtl][lang=ar]", "غرفة الإطلاق", "المكلّف", "إغلاق", "إرسال للمراجعة", "10 مارس 2027", "تأكيد تغييرين"}
)

func (l language) isSpokenFromTemplateToReview(t *testing.T, p *browsertest.Page) {
	r := newRig(t)
	r.kanboard.Standin.Edit(func(s *site.Site) { s.User("dana").Language = l.code })
	r.Introduce(t.Context())
	r.addTasks("تجديد الشهادة", "Renew (the certificate)")
	r.inPane(p, "&templates")
	p.Click("[data-template=release-room] button")
	p.Wait("[data-template=release-room] .graft-state")
	p.Click("[data-template=release-room] button")
	p.WaitText(l.root+" .board-tabs", l.template)
	p.Until(`location.hash === "#board=release-room"`)

	// "Title" is a key, but here the blueprint wrote it.
	document := bytes.Replace(r.triage(), []byte(`{"field": "title"}`), []byte(`{"field": "title", "label": "Title"}`), 1)
	r.inApp(p, r.publish(service.Publication{Document: document}))
	p.WaitText(l.root+" [data-widget=work] thead", l.owner)
	p.WaitText("[data-widget=work] thead", "Title")
	fromMenu(p, 1, l.close)
	p.Click(row(2) + "td:nth-child(4) button")
	p.Set(".graft-popup [type=date]", "2027-03-10")
	p.Click(".graft-popup [name=draft]")
	p.WaitText(row(2)+".graft-drafted", l.date)
	p.ClickText(".graft-drafts button", l.send)

	pane := openReview(p)
	pane.WaitText(l.root+" [name=confirm]", l.confirm)
	pane.Resize(400, 900)
	pane.Until(`[document.documentElement, deep(".owner-header > nav")].every(box => box.scrollWidth <= box.clientWidth)`)
}
