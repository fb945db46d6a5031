#include <stdlib.h>
#include <string.h>
#include "spooler.h"

struct job *job_new(const char *owner, int pages)
{
    struct job *job = malloc(sizeof *job);
    job->owner = strdup(owner);
    job->pages = pages;
    return job;
}

struct job *job_copy(const struct job *job)
{
    struct job *copy = malloc(sizeof *copy);
    *copy = *job;
    return copy;
}

void job_free(struct job *job)
{
    free(job->owner);
    free(job);
}

int total_pages(const struct job *job)
{
    int total = 0;
    for (; job; job = job->next)
        total += job->pages;
    return total;
}
