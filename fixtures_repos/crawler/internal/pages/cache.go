package pages

type Cache struct {
	entries map[string]int
}

func (c *Cache) Init() {
	entries := make(map[string]int)
	entries["/"] = 0
}

func (c *Cache) Hit(path string) {
	c.entries[path]++
}
