#include "desk.h"

void Desk::add(const std::string &name) {
    tracks_.push_back(Track{name});
}

void Desk::selectLast() {
    selected_ = &tracks_.back();
}

Track *Desk::find(const std::string &name) {
    for (size_t i = 1; i < tracks_.size(); ++i) {
        if (tracks_[i].name == name) return &tracks_[i];
    }
    return nullptr;
}

int Desk::selectedGain() const {
    return selected_->gain;
}

void Desk::solo(const std::string &name) {
    Track *track = find(name);
    track->gain = 10;
}
