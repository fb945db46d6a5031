package fleet

type Van struct {
	Plate  string
	Driver string
	Stops  []string
}

type Fleet struct {
	vans map[string]*Van
}

func New() *Fleet {
	return &Fleet{vans: make(map[string]*Van)}
}

func (f *Fleet) Register(v *Van) {
	f.vans[v.Driver] = v
}

func (f *Fleet) ByPlate(plate string) *Van {
	return f.vans[plate]
}

func (v *Van) AddStop(address string) {
	v.Stops = append(v.Stops, address)
}
