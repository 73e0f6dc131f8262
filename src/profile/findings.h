/* The rules that turn summaries into findings, each in the file of its name, and the words that they share. */
#pragma once

#include "profile/scale.h"
#include "profile/subject.h"

/* Collective. Reads the rows of the first few dominant values to see what they have in common. */
bool dominance_find(Subject *subject, Profile *profile, Error *error);

/* Local. */
void outliers_find(Profile *profile, size_t index, const Scale *scale, const Distribution *distribution, Pool *pool);

/* Collective. The first only checks the references, so that a misspelt name costs no scan. */
bool orphans_check(const Subject *subject, Error *error);
bool orphans_find(Subject *subject, Profile *profile, Error *error);

/* Local. Most important first. */
void findings_sort(Profile *profile);
