package channel

import (
	"crypto/tls"
	"io"
	"log"
	"mime"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptest"
	"net/mail"
	"net/textproto"
	"slices"
	"strings"
	"testing"
)

var quiet = log.New(io.Discard, "", 0)

func mailSettings(server string) Settings {
	return Settings{"server": server, "from": "Graft <graft@example.org>", "to": "dana@example.org, Zoë <zoe@example.org>"}
}

// smtpServer takes one connection, and keeps what it was told.
type smtpServer struct {
	// certificate is offered with STARTTLS, or from the start if implicit.
	certificate *tls.Config
	implicit    bool
	refuseLogin bool

	clear, letter string
	recipients    int
	loggedIn      bool
}

// serve gives a function that waits for the connection to end.
func (s *smtpServer) serve(t *testing.T) (net.Listener, func()) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if connection, err := listener.Accept(); err == nil {
			s.talk(connection)
			_ = connection.Close()
		}
	}()
	return listener, func() { _ = listener.Close(); <-done }
}

func (s *smtpServer) talk(connection net.Conn) {
	peer, secure := textproto.NewConn(connection), s.implicit
	if secure {
		peer = textproto.NewConn(tls.Server(connection, s.certificate))
	}
	for reply := "220 ready"; peer.PrintfLine("%s", reply) == nil; {
		line, err := peer.ReadLine()
		if err != nil {
			return
		}
		if !secure {
			s.clear += line + "\n"
		}
		reply = "250 ok"
		switch verb, _, _ := strings.Cut(line, " "); {
		case verb == "EHLO" && s.certificate != nil && !secure:
			reply = "250-hello\r\n250 STARTTLS"
		case verb == "EHLO":
			reply = "250-hello\r\n250 AUTH PLAIN"
		case verb == "STARTTLS":
			_ = peer.PrintfLine("220 go on")
			peer, secure = textproto.NewConn(tls.Server(connection, s.certificate)), true
			_, _ = peer.ReadLine()
			reply = "250-hello\r\n250 AUTH PLAIN"
		case verb == "AUTH" && s.refuseLogin:
			reply = "535 wrong: " + line + " " + secret
		case verb == "AUTH":
			s.loggedIn, reply = true, "235 ok"
		case verb == "RCPT":
			s.recipients++
		case verb == "DATA":
			_ = peer.PrintfLine("354 go on")
			letter, _ := peer.ReadDotBytes()
			s.letter = string(letter)
		case verb == "QUIT":
			return // with no goodbye, which must not count as a failure
		}
	}
}

// deliverMail gives the HTML part of a mail, having checked its headers and its text part.
func deliverMail(t *testing.T, message Message) shown {
	t.Helper()
	server := &smtpServer{}
	listener, wait := server.serve(t)
	failure := send(t, Sender{}, "email", mailSettings(listener.Addr().String()), message)
	wait()
	letter, err := mail.ReadMessage(strings.NewReader(server.letter))
	if failure != nil || err != nil || server.recipients != 2 {
		t.Fatal(failure, err, server.recipients)
	}
	for name := range letter.Header {
		require(t, slices.Contains([]string{"From", "To", "Subject", "Date", "Message-Id", "Mime-Version", "Content-Type", "Auto-Submitted"}, name), name)
	}
	subject, _ := new(mime.WordDecoder).DecodeHeader(letter.Header.Get("Subject"))
	require(t, strings.ReplaceAll(subject, zeroWidthSpace, "") == message.title(), subject)
	_, parameters, _ := mime.ParseMediaType(letter.Header.Get("Content-Type"))
	parts := multipart.NewReader(letter.Body, parameters["boundary"])
	var bodies []string
	for _, want := range []string{"text/plain", "text/html"} {
		part, err := parts.NextPart()
		if err != nil || !strings.HasPrefix(part.Header.Get("Content-Type"), want) {
			t.Fatalf("it has no %s part: %v", want, err)
		}
		body, _ := io.ReadAll(part)
		bodies = append(bodies, string(body))
	}
	require(t, strings.Contains(bodies[0], taskLink) && !strings.Contains(bodies[0], "evil.test"), bodies[0])
	return readHTML(bodies[1])
}

func TestAPasswordIsSentOnlyEncrypted(t *testing.T) {
	web := httptest.NewTLSServer(nil) // for its certificate, which is for example.com
	web.Close()
	trusting := web.Client().Transport.(*http.Transport).TLSClientConfig
	for _, c := range []struct {
		name, address string
		server        smtpServer
		trust         *tls.Config
		want          string
	}{
		{"STARTTLS", "example.com", smtpServer{certificate: web.TLS}, trusting, ""},
		{"TLS by port", "example.com:465", smtpServer{certificate: web.TLS, implicit: true}, trusting, ""},
		{"TLS by scheme", "smtps://example.com:2465", smtpServer{certificate: web.TLS, implicit: true}, trusting, ""},
		{"this machine", "localhost:1025", smtpServer{}, nil, ""},
		{"no STARTTLS", "example.com", smtpServer{}, trusting, "offers no encryption"},
		{"no STARTTLS on a relay", "example.com:25", smtpServer{}, trusting, "offers no encryption"},
		{"unknown certificate", "example.com", smtpServer{certificate: web.TLS}, nil, "not trusted"},
		{"another's certificate", "smtps://mail.test", smtpServer{certificate: web.TLS, implicit: true}, trusting, "not trusted"},
		{"wrong password", "example.com", smtpServer{certificate: web.TLS, refuseLogin: true}, trusting, "refused the password"},
	} {
		t.Run(c.name, func(t *testing.T) {
			listener, wait := c.server.serve(t)
			settings := mailSettings(c.address)
			settings["user"], settings["password"] = "dana", secret
			failure := send(t, Sender{Dial: dialing(listener), TLS: c.trust}, "email", settings, burst("a", "b"))
			wait()
			if sent := c.server.letter != ""; sent != (c.want == "") || sent != c.server.loggedIn || sent != (failure == nil) {
				t.Fatalf("sent: %v, logged in: %v, %+v", sent, c.server.loggedIn, failure)
			}
			if failure != nil && (!strings.Contains(failure.Sentence.Text, c.want) || strings.Contains(failure.Detail, "s3cr3t") || strings.Contains(failure.Detail, "AGRhbmE")) {
				t.Errorf("got %+v", failure)
			}
			if strings.Contains(c.server.clear, "AUTH") && c.name != "this machine" {
				t.Errorf("the network saw %q", c.server.clear)
			}
		})
	}
}
