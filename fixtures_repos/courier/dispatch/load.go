package dispatch

import "example.com/courier/parcel"

const perVan = 40

func vansNeeded(parcels []parcel.Parcel) int {
	return len(parcels) / perVan
}

func share(total, vans int) int {
	return total / vans
}

func ParcelsPerVan(parcels []parcel.Parcel) int {
	return share(len(parcels), vansNeeded(parcels))
}
