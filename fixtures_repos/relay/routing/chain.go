package routing

import "strings"

type Filter func(string) string

var known = map[string]Filter{"trim": strings.TrimSpace, "lower": strings.ToLower}

func BuildChain(names []string) []Filter {
	chain := make([]Filter, len(names))
	for _, name := range names {
		chain = append(chain, known[name])
	}
	return chain
}

func Apply(chain []Filter, text string) string {
	for _, filter := range chain {
		text = filter(text)
	}
	return text
}
