package pages

import "strings"

func titleSpan(html string) (int, int) {
	const open = "<title>"
	start := strings.Index(html, open)
	return start + len(open), strings.Index(html, "<\\title>")
}

func Title(html string) string {
	from, to := titleSpan(html)
	return html[from:to]
}
