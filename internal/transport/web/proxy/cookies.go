package proxy

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"graft/internal/xslices"
)

const (
	// cookiePrefix starts the name of every cookie that any Graft sets.
	cookiePrefix = "graft-"
	// continued ends a value whose rest is in a second cookie, and that cookie's name.
	continued = "!"
	// maxCookieBytes bounds the value of one cookie. A browser drops one that passes 4,096 bytes with its name.
	maxCookieBytes = 3800
	// longCookieSeconds is the longest that browsers keep a cookie. The app ends a login by its own clock.
	longCookieSeconds = 400 * 24 * 60 * 60
)

// cookieCipher encrypts the app's cookies on their way to the browser, and decrypts them on their way back.
// A browser sends a host's cookies to every port, so all other servers on loopback receive them too.
type cookieCipher struct {
	aead cipher.AEAD
	// prefix keeps apart the cookies of proxies that run side by side.
	prefix string
}

// newCookieCipher has a key for each address, so that one app is never sent another's cookies.
func newCookieCipher(secret string, app *url.URL) cookieCipher {
	key, _ := hkdf.Key(sha256.New, []byte(secret), nil, app.String(), 32) // none of these fails with a key of this size
	block, _ := aes.NewCipher(key)
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return cookieCipher{aead: aead, prefix: fmt.Sprintf("%s%.4x-", cookiePrefix, sha256.Sum256(key))}
}

// encrypt turns one of the app's Set-Cookie lines into those that the browser gets.
func (c cookieCipher) encrypt(line string) []string {
	parts := strings.Split(line, ";")
	pair := strings.TrimSpace(parts[0])
	name := c.prefix + url.QueryEscape(cookieName(pair))
	value := base64.RawURLEncoding.EncodeToString(c.aead.Seal(nil, nil, []byte(pair), nil))
	attributes := strings.Join(append(slices.DeleteFunc(parts[1:], isReplacedAttribute), " HttpOnly"), ";")
	if len(value) <= maxCookieBytes {
		return []string{name + "=" + value + ";" + attributes}
	}
	return []string{
		name + "=" + value[:maxCookieBytes] + continued + ";" + attributes,
		name + continued + "=" + value[maxCookieBytes:] + ";" + attributes,
	}
}

// isReplacedAttribute is true of HttpOnly, which is always set, and of all that would make a browser refuse
// the cookie of an HTTPS app at a plain loopback address.
func isReplacedAttribute(attribute string) bool {
	attribute = strings.ToLower(strings.ReplaceAll(attribute, " ", ""))
	return slices.Contains([]string{"httponly", "secure", "partitioned", "samesite=none"}, attribute) || strings.HasPrefix(attribute, "domain=")
}

// decrypt gives the app's own name=value pairs for the request's cookies that this cipher encrypted.
func (c cookieCipher) decrypt(r *http.Request) (pairs []string) {
	for _, cookie := range r.Cookies() {
		if !strings.HasPrefix(cookie.Name, c.prefix) {
			continue
		}
		value, isCut := strings.CutSuffix(cookie.Value, continued)
		if rest, err := r.Cookie(cookie.Name + continued); isCut && err == nil {
			value += rest.Value
		}
		encrypted, _ := base64.RawURLEncoding.DecodeString(value) // what is not ours does not open
		if pair, err := c.aead.Open(nil, nil, encrypted, nil); err == nil {
			pairs = append(pairs, string(pair))
		}
	}
	return pairs
}

func cookieName(pair string) string {
	name, _, _ := strings.Cut(pair, "=")
	return strings.TrimSpace(name)
}

// encryptCookies replaces every cookie that a response sets: a gateway's are worth as much as the app's own.
func (p *proxy) encryptCookies(header http.Header) {
	lines := header.Values("Set-Cookie")
	header.Del("Set-Cookie")
	for _, line := range lines {
		p.setCookie(header, line)
	}
}

func (p *proxy) setCookie(header http.Header, line string) {
	header["Set-Cookie"] = append(header["Set-Cookie"], p.cookies.encrypt(line)...)
}

// withAppCookies gives a request the cookies that the app should see. A plain cookie passes too, since a script
// in the page may have set it, unless it has the name of a login: that one belongs to another server on this host.
func (p *proxy) withAppCookies(w http.ResponseWriter, r *http.Request) *http.Request {
	pairs := p.cookies.decrypt(r)
	if len(pairs) == 0 {
		pairs = p.takeOverLogin(w, r)
	}
	taken := xslices.Map(pairs, cookieName)
	for _, pair := range cookiePairs(r) {
		isLogin := holdsLogin(p.session, pair) || p.isOtherLogin(pair)
		if !isLogin && !slices.Contains(taken, cookieName(pair)) && !strings.HasPrefix(pair, cookiePrefix) {
			pairs = append(pairs, pair)
		}
	}
	r = r.Clone(r.Context())
	setCookiePairs(r.Header, pairs)
	return r
}

// takeOverLogin encrypts the plain login cookies that Graft 0.1 left in a browser, deletes them there, and gives
// their pairs. It does so once in each browser: a later one comes from a login at an app's own port on this host.
func (p *proxy) takeOverLogin(w http.ResponseWriter, r *http.Request) (pairs []string) {
	done := &http.Cookie{Name: p.cookies.prefix + "upgraded", Value: "1", Path: p.ownPath(""), MaxAge: longCookieSeconds, HttpOnly: true}
	if _, err := r.Cookie(done.Name); err == nil || p.Sample || p.session.Cookie == "" {
		return nil
	}
	http.SetCookie(w, done)
	for name, maxAge := range map[string]int{p.Slots.Session.Cookie: 0, p.Slots.Session.Remember: longCookieSeconds} {
		plain, err := r.Cookie(name)
		if err != nil {
			continue
		}
		pairs = append(pairs, plain.String())
		plain.Path, plain.MaxAge = done.Path, maxAge
		p.setCookie(w.Header(), plain.String())
		http.SetCookie(w, &http.Cookie{Name: name, Path: done.Path, MaxAge: -1})
	}
	return pairs
}
