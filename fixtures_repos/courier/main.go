package main

import (
	"fmt"
	"os"

	"example.com/courier/dispatch"
	"example.com/courier/fleet"
	"example.com/courier/parcel"
)

type console struct{}

func (console) Send(message string) { fmt.Println(message) }

func main() {
	vans := fleet.New()
	vans.Register(&fleet.Van{Plate: "AB12", Driver: "d-7"})
	service := dispatch.NewService(vans, console{})
	item := parcel.Parse("LS1 4AP,1200")
	switch os.Args[1] {
	case "route":
		service.Route("AB12", "1 High Street")
	case "notify":
		service.Delivered("p-1")
	case "weight":
		fmt.Println(item.Kilos())
	case "drain":
		worker := dispatch.NewWorker()
		worker.Start()
		worker.Finish()
	case "split":
		fmt.Println(dispatch.ParcelsPerVan([]parcel.Parcel{item}))
	case "zone":
		fmt.Println(item.Sector())
	}
}
