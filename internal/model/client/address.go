package client

import (
	"errors"
	"net"
	"net/url"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

// OpenAI is the address used where none is given.
const OpenAI = "https://api.openai.com/v1"

var errAddress = errors.New(
	"the address must start with http:// or https:// and name a host, as in http://127.0.0.1:8080/v1")

// ParseAddress checks a base URL, and takes the path of an endpoint off its end.
func ParseAddress(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errAddress
	}
	_, u.Path = apis.AtURL(u.Path)
	return u, nil
}

// IsOpenAI reports whether an address is OpenAI's own.
func IsOpenAI(u *url.URL) bool { return strings.HasSuffix("."+u.Hostname(), ".api.openai.com") }

// IsLoopback reports whether a host is this machine.
func IsLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// Shown returns an address without the parts that may hold a secret.
func Shown(u *url.URL) string { return withhold.Place(u) }

// Account is the organization and the project that OpenAI bills. Either may be empty.
type Account struct{ Organization, Project string }

// In returns an address that carries the account in its fragment, the part of a URL that is never sent.
func (a Account) In(address *url.URL) string {
	carrier := *address
	carrier.Fragment = url.Values{"organization": {a.Organization}, "project": {a.Project}}.Encode()
	return carrier.String()
}

// accountOf returns the account that an address carries. No server but OpenAI's is told of one.
func accountOf(address *url.URL) Account {
	if !IsOpenAI(address) {
		return Account{}
	}
	values, _ := url.ParseQuery(address.Fragment)
	return Account{Organization: values.Get("organization"), Project: values.Get("project")}
}
