package till

func Last(prices []int) int {
	count := len(prices)
	return prices[count]
}

func Double(price int) int {
	return price * 3
}
