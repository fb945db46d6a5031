package lots

import "errors"

type Lot struct{ Title string }

var ErrClosed = errors.New("store is closed")

type Repo struct {
	Closed bool
	rows   []Lot
}

func (r *Repo) Find(title string) (*Lot, error) {
	if r.Closed {
		return nil, ErrClosed
	}
	for i := range r.rows {
		if r.rows[i].Title == title {
			return &r.rows[i], nil
		}
	}
	return nil, nil
}
