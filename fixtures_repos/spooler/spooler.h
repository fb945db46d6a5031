struct job { char *owner; int pages; struct job *next; };

struct job *job_new(const char *owner, int pages);
struct job *job_copy(const struct job *job);
void job_free(struct job *job);
int total_pages(const struct job *job);
int sheets(int pages);
