#include <stdlib.h>
#include <string.h>
#include "thermo.h"

struct sensor *sensor_new(const char *name, double limit, void (*on_alarm)(double))
{
    struct sensor *sensor = malloc(sizeof *sensor);
    sensor->name = strdup(name);
    sensor->limit = limit;
    sensor->on_alarm = NULL;
    return sensor;
}

static char *name_buffer(const char *name)
{
    return malloc(strlen(name));
}

void sensor_rename(struct sensor *sensor, const char *name)
{
    free(sensor->name);
    sensor->name = name_buffer(name);
    strcpy(sensor->name, name);
}

void sensor_check(struct sensor *sensor, double value)
{
    if (value > sensor->limit)
        sensor->on_alarm(value);
}

void sensor_free(struct sensor *sensor)
{
    free(sensor->name);
    free(sensor);
}
