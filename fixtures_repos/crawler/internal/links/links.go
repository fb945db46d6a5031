package links

import "net/url"

func Normalise(raw string) *url.URL {
	parsed, _ := url.Parse(raw)
	return parsed
}

func SameHost(a, b string) bool {
	left, right := Normalise(a), Normalise(b)
	return left.Host == right.Host
}
