/* The rows that are being profiled, and the ways to read them. All is collective unless marked. */
#pragma once

#include "profile/profile.h"

/* The name by which a query reads the rows. */
#define SUBJECT_TABLE "`profiled rows`"

typedef struct Subject {
    const ProfileRequest *request;
    Runtime *runtime;
    Pool *pool;
    bool is_root;
    size_t width;
    Field *columns;
    bool is_cheap_to_scan; /* several scans of a few columns each cost no more than one of all */
    AstNamedQuery rows;
    bool has_been_read;
} Subject;

/* Takes one column's values, as filter_operand() gives them; nested ones come as strings. */
typedef struct Reader {
    size_t column;
    bool (*take)(void *context, const Vector *vector, size_t rows, Error *error);
    void *context;
} Reader;

bool subject_open(Subject *subject, const ProfileRequest *request, Error *error);

/* Local. How many columns of so many rows the budget lets one scan summarise. */
size_t subject_affordable_width(const Subject *subject, int64_t rows);

/* Local. The number of the column with that name. */
bool subject_find(const Subject *subject, const AstName *name, size_t *column, Error *error);

/* Local. The type of the vectors that the column's readers get. */
const Type *subject_read_type(const Subject *subject, size_t column);

/* Plans a query of SUBJECT_TABLE. */
const Plan *subject_plan(const Subject *subject, const char *sql, Error *error);

/* One pass in which each rank gives its share of the rows that meet `condition`, which may be NULL, to the readers. */
bool subject_scan(Subject *subject, const Reader *readers, size_t count, const char *condition, Error *error);

/* Counts the rows of each value of a column, and gives rank 0's `take` the values with `least` rows or more. */
typedef bool CountTaker(void *context, const Vector *values, const int64_t *counts, size_t rows, Error *error);
bool subject_count(Subject *subject, size_t column, const char *condition, int64_t least, CountTaker *take,
                   void *context, Error *error);

/* Gives the profile its first rows. */
bool subject_sample(Subject *subject, Profile *profile, Error *error);

/* How one kind of summary is sent to another rank and added to the one there. Both are local. */
typedef struct Merger {
    bool (*save)(void *summary, Text *saved, Arena *arena, Error *error);
    bool (*merge)(void *summary, Text saved, Error *error);
} Merger;

/* Adds all ranks' summaries to rank 0's, pair by pair, so that no rank holds more than two. */
bool subject_merge(const Subject *subject, const Merger *merger, void *summary, Error *error);
