/* Keys that a referenced table lacks. */
#include "profile/findings.h"
#include "profile/tally.h"
#include "profile/words.h"

typedef struct Orphans {
    const Type *type;
    int64_t keys;
    int64_t rows;
    int64_t most_rows; /* of one key, which is the least of those with so many */
    Value most_frequent;
    char bytes[PROFILE_VALUE_BYTES + 1];
} Orphans;

static bool make_filter(const Subject *subject, const AstReference *reference, size_t *column, Filter *filter,
                        Error *error) {
    if (!subject_find(subject, &reference->column, column, error))
        return false;
    *filter = (Filter){FILTER_ORPHANS, .column = subject->columns[*column], .reference = reference};
    return true;
}

bool orphans_check(const Subject *subject, Error *error) {
    const AstReferences *references = &subject->request->syntax->references;
    for (size_t i = 0; i < references->count; i++) {
        size_t column;
        Filter filter;
        if (!make_filter(subject, &references->items[i], &column, &filter, error))
            return false;
        const char *sql = pool_printf(subject->pool, "SELECT 1 FROM " SUBJECT_TABLE " WHERE %s",
                                      filter_sql(subject->pool, &filter, error));
        if (!subject_plan(subject, sql, error))
            return error_at(error, references->items[i].table.position);
    }
    return true;
}

static bool take_orphans(void *context, const Vector *values, const int64_t *counts, size_t rows, UNUSED Error *error) {
    Orphans *orphans = context;
    bool is_text = type_layout(orphans->type) == LAYOUT_TEXT;
    for (size_t row = 0; row < rows; row++) {
        orphans->keys++;
        orphans->rows += counts[row];
        Value value = vector_get(values, row);
        if (counts[row] < orphans->most_rows ||
            (counts[row] == orphans->most_rows && value_compare(orphans->type, value, orphans->most_frequent) >= 0))
            continue;
        if (is_text) {
            value.text.length = MIN(value.text.length, sizeof orphans->bytes);
            text_copy(orphans->bytes, value.text);
            value.text.data = orphans->bytes;
        }
        orphans->most_rows = counts[row];
        orphans->most_frequent = value;
    }
    return true;
}

static void report(Profile *profile, size_t column, Filter filter, const Orphans *orphans, Pool *pool) {
    Text value = tally_print(pool, orphans->type, orphans->most_frequent);
    const char *shown = words_value(pool, filter.column.type, value);
    const char *names =
        pool_printf(pool, "%s has %s that %s lacks", filter.column.name, words_count(pool, orphans->keys, "value"),
                    filter_reference_name(pool, filter.reference));
    const char *text =
        pool_printf(pool, "%s, in %s (%s)%s.", words_brief(pool, text_of(names), SIZE_MAX),
                    words_count(pool, orphans->rows, "row"), words_share(pool, orphans->rows, profile->rows),
                    orphans->keys == 1 ? pool_printf(pool, ": %s", shown)
                                       : pool_printf(pool, ". The most frequent is %s, with %s", shown,
                                                     words_count(pool, orphans->most_rows, "row")));
    pool_append(pool, profile->findings, profile->finding_count,
                ((Finding){FINDING_ORPHANS, column, value, orphans->rows, text, filter, (double)orphans->rows}));
}

bool orphans_find(Subject *subject, Profile *profile, Error *error) {
    const AstReferences *references = &subject->request->syntax->references;
    for (size_t i = 0; i < references->count; i++) {
        size_t column;
        Filter filter;
        if (!make_filter(subject, &references->items[i], &column, &filter, error))
            return false;
        Orphans orphans = {.type = subject_read_type(subject, column)};
        if (!subject_count(subject, column, filter_sql(subject->pool, &filter, error), 1, take_orphans, &orphans,
                           error))
            return false;
        if (orphans.keys > 0)
            report(profile, column, filter, &orphans, subject->pool);
    }
    return true;
}
