package pool

import (
	"math/rand"
	"time"
)

type Backoff struct {
	Base   time.Duration
	Jitter int
}

func DefaultBackoff() Backoff {
	b := Backoff{}
	b.Base = time.Second
	return b
}

func (b Backoff) Next() time.Duration {
	return b.Base + time.Duration(rand.Intn(b.Jitter))
}
