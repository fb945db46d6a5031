#include "spooler.h"

static int pages_per_sheet(int paper_width, int page_width)
{
    return paper_width / (2 * page_width);
}

int sheets(int pages)
{
    int per_sheet = pages_per_sheet(297, 210);
    return (pages + per_sheet - 1) / per_sheet;
}
