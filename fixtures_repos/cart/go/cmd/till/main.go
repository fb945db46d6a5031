package main

import (
	"os"
	"time"
)

var sales int

func sell() {
	sales++
}

func recount(depth int) int {
	return recount(depth+1) + 1
}

func main() {
	switch os.Args[1] {
	case "race":
		go sell()
		go sell()
		time.Sleep(time.Second / 10)
	case "overflow":
		recount(0)
	case "deadlock":
		<-make(chan int)
	}
}
