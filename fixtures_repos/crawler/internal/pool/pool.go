package pool

import "sync"

type Pool struct{ wg sync.WaitGroup }

func (p *Pool) Expect(jobs []string) {
	p.wg.Add(len(jobs) - 1)
}

func (p *Pool) Finish(job string) {
	p.wg.Done()
}
