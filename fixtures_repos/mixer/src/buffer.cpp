#include "desk.h"

static int frameCount(int seconds, int rate) {
    return seconds * rate / 1000;
}

void fade(int seconds, int rate) {
    float *samples = new float[frameCount(seconds, rate)];
    for (int i = 0; i < seconds * rate; ++i) samples[i] = 0.5f;
    delete[] samples;
}
