package main

import (
	"fmt"
	"os"

	"example.com/relay/logging"
	"example.com/relay/routing"
	"example.com/relay/settings"
)

func main() {
	switch os.Args[1] {
	case "chain":
		fmt.Println(routing.Apply(routing.BuildChain([]string{"trim"}), " Hi "))
	case "shard":
		for _, key := range []string{"a", "b", "c", "d"} {
			fmt.Println(routing.Pick([]string{"x", "y", "z"}, key))
		}
	case "config":
		fmt.Println(routing.Primary(settings.Read("relay.json").Backends))
	case "level":
		fmt.Println(logging.MustLevel("Info"))
	case "queue":
		fmt.Println(routing.Drain([]string{"a"}))
	}
}
