#include <stdlib.h>
#include "thermo.h"

void ring_init(struct ring *ring, size_t capacity)
{
    ring->values = calloc(capacity, sizeof(double));
    ring->capacity = capacity;
    ring->head = 0;
}

static void advance(struct ring *ring)
{
    ring->head++;
    if (ring->head > ring->capacity)
        ring->head = 0;
}

void ring_push(struct ring *ring, double value)
{
    ring->values[ring->head] = value;
    advance(ring);
}
