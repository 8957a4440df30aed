package client

import (
	"errors"
	"net"
	"net/url"
	"strings"

	"github.com/tooltrial/tooltrial/internal/value/withhold"
	"github.com/tooltrial/tooltrial/internal/wire/apis"
)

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

// IsLoopback reports whether a host is this machine.
func IsLoopback(host string) bool { return host == "localhost" || net.ParseIP(host).IsLoopback() }

// Shown returns an address without the parts that may hold a secret.
func Shown(u *url.URL) string { return withhold.Place(u) }
