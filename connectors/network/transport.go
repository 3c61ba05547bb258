package network

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"os"
)

// Transport trusts the PEM certificates in caFile, if one is named, beside the system's.
func Transport(caFile string) (http.RoundTripper, error) {
	transport := http.DefaultTransport.(*http.Transport).Clone()
	if caFile == "" {
		return transport, nil
	}
	certificates, err := os.ReadFile(caFile)
	if err != nil {
		return nil, fmt.Errorf("reading the CA file: %w", err)
	}
	roots, err := x509.SystemCertPool()
	if err != nil {
		return nil, fmt.Errorf("reading the system's certificates: %w", err)
	}
	if !roots.AppendCertsFromPEM(certificates) {
		return nil, fmt.Errorf("the CA file %s holds no PEM certificate", caFile)
	}
	transport.TLSClientConfig = &tls.Config{RootCAs: roots}
	return transport, nil
}

// SingleUse gives each request a new HTTP/1.1 connection: Go resends a write over HTTP/2 or a reused one.
func SingleUse(transport http.RoundTripper) http.RoundTripper {
	network, ok := transport.(*http.Transport)
	if !ok {
		return transport
	}
	network = network.Clone()
	network.DisableKeepAlives = true
	network.Protocols = new(http.Protocols)
	network.Protocols.SetHTTP1(true)
	if network.TLSClientConfig != nil {
		network.TLSClientConfig.NextProtos = nil // the clone inherits an offer of HTTP/2
	}
	return network
}

// CertificateCure says what mends a host's untrusted certificate, which is a CA file only for an unknown authority.
func CertificateCure(err error, host string) string {
	if _, ok := errors.AsType[x509.HostnameError](err); ok {
		return "connect with a host name that it lists, or have it issued for " + host
	}
	if invalid, ok := errors.AsType[x509.CertificateInvalidError](err); ok && invalid.Reason == x509.Expired {
		return "have it renewed, or set this machine's clock"
	}
	return "if a private CA signed it, give that CA's certificate to graft connect --ca-file"
}

// Innermost drops the wrappers of a request's error, which only repeat the address.
func Innermost(err error) error {
	for errors.Unwrap(err) != nil {
		err = errors.Unwrap(err)
	}
	return err
}

// NoRedirects is a CheckRedirect that follows none, so that a secret goes to one address only.
func NoRedirects(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
