/* The page's data is the JSON of --format json with more members, and with every value as a string, since JavaScript
 * would round a long number. */
#include "report/formats.h"
#include "report/overview.h"

#include <inttypes.h>

const char *const OVERVIEW_FILTER_KINDS[] = {
    [FILTER_VALUE] = "value",     [FILTER_NULL] = "null",       [FILTER_WITHIN] = "within",
    [FILTER_OUTSIDE] = "outside", [FILTER_ORPHANS] = "orphans", NULL};

typedef struct Writer {
    GString *out;
    Pool *pool;
    bool is_for_page;
} Writer;

/* Starts a member, or an item if `key` is NULL. */
static GString *begin(const Writer *writer, const char *key) {
    GString *out = writer->out;
    if (!strchr("{[", out->str[out->len - 1]))
        g_string_append_c(out, ',');
    if (key)
        g_string_append_printf(out, "\"%s\":", key);
    return out;
}

static void put_raw(const Writer *writer, const char *key, const char *json) {
    g_string_append(begin(writer, key), json);
}

static void end(const Writer *writer, const char *bracket) {
    g_string_append(writer->out, bracket);
}

static void put_count(const Writer *writer, const char *key, int64_t count) {
    g_string_append_printf(begin(writer, key), "%" PRId64, count);
}

static void put_truth(const Writer *writer, const char *key, bool truth) {
    put_raw(writer, key, truth ? "true" : "false");
}

static void put_text(const Writer *writer, const char *key, Text text) {
    GString *out = g_string_append_c(begin(writer, key), '"');
    size_t start = out->len;
    g_string_set_size(out, start + JSON_LONGEST_ESCAPE * text.length);
    g_string_truncate(out, (size_t)(json_escape(out->str + start, text) - out->str));
    g_string_append_c(out, '"');
}

static void put_string(const Writer *writer, const char *key, const char *string) {
    if (string)
        put_text(writer, key, text_of(string));
    else
        put_raw(writer, key, "null");
}

/* Numbers and truth values are bare, as in other results; but for NaN and the infinities, which JSON lacks. */
static void put_value(const Writer *writer, const char *key, const Type *type, Text text) {
    bool is_bare = type->id == TYPE_BOOLEAN || (type_is_number(type) && g_ascii_isdigit(text.data[text.length - 1]));
    if (is_bare && !writer->is_for_page)
        put_raw(writer, key, text.data);
    else
        put_text(writer, key, text);
}

static void put_point(const Writer *writer, const char *key, const ColumnProfile *column, Point point) {
    if (!point.text) {
        put_raw(writer, key, "null");
    } else if (writer->is_for_page) {
        put_raw(writer, key, "{");
        put_string(writer, "text", point.text);
        put_string(writer, "label", point.label);
        end(writer, "}");
    } else {
        put_value(writer, key, column->scale ? column->scale : column->type, text_of(point.text));
    }
}

static void put_top(const Writer *writer, const ColumnProfile *column) {
    put_raw(writer, "top", "[");
    for (const TopValue *top = column->top; top < column->top + column->top_count; top++) {
        put_raw(writer, NULL, "{");
        put_value(writer, "value", column->type, top->text);
        put_count(writer, "rows", top->rows);
        if (top->is_cut)
            put_truth(writer, "cut", true);
        end(writer, "}");
    }
    end(writer, "]");
    put_count(writer, "other", column->other);
    put_count(writer, "floor", column->floor);
}

static void put_distribution(const Writer *writer, const ColumnProfile *column) {
    put_string(writer, "scale", type_name(writer->pool, column->scale));
    put_truth(writer, "is_time", column->is_time);
    put_raw(writer, "quantiles", "{");
    for (size_t i = 1; i + 1 < PROFILE_QUANTILE_COUNT; i++)
        put_point(writer, pool_printf(writer->pool, "p%d", PROFILE_PERCENTS[i]), column, column->quantiles[i]);
    end(writer, "}");
    put_raw(writer, "histogram", "[");
    for (const Bin *bin = column->bins; bin < column->bins + column->bin_count; bin++) {
        put_raw(writer, NULL, "{");
        put_point(writer, "low", column, bin->low);
        put_point(writer, "high", column, bin->high);
        put_count(writer, "rows", bin->rows);
        if (bin->is_tail)
            put_truth(writer, "tail", true);
        end(writer, "}");
    }
    end(writer, "]");
}

static void put_column(const Writer *writer, const ColumnProfile *column) {
    put_raw(writer, NULL, "\n{");
    put_string(writer, "name", column->name);
    put_string(writer, "type", type_name(writer->pool, column->type));
    put_string(writer, "could_be", column->could_be ? type_name(writer->pool, column->could_be) : NULL);
    put_count(writer, "nulls", column->nulls);
    put_count(writer, "empty", column->empties);
    put_count(writer, "distinct", column->distinct);
    put_truth(writer, "distinct_is_exact", column->is_distinct_exact);
    put_point(writer, "min", column, column->min);
    put_point(writer, "max", column, column->max);
    put_top(writer, column);
    if (column->scale)
        put_distribution(writer, column);
    if (writer->is_for_page)
        put_truth(writer, "is_nested", type_is_nested(column->type));
    end(writer, "}");
}

/* With the members that the page sends back to ask for it. */
static void put_filter(const Writer *writer, const Filter *filter) {
    put_raw(writer, "filter", "{");
    put_string(writer, "filter", OVERVIEW_FILTER_KINDS[filter->kind]);
    put_string(writer, "column", filter->column.name);
    if (filter->kind == FILTER_VALUE) {
        put_text(writer, "value", filter->value);
    } else if (filter->kind == FILTER_ORPHANS) {
        put_string(writer, "value", filter_reference_name(writer->pool, filter->reference));
    } else {
        put_string(writer, "scale", type_name(writer->pool, filter->scale));
        put_text(writer, "low", filter->low);
        put_text(writer, "high", filter->high);
    }
    end(writer, "}");
}

static void put_finding(const Writer *writer, const Profile *profile, const Finding *finding) {
    static const char *const KINDS[] = {
        [FINDING_DOMINANT_VALUE] = "dominant_value", [FINDING_ORPHANS] = "orphans", [FINDING_OUTLIERS] = "outliers"};
    const ColumnProfile *column = &profile->columns[finding->column];
    put_raw(writer, NULL, "\n{");
    put_string(writer, "kind", KINDS[finding->kind]);
    put_string(writer, "column", column->name);
    put_value(writer, "value", column->type, finding->value);
    put_count(writer, "rows", finding->rows);
    put_string(writer, "text", finding->text);
    if (writer->is_for_page && finding->filter.column.name)
        put_filter(writer, &finding->filter);
    end(writer, "}");
}

static void put_page(const Writer *writer, const Profile *profile, const OverviewPage *page) {
    put_string(writer, "title", page->title);
    put_string(writer, "where", page->where);
    put_string(writer, "sql", page->sql);
    put_raw(writer, "sample", "[");
    for (const Value *cell = profile->sample; cell < profile->sample + profile->sample_rows * profile->width;) {
        put_raw(writer, NULL, "[");
        for (size_t column = 0; column < profile->width; column++, cell++) {
            if (cell->is_null)
                put_raw(writer, NULL, "null");
            else
                put_text(writer, NULL, cell->text);
        }
        end(writer, "]");
    }
    end(writer, "]");
}

void overview_write_page(GString *out, const Profile *profile, const OverviewPage *page) {
    const Writer writer = {g_string_append_c(out, '{'), pool_create(), page != NULL};
    put_count(&writer, "rows", profile->rows);
    put_raw(&writer, "columns", "[");
    for (size_t i = 0; i < profile->width; i++)
        put_column(&writer, &profile->columns[i]);
    end(&writer, "\n]");
    put_raw(&writer, "findings", "[");
    for (size_t i = 0; i < profile->finding_count; i++)
        put_finding(&writer, profile, &profile->findings[i]);
    end(&writer, "\n]");
    if (page)
        put_page(&writer, profile, page);
    end(&writer, "}\n");
    pool_destroy(writer.pool);
}

void overview_write_json(GString *out, const Profile *profile) {
    overview_write_page(out, profile, NULL);
}
