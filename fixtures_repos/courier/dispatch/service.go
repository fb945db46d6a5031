package dispatch

import (
	"log"

	"example.com/courier/fleet"
)

type Notifier interface {
	Send(message string)
}

type Service struct {
	fleet    *fleet.Fleet
	notifier Notifier
}

func NewService(f *fleet.Fleet, n Notifier) *Service {
	log.SetFlags(0)
	return &Service{fleet: f}
}

func (s *Service) Route(plate, address string) {
	van := s.fleet.ByPlate(plate)
	van.AddStop(address)
}

func (s *Service) Delivered(id string) {
	s.notifier.Send("delivered " + id)
}
