#include "profile/findings.h"

#include <stdlib.h>

static int compare(const void *left, const void *right) {
    const Finding *a = left;
    const Finding *b = right;
    if (a->kind != b->kind)
        return a->kind < b->kind ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    if (a->column != b->column)
        return a->column < b->column ? -1 : 1;
    return text_compare(a->value, b->value);
}

void findings_sort(Profile *profile) {
    if (profile->finding_count > 1)
        qsort(profile->findings, profile->finding_count, sizeof *profile->findings, compare);
}
