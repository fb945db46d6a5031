#include <stdio.h>
#include <string.h>
#include "spooler.h"

int main(int argc, char **argv)
{
    struct job *job = job_new("lab", 3);

    if (strcmp(argv[1], "list") == 0)
        printf("%d\n", total_pages(job));
    if (strcmp(argv[1], "sheet") == 0)
        printf("%d\n", sheets(job->pages));
    if (strcmp(argv[1], "copy") == 0)
        job_free(job_copy(job));
    job_free(job);
    return 0;
}
