package hermes

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var (
	code     = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	listItem = regexp.MustCompile(`^(([-*•]|\w[.)])\s|[・①-⑳]|[0-9０-９A-Z一二三四五][、．）])`)
	// A question mark may be followed by closing marks, emoji or a short aside in brackets.
	question = regexp.MustCompile(`[?？؟][^\pL\pN]*([(（][^()（）]*[)）][^\pL\pN]*)?$`)
)

func anyOf(patterns ...string) *regexp.Regexp { return regexp.MustCompile(strings.Join(patterns, "|")) }

var englishHandOffs = []string{
	"let me know which", "let me know what", "let me know when", "let me know whether", "let me know how", "let me know once",
	"let me know your", "tell me which", "tell me what", "tell me when", "tell me whether", "tell me how",
	"please confirm", "please choose", "please pick", "please approve", "please review", "please send", "please provide",
	"please reply", "please decide", "once you confirm", "once you approve", "once you decide",
	"say the word", "over to you", "your call", "your move", "your turn",
	"waiting for you", "waiting on you", "awaiting your", "need your", "needs your", "i need you to", "ready for your",
}

// cjkHandOff matches a request for the reader's next step in Chinese, in both of its scripts, and then in Japanese.
var cjkHandOff = anyOf(
	`(^|[^申邀])([请請]|麻[烦煩])[你您]?[先再]?(确认|確認|[选選]|回[复覆]|告[诉訴]我|告知|提供|[决決]定|批准|[审審][核阅閱批]|指示|[过過]目)`,
	`(等待?|需要|由|待)[你您]的?[来來]?(确认|確認|[选選][择擇]|回[复覆]|[决決]定|批准|提供|指示|消息|拍板|答[复覆])`,
	`(确认|確認|同意|批准)[后後][，,]?我(就|再|[会會]|[将將])|[你您][说說]了算|[吗嗎][。\s]*$`,

	`(確認|返信|返答|回答|選択|指示|承認|判断|検討|提供|共有|指定|決定|お選び|お知らせ|お決め)(して)?を?(ください|下さい|お願い|いただけ)`,
	`(教えて|選んで|決めて|送って|知らせて)(ください|下さい|いただけ|もらえ)`,
	`(返事|返信|返答|回答|指示|承認|確認|判断|連絡)を?お?待ち?(して|って)(い|お)|(ます|です|ましょう|でしょう)か[。\s]*$`,
)

// courtesy matches the offers of more help with which a finished reply often closes, to the end of their sentence.
var courtesy = anyOf(
	`(如果?|若)[你您]?[还還]?(有|需要)(任何|其他|其它|[别別]的)?(需要|[问問][题題]|疑[问問]|[帮幫]助)[^。！!？?]*`,
	`有(任何|其他)?(需要|[问問][题題]|疑[问問])[，,]?[请請]?[随隨][时時][^。！!？?]*`,
	`(何か|なにか|他に|ほかに|不明|質問|必要)[^。！!？?]*(あれば|ありましたら|ございましたら|でしたら)[^。！!？?]*`,
)

// englishPromise matches, in lower case, Hermes' word that it will write again unasked.
var englishPromise = anyOf(
	`\b(i['’]ll|i will|i['’]m going to|and|then|will) (\w+ly |also |now )?(get back to you|(let|ping|notify|update|message|alert|tell) you (know|when|once|as soon|if|after)|keep you (posted|updated))\b`,
	`\b(i['’]ll|i will|i['’]m going to)( [^.!?]* and)? (\w+ly |also |now )?((report|check|circle|come|be|be right) back|follow up|(ping|notify|update) you|keep (an eye|watching|monitoring))\b`,
)

var cjkPromise = anyOf(
	`(稍[后後]|回[头頭]|晚[点點些]|一[会會]儿?|待[会會]|完成?了?之?[后後]|[结結]束之?[后後]|好了|有了?([结結]果|消息|[进進]展)|到[时時]|我[会會]|我[将將])[^。！!？?请請]{0,16}`+
		`((告[诉訴]|通知|回[复覆]|提醒|[联聯][系絡繫])[你您]|[汇匯彙回][报報])`,

	`(後ほど|のちほど|後で|あとで|追って|改めて|次第|たら|後に)[^。！!？?]{0,20}(報告|連絡|お知らせ|お伝え|共有|通知)(いた|致)?します`,
)

// handsOver says whether a reply ends by asking for something: a question in any language, or a hand-off in English, Chinese or Japanese.
// A list of options after the question does not hide it.
func handsOver(reply string) bool {
	for _, line := range slices.Backward(strings.Split(withoutCode(reply), "\n")) {
		line = strings.TrimSpace(line)
		if asks(line) {
			return true
		}
		if line != "" && !listItem.MatchString(line) {
			return false
		}
	}
	return false
}

// Thousands of replies are judged at each reading, so a quick test comes before each pattern.
func asks(line string) bool {
	line = strings.ToLower(ending(line))
	return strings.ContainsAny(line, "?？؟") && question.MatchString(line) ||
		slices.ContainsFunc(englishHandOffs, func(phrase string) bool { return holdsPhrase(line, phrase) }) ||
		hasCJK(line) && cjkHandOff.MatchString(courtesy.ReplaceAllString(line, ""))
}

// holdsPhrase tells "your call" from "your callback".
func holdsPhrase(line, phrase string) bool {
	_, rest, found := strings.Cut(line, phrase)
	return found && (rest == "" || rest[0] < 'a' || rest[0] > 'z' || strings.HasSuffix(phrase, " you"))
}

// promisesReturn looks only at a reply's end, since what it announces earlier it often goes on to deliver.
func promisesReturn(reply string) bool {
	end := strings.ToLower(ending(withoutCode(reply)))
	inFuture := strings.Contains(end, "ll ") || strings.Contains(end, "going to")
	return inFuture && englishPromise.MatchString(end) || hasCJK(end) && cjkPromise.MatchString(end)
}

func hasCJK(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana) })
}

// isSilence says that Hermes chose not to answer, and so sent nothing.
func isSilence(reply string) bool {
	return slices.Contains([]string{"[SILENT]", "SILENT", "NO_REPLY", "NO REPLY"}, strings.Trim(reply, " \n.*"))
}

func withoutCode(reply string) string {
	if !strings.Contains(reply, "`") {
		return reply
	}
	return code.ReplaceAllString(reply, "code")
}
