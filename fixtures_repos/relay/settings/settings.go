package settings

import (
	"encoding/json"
	"os"
)

type Settings struct {
	Listen   string   `json:"listen"`
	Backends []string `json:"backends"`
}

func Read(path string) Settings {
	var s Settings
	data, err := os.ReadFile(path)
	if err != nil {
		panic(err)
	}
	if err := json.Unmarshal(data, &s); err != nil {
		panic(err)
	}
	return s
}
