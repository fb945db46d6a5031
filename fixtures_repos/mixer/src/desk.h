#pragma once
#include <string>
#include <vector>

struct Track {
    std::string name;
    int gain = 0;
};

class Desk {
public:
    void add(const std::string &name);
    void selectLast();
    Track *find(const std::string &name);
    int selectedGain() const;
    void solo(const std::string &name);

private:
    std::vector<Track> tracks_;
    Track *selected_ = nullptr;
};

void fade(int seconds, int rate);
