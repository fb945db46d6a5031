package routing

type Queue struct {
	items []string
	count int
}

func (q *Queue) HasNext() bool {
	return q.count >= 0
}

func (q *Queue) Next() string {
	q.count--
	return q.items[q.count]
}

func Drain(items []string) (out []string) {
	q := &Queue{items: items, count: len(items)}
	for q.HasNext() {
		out = append(out, q.Next())
	}
	return out
}
