#include <stddef.h>

struct sensor { char *name; double limit; void (*on_alarm)(double); };
struct ring { double *values; size_t capacity; size_t head; };
struct registry { struct sensor *current; };

struct sensor *sensor_new(const char *name, double limit, void (*on_alarm)(double));
void sensor_rename(struct sensor *sensor, const char *name);
void sensor_check(struct sensor *sensor, double value);
void sensor_free(struct sensor *sensor);
void ring_init(struct ring *ring, size_t capacity);
void ring_push(struct ring *ring, double value);
void registry_reset(struct registry *registry);
double registry_limit(struct registry *registry);
