/* What a data set is given, and how it describes its files. */
#pragma once

#include "column/format.h"
#include "generate/chance.h"

#include <glib.h>

typedef struct Recipe {
    Pool *pool;
    Chance chance;
    double scale;    /* 1 is the size of the published set */
    size_t days;     /* of the web log */
    bool prepared;   /* one clean file per table, in place of the published layout */
    bool sparse_ids; /* user and item ids are spread over 63 bits */
    bool phantom;    /* the web log has its robot */
} Recipe;

/* Appends the lines of one unit, which is a row in most files. It depends on nothing but its arguments. */
typedef void UnitWriter(const void *model, uint64_t unit, GString *text);

typedef struct SampleFile {
    const char *name;   /* within the output folder */
    const char *header; /* a whole line, or NULL */
    UnitWriter *write;
    const void *model;
    uint64_t first_unit;
    uint64_t units;
} SampleFile;

typedef struct Dataset {
    const char *name;
    uint64_t full_rows; /* of its main table; per day for the web log */
    /* Appends SampleFiles whose models live in the recipe's pool. */
    void (*describe)(const Recipe *recipe, GArray *files);
} Dataset;

extern const Dataset taobao_dataset, behavior_dataset, video_dataset, weblog_dataset;

static inline void dataset_add(GArray *files, SampleFile file) {
    g_array_append_val(files, file);
}

/* A count that follows the scale. At least 1. */
static inline uint64_t recipe_scaled(const Recipe *recipe, uint64_t full) {
    return MAX((uint64_t)((double)full * recipe->scale + 0.5), 1);
}

/* A range of ids. A small set draws on the whole published range, as an excerpt would. */
static inline uint64_t recipe_range(const Recipe *recipe, uint64_t full) {
    return MAX(recipe_scaled(recipe, full), full);
}

/* A unit builds each line in a buffer of this size. The functions below return the end of what they wrote. */
enum { LINE_BYTES = 1024 };

static inline char *put_text(char *out, const char *text, char separator) {
    out = stpcpy(out, text);
    *out = separator;
    return out + 1;
}

static inline char *put_number(char *out, uint64_t number, char separator) {
    out = format_integer(out, (int64_t)number);
    *out = separator;
    return out + 1;
}

/* A user's or an item's id. The sparse form is a bijection on 63 bits, so it joins and counts the same. */
static inline char *put_id(char *out, const Recipe *recipe, uint64_t id, char separator) {
    return put_number(out, recipe->sparse_ids ? chance_permute(recipe->chance, id, 1ULL << 63) : id, separator);
}
