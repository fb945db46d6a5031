package lots

import (
	"strings"
	"time"
)

type Auction struct {
	clock func() time.Time
}

func New(options ...Option) *Auction {
	a := &Auction{clock: time.Now}
	for _, option := range options {
		option(a)
	}
	return a
}

func (a *Auction) Year() int {
	return a.clock().Year()
}

func Headline(repo *Repo, title string) (string, error) {
	lot, err := repo.Find(title)
	if err != nil {
		return "", err
	}
	return strings.ToUpper(lot.Title), nil
}
