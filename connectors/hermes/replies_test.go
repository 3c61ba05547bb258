package hermes_test

import (
	"fmt"
	"os"
	"testing"
	"time"
)

// judge checks one field of a conversation that ends in each reply.
func judge(t *testing.T, field string, replies map[string]string) {
	f := newFixture(t)
	var want []string
	for reply, value := range replies {
		f.chat(fmt.Sprintf("%03d", len(want)), row{"title": reply}, "Go", reply)
		want = append(want, value)
	}
	snapshot := f.snapshot()
	titles := lines(snapshot, "conversations", "title")
	for i, got := range lines(snapshot, "conversations", field) {
		if got != want[i] {
			t.Errorf("%q: %s is %s, want %s", titles[i], field, got, want[i])
		}
	}
}

func TestHandOffsInChineseAndJapanese(t *testing.T) {
	judge(t, "state", map[string]string{
		"草稿已完成，请确认日期。":              "waiting",
		"草稿已完成，請您確認。":               "waiting",
		"请选择：\n1、测试环境\n2、生产环境":      "waiting",
		"等你确认。":                     "waiting",
		"确认后我就部署。":                  "waiting",
		"需要你提供账号。":                  "waiting",
		"要我现在合并吗":                   "waiting",
		"要合并吗？（无法撤销）":               "waiting",
		"下書きができました。ご確認ください。":        "waiting",
		"どちらにするか教えてください。\n・本番\n・検証": "waiting",
		"ご返信をお待ちしております。":            "waiting",
		"承認をお願いします。":                "waiting",
		"マージしてもよろしいですか。":            "waiting",
		"已完成。如有其他问题，请告诉我。":          "finished",
		"已完成。如果你还有任何需要，请告诉我。":       "finished",
		"我已确认日期。":                   "finished",
		"申请确认书已发出。":                 "finished",
		"完了しました。何かあれば教えてください。":      "finished",
		"ご不明な点がございましたらお知らせください。":    "finished",
		"日付を確認しました。":                "finished",
	})
}

func TestWhichRepliesPromiseToComeBack(t *testing.T) {
	judge(t, "promised", map[string]string{
		"I'll report back when it ends.":                 "true",
		"Started. I’ll let you know once it is green.":   "true",
		"I will look into it and get back to you.":       "true",
		"I'll run the tests and report back.":            "true",
		"It is building. Will keep you posted.":          "true",
		"正在构建，完成后我会通知你。":                                 "true",
		"稍後回覆您。":                                         "true",
		"終わり次第ご報告します。":                                   "true",
		"後ほどお知らせいたします。":                                  "true",
		"Let me know if you want a follow up.":           "false",
		"The supplier promised to get back to you.":      "false",
		"I will not report back.":                        "false",
		"The bot prints `I'll get back to you` on start": "false",
		"完成后请告诉我。":                                       "false",
		"結果を報告しました。":                                     "false",
	})
}

func TestAPromiseIsFlaggedUnlessWorkWillBringHermesBack(t *testing.T) {
	f := newFixture(t)
	for id, session := range map[string]row{"bare": nil, "command": nil, "ended": nil, "goal": nil, "job": thread("1", "Ada"), "kept": nil} {
		f.chat(id, session, "Go", "I'll get back to you.")
	}
	f.insert("messages", row{"session_id": "kept", "role": "assistant", "content": "It passed.", "timestamp": ago(time.Minute)})
	f.write("processes.json", []row{{"session_id": "p", "command": "make", "pid": os.Getpid(), "parent_session_id": "command"}})
	f.insert("async_delegations", row{"delegation_id": "d", "parent_session_id": "ended", "state": "completed", "dispatched_at": ago(time.Hour)})
	f.insert("state_meta", row{"key": "goal:goal", "value": `{"goal": "Ship", "status": "active"}`})
	f.write("cron/jobs.json", row{"jobs": []row{{"id": "j", "origin": row{"platform": "discord", "chat_id": "20", "thread_id": "30"}}}})
	expect(t, only(sections(dutyBoard(t, f.snapshot(), noon, nil)), "promises", "finished"),
		"promises: bare/danger, command/info, ended/danger, goal/info, job/info", "finished: kept")
}
