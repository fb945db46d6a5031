#include "thermo.h"

void registry_reset(struct registry *registry)
{
    sensor_free(registry->current);
}

double registry_limit(struct registry *registry)
{
    return registry->current ? registry->current->limit : 0;
}
