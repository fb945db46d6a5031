module example.com/auctions

go 1.19
