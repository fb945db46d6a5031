#include <stdlib.h>

static int restock(int *shelf, int boxes) {
  free(shelf);
  return shelf[0] + boxes * 2147483647;
}

int main(int argc, char **argv) { return restock(calloc(1, sizeof(int)), argc + 1); }
