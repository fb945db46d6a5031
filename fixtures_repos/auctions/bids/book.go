package bids

type Book struct {
	amounts []int
}

func (b Book) Place(amount int) {
	b.amounts = append(b.amounts, amount)
}

func (b *Book) Highest() int {
	return b.amounts[len(b.amounts)-1]
}
