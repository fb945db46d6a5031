package parcel

import "strings"

type Parcel struct {
	Postcode string
	Attrs    map[string]interface{}
}

func Parse(line string) Parcel {
	fields := strings.Split(line, ",")
	attrs := map[string]interface{}{}
	attrs["weight"] = fields[1]
	return Parcel{Postcode: fields[0], Attrs: attrs}
}

func halves(code string) []string {
	return strings.Split(code, "-")
}
