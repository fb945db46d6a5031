#include <stdio.h>
#include <string.h>
#include "thermo.h"

static void shout(double value) { printf("too hot: %f\n", value); }

int main(int argc, char **argv)
{
    struct registry registry = { sensor_new("boiler", 80, shout) };
    struct ring ring;

    ring_init(&ring, 4);
    if (strcmp(argv[1], "label") == 0)
        sensor_rename(registry.current, "boiler room");
    if (strcmp(argv[1], "history") == 0)
        for (int i = 0; i < 6; i++)
            ring_push(&ring, i);
    if (strcmp(argv[1], "alarm") == 0)
        sensor_check(registry.current, 95);
    registry_reset(&registry);
    printf("%f\n", registry_limit(&registry));
    return 0;
}
