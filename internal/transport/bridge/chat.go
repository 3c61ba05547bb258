package bridge

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"graft/internal/api/agent"
	"graft/internal/api/page"
)

// Hermes Desktop lets a plugin draw a file that its own tool made, where the agent's reply names that file in a MEDIA line.
// So graft_show writes its text to a file, which is also what is left to open wherever the plugin does not draw.

// keptChatFiles is how many of those files are kept. The plugin draws from the tool's result, and needs none of them.
const keptChatFiles = 200

const useMediaLine = "In Hermes Desktop, put desktop_line in your reply, on a line of its own and instead of the text, then end your turn: " +
	"it is drawn there, live. Anywhere else leave it out, and give the user the text as it is."

// chatDir exists once a Desktop that can draw in its chat has served this profile.
func (s session) chatDir() string { return filepath.Join(s.options.Home, "chat") }

// chatDocument is asked for only by such a Desktop.
func (s session) chatDocument() (string, error) {
	return page.ChatDocument(), os.MkdirAll(s.chatDir(), 0o700)
}

// forHermes fits a result of graft_show to this profile. Without a file, Desktop does not draw it, and it stays plain text.
func (s session) forHermes(result agent.Result) json.RawMessage {
	var keys map[string]json.RawMessage
	var text string
	if !result.OK || json.Unmarshal([]byte(result.JSON), &keys) != nil || json.Unmarshal(keys["text"], &text) != nil {
		return json.RawMessage(result.JSON)
	}
	set := func(key, value string) { keys[key], _ = json.Marshal(value) } // text always can be
	// With no server the text names a command, which would otherwise look in another home.
	if s.graft.Workspace.Agent().Links().Pane == "" {
		text += "\nFor that, set GRAFT_HOME to " + s.options.Home + " and run graft connect once."
		set("text", text)
	}
	if file, err := s.writeChatFile(text); err == nil {
		set("desktop_line", `MEDIA:"`+file+`"`)
		set("next", useMediaLine)
		set("scope", s.scope)
	}
	encoded, _ := json.Marshal(keys) // each value is JSON
	return encoded
}

// writeChatFile gives each call a file of its own, since Hermes draws a path with the result that first named it.
func (s session) writeChatFile(text string) (string, error) {
	kept, err := os.ReadDir(s.chatDir()) // by name, which is by age
	if err != nil {
		return "", err
	}
	for _, old := range kept[:max(len(kept)-keptChatFiles+1, 0)] {
		_ = os.Remove(filepath.Join(s.chatDir(), old.Name())) // another process may be first
	}
	file, err := os.CreateTemp(s.chatDir(), "graft-"+strconv.FormatInt(time.Now().Unix(), 10)+"-*.txt")
	if err != nil {
		return "", err
	}
	_, err = fmt.Fprintln(file, text)
	return file.Name(), errors.Join(err, file.Close())
}
