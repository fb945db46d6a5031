#include "desk.h"

int main(int, char **argv) {
    std::string command = argv[1];
    Desk desk;
    desk.add("drums");
    if (command == "solo") desk.solo("drums");
    if (command == "fade") fade(2, 8000);
    desk.selectLast();
    desk.add("bass");
    return desk.selectedGain();
}
