package proxy_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"graft/internal/testkit"
)

// frontProxy is an HTTPS proxy for which docs/deploy has a configuration.
type frontProxy struct {
	variable, file string
	// command completes the configuration for a folder that holds cert.pem and key.pem, and gives the arguments that run it.
	command func(configuration, dir, port string) (string, []string)
}

var frontProxies = []frontProxy{
	{"GRAFT_TEST_CADDY", "Caddyfile", func(configuration, dir, port string) (string, []string) {
		site := fmt.Sprintf(".localhost:%s {\n\ttls %s/cert.pem %[2]s/key.pem", port, dir)
		options := "{\n\tadmin off\n\tauto_https off\n\tskip_install_trust\n\tdefault_bind 127.0.0.1\n\tpersist_config off\n}\n"
		return options + strings.ReplaceAll(configuration, ".example.org {", site), []string{"run", "--config", dir + "/Caddyfile"}
	}},
	{"GRAFT_TEST_NGINX", "nginx.conf", func(configuration, dir, port string) (string, []string) {
		servers := strings.NewReplacer("listen 443", "listen 127.0.0.1:"+port, ".example.org;", ".localhost;",
			"/etc/ssl/certs/example.org.pem", dir+"/cert.pem", "/etc/ssl/private/example.org.key", dir+"/key.pem").Replace(configuration)
		for _, kind := range []string{"client_body", "proxy", "fastcgi", "uwsgi", "scgi"} {
			servers += fmt.Sprintf("%s_temp_path %s/%[1]s;\n", kind, dir)
		}
		whole := fmt.Sprintf("daemon off; master_process off; pid %s/pid; events {} http { access_log off;\n%s}", dir, servers)
		return whole, []string{"-e", "stderr", "-c", dir + "/nginx.conf"}
	}},
}

// TestTheShippedConfigurationsFallBack runs each program that the environment names, as in GRAFT_TEST_CADDY=caddy.
func TestTheShippedConfigurationsFallBack(t *testing.T) {
	for _, front := range frontProxies {
		t.Run(front.file, func(t *testing.T) {
			if os.Getenv(front.variable) == "" {
				t.Skipf("needs the program: set %s", front.variable)
			}
			testFallback(t, front)
		})
	}
}

func testFallback(t *testing.T, front frontProxy) {
	var posts atomic.Int32
	s := newTeamSite(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if r.Method == http.MethodPost {
			posts.Add(1)
		}
		if r.URL.Query().Has("fail") {
			w.WriteHeader(http.StatusInternalServerError)
		}
		host, _, _ := net.SplitHostPort(r.Host)
		fmt.Fprintln(w, r.Method, r.RequestURI, len(body), host, r.Header.Get("X-Forwarded-For"), r.Header.Get("X-Forwarded-Proto"), r.Header.Get("Cookie"))
	})
	var state atomic.Value
	state.Store("well")
	graft := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case state.Load() == "hung":
			<-r.Context().Done()
		case state.Load() == "dying" && r.Method == http.MethodPost:
			s.ServeHTTP(httptest.NewRecorder(), r)
			panic(http.ErrAbortHandler)
		default:
			w.Header().Set("Through", "graft")
			s.ServeHTTP(w, r)
		}
	}))
	defer graft.Close()
	send := front.start(t, graft, s.upstream)

	const size = 3 << 20
	expect := func(when, through string) {
		t.Helper()
		posts.Store(0)
		for method, size := range map[string]int{"GET": 0, "POST": size} {
			response, text := send(method, "/a%2Fb?c=d", size)
			want := fmt.Sprintln(method, "/a%2Fb?c=d", size, "kanboard.localhost 127.0.0.1 https KB_SID=dana")
			if text != want || response.Header.Get("Through") != through {
				t.Errorf("%s, a %s through %q got %d %q", when, method, response.Header.Get("Through"), response.StatusCode, text)
			}
		}
		if response, _ := send("POST", "/?fail", size); response.StatusCode != http.StatusInternalServerError || posts.Load() != 2 {
			t.Errorf("%s, two forms arrived %d times, and the app's failure became %d", when, posts.Load(), response.StatusCode)
		}
	}
	expect("while Graft is well", "graft")

	state.Store("dying")
	posts.Store(0)
	if response, _ := send("POST", "/", 10); response.StatusCode != http.StatusBadGateway || posts.Load() != 1 {
		t.Errorf("a form during which Graft died arrived %d times, and got %d", posts.Load(), response.StatusCode)
	}

	state.Store("hung")
	expect("while Graft hangs", "")
	state.Store("well")
	eventually(t, "Graft is used again", func() bool {
		response, _ := send("GET", "/", 0)
		return response.Header.Get("Through") != ""
	})
	s.Drain()
	expect("while Graft stops", "")
	graft.Close()
	expect("with Graft gone", "")
	posts.Store(0)
	if response, _ := send("POST", "/kb/__graft/call", 10); response.StatusCode < http.StatusInternalServerError || posts.Load() != 0 {
		t.Errorf("an open page's request reached the app %d times, and got %d", posts.Load(), response.StatusCode)
	}
}

// start runs the program until the test ends, and gives what sends it a request with a body of some size.
func (f frontProxy) start(t *testing.T, graft, app *httptest.Server) func(method, path string, size int) (http.Response, string) {
	dir, spare := t.TempDir(), httptest.NewTLSServer(nil)
	address := spare.Listener.Addr().String()
	spare.Close()
	_, port, _ := net.SplitHostPort(address)
	shipped, err := os.ReadFile(testkit.Repository("docs/deploy/" + f.file))
	if err != nil {
		t.Fatal(err)
	}
	ours, theirs := graft.Listener.Addr().String(), app.Listener.Addr().String()
	configuration, arguments := f.command(strings.NewReplacer("127.0.0.1:8462", ours, "127.0.0.1:8463", ours, "127.0.0.1:8080", theirs).Replace(string(shipped)), dir, port)
	key, _ := x509.MarshalPKCS8PrivateKey(spare.TLS.Certificates[0].PrivateKey)
	for name, content := range map[string][]byte{
		f.file:     []byte(configuration),
		"cert.pem": pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: spare.Certificate().Raw}),
		"key.pem":  pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
	} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	program := exec.CommandContext(t.Context(), os.Getenv(f.variable), arguments...)
	program.Env, program.Stderr = []string{"HOME=" + dir}, t.Output()
	if err := program.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = program.Wait() }) // the test's end has killed it
	dial := func(context.Context, string, string) (net.Conn, error) { return net.Dial("tcp", address) }
	eventually(t, "the program listens", func() bool {
		connection, err := dial(t.Context(), "", "")
		return err == nil && connection.Close() == nil
	})

	// Caddy picks the certificate by the name that the client asks for.
	secure := spare.Client().Transport.(*http.Transport).TLSClientConfig
	client := &http.Client{Timeout: 20 * time.Second, Transport: &http.Transport{DialContext: dial, TLSClientConfig: &tls.Config{RootCAs: secure.RootCAs, ServerName: "example.com"}}}
	return func(method, path string, size int) (http.Response, string) {
		request, _ := http.NewRequest(method, "https://kanboard.localhost:"+port+path, strings.NewReader(strings.Repeat("x", size)))
		request.Header.Set("Cookie", "KB_SID=dana")
		request.Header.Set("X-Forwarded-For", "203.0.113.9") // a visitor's own word for it must not arrive
		response, err := client.Do(request)
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		text, _ := io.ReadAll(response.Body)
		return *response, string(text)
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(30 * time.Second); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}
