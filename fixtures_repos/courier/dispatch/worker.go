package dispatch

type Worker struct {
	events chan string
}

func NewWorker() *Worker {
	return &Worker{events: make(chan string, 8)}
}

func (w *Worker) Start() {
	defer close(w.events)
	w.emit("started")
}

func (w *Worker) Finish() {
	w.emit("finished")
}

func (w *Worker) emit(event string) {
	w.events <- event
}
