package channel

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"html"
	"net"
	netmail "net/mail"
	"net/textproto"
	"net/url"
	"strconv"
	"strings"

	"github.com/wneessen/go-mail"

	"graft/blueprint"
	"graft/connectors"
)

const (
	relayPort       = 25
	implicitTLSPort = 465
	submissionPort  = 587
)

// mailServer is where mail is handed in.
type mailServer struct {
	host string
	port int
	// implicitTLS says that the connection begins with TLS, instead of changing to it with STARTTLS.
	implicitTLS, loopback bool
}

// parseMailServer reads HOST, HOST:PORT, or either after smtp:// or smtps://.
func parseMailServer(value string) (mailServer, error) {
	if strings.ContainsAny(value, "@?#") {
		return mailServer{}, errSecretInServer()
	}
	if !strings.Contains(value, "://") {
		value = "smtp://" + value
	}
	invalid := blueprint.Say("Give the mail server's name and port, such as smtp.example.org:587.").Err()
	address, err := url.Parse(value)
	if err != nil || address.Hostname() == "" || strings.Trim(address.Path, "/") != "" {
		return mailServer{}, invalid
	}
	usual, known := map[string]int{"smtp": submissionPort, "smtps": implicitTLSPort}[address.Scheme]
	port, err := strconv.ParseUint(cmp.Or(address.Port(), strconv.Itoa(usual)), 10, 16)
	if !known || err != nil || port == 0 {
		return mailServer{}, invalid
	}
	return mailServer{
		host: address.Hostname(), port: int(port),
		implicitTLS: address.Scheme == "smtps" || port == implicitTLSPort, loopback: connectors.IsLoopback(address),
	}, nil
}

func (s Sender) mail(ctx context.Context, settings Settings, message Message) *Failure {
	server, _ := parseMailServer(settings["server"])
	err := s.handIn(ctx, server, settings, compose(settings, message))
	reply, replied := errors.AsType[*textproto.Error](err)
	_, refused := errors.AsType[*mail.SendError](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return connectionFailure(server.host, ctx.Err())
	case replied && reply.Code/10 == 53: // the replies about logging in
		return &Failure{Sentence: refusedSecret(server.host), Detail: reply.Error()}
	case replied || refused:
		return &Failure{Sentence: refusedMessage(server.host), Detail: err.Error()}
	case strings.Contains(err.Error(), "does not support STARTTLS"): // go-mail has no value for it
		return &Failure{Sentence: blueprint.Say("{host} offers no encryption, so nothing was sent.", "host", server.host)}
	}
	return connectionFailure(server.host, err)
}

func (s Sender) handIn(ctx context.Context, server mailServer, settings Settings, letter *mail.Msg) error {
	security := cmp.Or(s.TLS, &tls.Config{}).Clone()
	security.ServerName = server.host
	// This machine may be reached with no encryption at all, and its servers usually sign their own certificates.
	security.InsecureSkipVerify = server.loopback
	dial := func(_ context.Context, network, _ string) (net.Conn, error) {
		connection, err := s.dial(ctx, network, net.JoinHostPort(server.host, strconv.Itoa(server.port)))
		if err != nil {
			return nil, err
		}
		// go-mail heeds the context only while it dials, and leaves the connection open when a login fails.
		context.AfterFunc(ctx, func() { _ = connection.Close() })
		if server.implicitTLS {
			return tls.Client(connection, security), nil
		}
		return connection, nil
	}
	options := []mail.Option{mail.WithDialContextFunc(dial), mail.WithTLSConfig(security), mail.WithTimeout(Timeout), mail.WithoutNoop(), mail.WithoutRset()}
	switch {
	case server.implicitTLS:
		options = append(options, mail.WithSSL())
	case server.loopback || server.port == relayPort && settings["password"] == "":
		options = append(options, mail.WithTLSPolicy(mail.TLSOpportunistic))
	}
	if settings["password"] != "" {
		options = append(options, mail.WithUsername(settings["user"]), mail.WithPassword(settings["password"]),
			mail.WithOpportunisticSMTPAuth(mail.SMTPAuthPlain, mail.SMTPAuthLogin, mail.SMTPAuthSCRAMSHA256, mail.SMTPAuthCramMD5))
	}
	client, err := mail.NewClient(server.host, options...)
	if err != nil {
		return err
	}
	if err := client.DialWithContext(ctx); err != nil {
		return err
	}
	defer client.Close() // a server that has taken the mail may hang up as it likes
	return client.Send(letter)
}

var (
	mailText = plainText(breakLinks, 200_000, 1000)
	mailHTML = markup{
		escape: func(text string) string { return html.EscapeString(breakLinks(text)) }, bold: boldHTML, link: linkHTML, newline: "<br>\n",
	}
)

func compose(settings Settings, message Message) *mail.Msg {
	from, _ := netmail.ParseAddress(settings["from"])
	to, _ := netmail.ParseAddressList(settings["to"])
	letter := mail.NewMsg(mail.WithNoDefaultUserAgent())
	letter.FromMailAddress(from)
	letter.ToMailAddress(to...)
	letter.Subject(breakLinks(message.title()))
	letter.SetMessageIDWithValue(message.ID + from.Address[strings.LastIndex(from.Address, "@"):])
	letter.SetGenHeader("Auto-Submitted", "auto-generated") // no out-of-office replies
	rows := message.rows(mailText)
	letter.SetBodyString(mail.TypeTextPlain, message.write(mailText, rows...)+"\n")
	page := `<!doctype html><div dir="auto" style="font:15px/1.6 sans-serif">` + message.write(mailHTML, rows...) + "</div>"
	if digest := message.Notices[0].HTML; digest != "" {
		page = digest
	}
	letter.AddAlternativeString(mail.TypeTextHTML, page)
	return letter
}
