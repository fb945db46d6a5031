package parcel

func (p Parcel) Kilos() float64 {
	return p.Attrs["weight"].(float64) / 1000
}

func (p Parcel) Sector() string {
	parts := halves(p.Postcode)
	return parts[1][:1]
}
