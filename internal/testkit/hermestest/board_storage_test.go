package hermestest_test

import "testing"

func TestTheBoardKeepsWhatAnotherWindowHasChosen(t *testing.T) {
	s := newScene(t)
	s.connect(s.profile, nil)
	s.agent("graft_publish", object{"spec": object{
		"version": 1, "title": "Two", "app": "kanboard",
		"widgets": []object{
			{"id": "a", "type": "table", "query": "open_tasks", "columns": []object{{"field": "title"}}},
			{"id": "b", "type": "table", "query": "open_tasks", "columns": []object{{"field": "title"}}},
		},
	}})
	s.Pane.ClickText("button", "Board")
	sortBy := func(widget string) {
		s.Pane.Until(`desktop.inBoard(%s, {click: true})`, "[data-widget="+widget+"] th button")
	}
	const saved = `[...desktop.stored].find(([name]) => name.startsWith("board."))`
	sortBy("a")
	s.Pane.Until(saved)

	// Another window does what this one's page would: it saves two keys, and has told of only the first so far.
	s.Pane.Exec(`const [name, all] = ` + saved + `, [key] = Object.keys(all);
		const value = JSON.stringify({...JSON.parse(all[key]), tab: "theirs"});
		desktop.stored.set(name, {[key]: value, other: "theirs"});
		const witness = new BroadcastChannel("graft." + name);
		witness.onmessage = () => window.told = true;
		new BroadcastChannel("graft." + name).postMessage({key, value})`)
	s.Pane.Until(`window.told`)
	sortBy("b")
	s.Pane.Until(`(([choices, other]) => other === "theirs" && JSON.parse(choices).tab === "theirs" &&
		Object.keys(JSON.parse(choices).widgets).join() === "a,b")(Object.values(` + saved + `[1]).sort().reverse())`)
}
