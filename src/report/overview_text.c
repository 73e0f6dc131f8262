/* A profile for a person at a terminal: the findings, and then a few lines per column. */
#include "profile/words.h"
#include "report/overview.h"

enum { SHOWN_VALUES = 5, LONGEST_VALUE = 72, LONGEST_END = 40 };

static void write_heading(GString *out, const Profile *profile, const ColumnProfile *column, Pool *pool) {
    g_string_append_printf(out, "\n%s  %s", words_brief(pool, text_of(column->name), SIZE_MAX),
                           words_brief(pool, text_of(type_name(pool, column->type)), SIZE_MAX));
    if (column->could_be)
        g_string_append_printf(out, ", could be %s", type_name(pool, column->could_be));
    g_string_append_printf(out, ", %s%s distinct", column->is_distinct_exact ? "" : "about ",
                           words_number(pool, column->distinct));
    if (column->nulls > 0)
        g_string_append_printf(out, ", %s NULL (%s)", words_number(pool, column->nulls),
                               words_share(pool, column->nulls, profile->rows));
    if (column->empties > 0)
        g_string_append_printf(out, ", %s empty (%s)", words_number(pool, column->empties),
                               words_share(pool, column->empties, profile->rows));
    g_string_append_c(out, '\n');
}

static void write_histogram(GString *out, const ColumnProfile *column) {
    static const char *const BARS[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    int64_t most = 1;
    for (size_t i = 0; i < column->bin_count; i++)
        most = MAX(most, column->bins[i].rows);
    g_string_append(out, "  ");
    for (size_t i = 0; i < column->bin_count; i++)
        g_string_append(out, BARS[(8 * column->bins[i].rows + most - 1) / most]);
    g_string_append_c(out, '\n');
}

static void write_range(GString *out, const ColumnProfile *column, Pool *pool) {
    if (!column->min.label || column->distinct <= SHOWN_VALUES)
        return;
    g_string_append_printf(out, "  from %s to %s%s\n", words_brief(pool, text_of(column->min.label), LONGEST_END),
                           words_brief(pool, text_of(column->max.label), LONGEST_END),
                           column->is_time && type_is_number(column->scale) ? " UTC" : "");
    if (!column->scale)
        return;
    const Point *median = &column->quantiles[PROFILE_QUANTILE_COUNT / 2];
    g_string_append_printf(out, "  quartiles %s, %s, %s\n", median[-1].label, median->label, median[1].label);
    write_histogram(out, column);
}

static void write_count(GString *out, const Profile *profile, int64_t rows, const char *label, Pool *pool) {
    int width = (int)strlen(words_number(pool, profile->rows));
    g_string_append_printf(out, "  %*s %7s  %s\n", width, words_number(pool, rows),
                           words_share(pool, rows, profile->rows), label);
}

static void write_values(GString *out, const Profile *profile, const ColumnProfile *column, Pool *pool) {
    int64_t other = column->other;
    for (size_t i = 0; i < column->top_count; i++) {
        if (i < SHOWN_VALUES)
            write_count(out, profile, column->top[i].rows, words_brief(pool, column->top[i].text, LONGEST_VALUE), pool);
        else
            other += column->top[i].rows;
    }
    if (column->top_count == 0 && other > 0)
        g_string_append_printf(out, "  no value has more than %s\n", words_count(pool, column->floor, "row"));
    else if (other > 0)
        write_count(out, profile, other, "(other)", pool);
}

void overview_write_text(GString *out, const Profile *profile) {
    Pool *pool = pool_create();
    g_string_append_printf(out, "%s, %s, %s\n", words_count(pool, profile->rows, "row"),
                           words_count(pool, (int64_t)profile->width, "column"),
                           words_count(pool, (int64_t)profile->finding_count, "finding"));
    for (size_t i = 0; i < profile->finding_count; i++)
        g_string_append_printf(out, "\n%zu. %s\n", i + 1, profile->findings[i].text);
    for (size_t i = 0; i < profile->width; i++) {
        write_heading(out, profile, &profile->columns[i], pool);
        write_range(out, &profile->columns[i], pool);
        write_values(out, profile, &profile->columns[i], pool);
    }
    pool_destroy(pool);
}
