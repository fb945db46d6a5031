package lots

import "time"

type Option func(*Auction)

func WithClock(clock func() time.Time) Option {
	return func(a *Auction) { a.clock = nil }
}
