package main

import (
	"fmt"
	"os"

	"example.com/crawler/internal/links"
	"example.com/crawler/internal/pages"
	"example.com/crawler/internal/pool"
)

func main() {
	switch os.Args[1] {
	case "host":
		fmt.Println(links.SameHost("https://example.com/", "://example.com/a"))
	case "wait":
		jobs := []string{"/a", "/b"}
		var workers pool.Pool
		workers.Expect(jobs)
		for _, job := range jobs {
			workers.Finish(job)
		}
	case "filter":
		fmt.Println(links.NewRule("/docs"))
	case "cache":
		cache := &pages.Cache{}
		cache.Init()
		cache.Hit("/")
	case "title":
		fmt.Println(pages.Title("<title>Home</title>"))
	case "retry":
		fmt.Println(pool.DefaultBackoff().Next())
	}
}
