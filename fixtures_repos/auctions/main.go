package main

import (
	"fmt"
	"os"
	"time"

	"example.com/auctions/bids"
	"example.com/auctions/lots"
)

func main() {
	switch os.Args[1] {
	case "winner":
		book := &bids.Book{}
		book.Place(10)
		fmt.Println(book.Highest())
	case "lot":
		fmt.Println(lots.Headline(&lots.Repo{}, "vase"))
	case "clock":
		fmt.Println(lots.New(lots.WithClock(time.Now)).Year())
	case "page":
		fmt.Println(bids.Page([]int{1, 2, 3}, 1))
	}
}
