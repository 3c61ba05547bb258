package page

import "fmt"

// A frame may run its own script, and load or send nothing.
const documentTemplate = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Graft</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; form-action 'none'">
<style>:root { color-scheme: light dark; %s } body { margin: 0 }</style>
<body><script>%s</script>`

// BoardDocument draws Graft's own board in a sandboxed frame.
func BoardDocument() string {
	return fmt.Sprintf(documentTemplate, "background: light-dark(#f5f6f7, #19191a)", bundle("framed"))
}

// ChatDocument draws what graft_show shows, in a sandboxed frame whose host speaks MCP Apps. It is the same for everyone.
func ChatDocument() string { return fmt.Sprintf(documentTemplate, "", bundle("chat")) }

// DashboardTab is the script that draws the owner's pane as a tab of Hermes' web dashboard.
func DashboardTab() string { return string(bundle("dashboard")) }
