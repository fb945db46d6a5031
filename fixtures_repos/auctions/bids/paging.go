package bids

func bounds(number, size int) (int, int) {
	return number * size, number*size + size
}

func Page(amounts []int, number int) []int {
	start, end := bounds(number, 2)
	return amounts[start:end]
}
