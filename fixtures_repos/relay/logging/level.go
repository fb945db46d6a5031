package logging

import (
	"fmt"
	"strings"
)

var levels = map[string]int{"debug": 0, "info": 1}

func clean(raw string) string {
	return strings.ToUpper(raw)
}

func parse(name string) (int, error) {
	level, ok := levels[name]
	if !ok {
		return 0, fmt.Errorf("unknown log level %q", name)
	}
	return level, nil
}

func MustLevel(raw string) int {
	level, err := parse(clean(raw))
	if err != nil {
		panic(err)
	}
	return level
}
