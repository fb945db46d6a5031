package links

import "regexp"

type Rule struct{ pattern *regexp.Regexp }

func expression(prefix string) string {
	return "^" + prefix + "(.*$"
}

func NewRule(prefix string) Rule {
	return Rule{pattern: regexp.MustCompile(expression(prefix))}
}
