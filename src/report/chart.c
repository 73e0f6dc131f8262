#include "report/chart.h"

#include "base/suggest.h"
#include "report/page.h"
#include "sql/cursor.h"

enum { DEFAULT_BINS = 30, QUOTED_CHARACTERS = 200 };

static const ChartKind KINDS[] = {
    {.name = "bar", .options = {"x", "y", "by"}},
    {.name = "line", .options = {"x", "y", "by"}},
    {.name = "scatter", .options = {"x", "y", "by"}, .needs_number_label = true},
    {.name = "pie", .options = {"x", "y"}, .has_one_series = true},
    {.name = "funnel", .options = {"x", "y"}, .has_one_series = true},
    {.name = "histogram", .options = {"x", "y"}, .has_one_series = true, .needs_number_label = true, .is_binned = true},
    {.name = "heatmap", .options = {"y", "value", "x"}},
    {.name = "table"},
};

static bool blame(const Chart *chart, Error *error) {
    return error_prefix(error, "in the comment `%s`: ", chart->written);
}

static bool is_quote(char byte) {
    return byte == '"' || byte == '\'' || byte == '`';
}

const char *chart_unquote(Text text, Pool *pool) {
    if (!is_quote(cursor_peek(text, 0)) || cursor_skip_quoted(text, 0) != text.length)
        return pool_copy(pool, text.data, text.length);
    char *plain = pool_allocate(pool, text.length);
    for (size_t from = 1, to = 0; from + 1 < text.length; from++) {
        from += text.data[from] == '\\' && text.data[0] != '`';
        plain[to++] = text.data[from];
    }
    return plain;
}

/* Takes something in quotes, or else all up to a space, a comma or an equals sign; and the spaces after it. */
static const char *take_token(Text text, size_t *offset, Pool *pool, Error *error) {
    size_t start = cursor_skip_spaces(text, *offset);
    size_t end = start;
    if (is_quote(cursor_peek(text, start)))
        end = cursor_skip_quoted(text, start);
    else
        while (!strchr(",=", cursor_peek(text, end)) && cursor_skip_spaces(text, end) == end)
            end++;
    if (end == CURSOR_UNCLOSED || end == start) {
        error_record(error, ERROR_GENERAL, end == start ? "a word is missing" : "a quote is not closed");
        error_record_hint(error, "Write it on one line, as in: -- @chart bar \"Sales by day\" x=day y=sold,returned");
        return NULL;
    }
    *offset = cursor_skip_spaces(text, end);
    return chart_unquote((Text){text.data + start, end - start}, pool);
}

static bool take_sign(Text text, size_t *offset, char sign) {
    bool is_there = cursor_peek(text, *offset) == sign;
    *offset += is_there;
    return is_there;
}

static bool find_kind(Chart *chart, const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++) {
        if (g_ascii_strcasecmp(name, KINDS[i].name) == 0) {
            chart->kind = &KINDS[i];
            return true;
        }
        suggestion_offer(&suggestion, KINDS[i].name);
    }
    return error_set(error, "unknown kind of chart '%s'", name) ||
           error_hint(error, "The kinds are bar, line, scatter, pie, funnel, histogram, heatmap and table.") ||
           suggestion_hint(&suggestion, error);
}

static bool refuse_option(const ChartKind *kind, const char *name, Error *error) {
    g_autoptr(GString) options = g_string_new(NULL);
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (kind->options[role])
            g_string_append_printf(options, " %s=COLUMN", kind->options[role]);
    return error_set(error, "%s has no option '%s'", kind->name, name) ||
           error_hint(error, "Write it as: -- @chart %s \"Title\"%s%s", kind->name, options->str,
                      kind->is_binned ? " bins=NUMBER" : "");
}

static bool parse_bins(Chart *chart, Text text, size_t *offset, Pool *pool, Error *error) {
    const char *digits = take_token(text, offset, pool, error);
    guint64 bins;
    if (!digits || !g_ascii_string_to_unsigned(digits, 10, 2, CHART_MAX_BINS, &bins, NULL))
        return error_set(error, "bins= needs a number from 2 to %d", CHART_MAX_BINS);
    chart->bins = bins;
    return true;
}

static bool parse_option(Chart *chart, Text text, size_t *offset, Pool *pool, Error *error) {
    const char *option = take_token(text, offset, pool, error);
    if (!option)
        return false;
    if (!take_sign(text, offset, '='))
        return error_set(error, "unexpected '%s'", option) ||
               error_hint(error, "After the kind come a title in quotes, and then options such as x=COLUMN.");
    if (chart->kind->is_binned && g_ascii_strcasecmp(option, "bins") == 0)
        return parse_bins(chart, text, offset, pool, error);
    Role role = 0;
    while (role < ROLE_COUNT &&
           !(chart->kind->options[role] && !g_ascii_strcasecmp(option, chart->kind->options[role])))
        role++;
    if (role == ROLE_COUNT)
        return refuse_option(chart->kind, option, error);
    RoleColumns *named = &chart->roles[role];
    do {
        const char *name = take_token(text, offset, pool, error);
        if (!name)
            return false;
        pool_append(pool, named->names, named->name_count, name);
    } while (take_sign(text, offset, ','));
    size_t most = role == ROLE_MEASURE && !chart->kind->is_binned ? MAX_COLUMNS : 1;
    return named->name_count <= most || error_set(error, "%s= names too many columns; it takes %zu", option, most);
}

static bool parse(Chart *chart, Text text, Pool *pool, Error *error) {
    size_t offset = 0;
    const char *kind = take_token(text, &offset, pool, error);
    if (!kind || !find_kind(chart, kind, error))
        return false;
    if (is_quote(cursor_peek(text, offset)) && !(chart->title = take_token(text, &offset, pool, error)))
        return false;
    while (offset < text.length)
        if (!parse_option(chart, text, &offset, pool, error))
            return false;
    if (chart_draws(chart) && !page_file("chart.min.js"))
        return error_set(error, "this build of skep cannot draw charts") ||
               error_hint(error, "Install libjs-chart.js and build it again, or remove the comment.");
    return true;
}

bool chart_parse(Chart *chart, Text text, Pool *pool, Error *error) {
    g_autofree char *valid = g_utf8_make_valid(text.data, (gssize)text.length);
    g_autofree char *start = g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), QUOTED_CHARACTERS));
    *chart = (Chart){.written = pool_printf(pool, "@chart%s", start), .title = "", .bins = DEFAULT_BINS};
    return parse(chart, text, pool, error) || blame(chart, error);
}

typedef struct Binder {
    Chart *chart;
    const Field *columns;
    size_t width;
    bool *is_used;
    Pool *pool;
} Binder;

static void assign(const Binder *binder, Role role, size_t column) {
    RoleColumns *bound = &binder->chart->roles[role];
    pool_append(binder->pool, bound->columns, bound->count, column);
    binder->is_used[column] = true;
}

/* Gives the role up to `most` of the columns that have none. */
static void assign_unused(const Binder *binder, Role role, size_t most) {
    for (size_t i = 0; i < binder->width && binder->chart->roles[role].count < most; i++)
        if (!binder->is_used[i] && (role != ROLE_MEASURE || type_is_number(binder->columns[i].type)))
            assign(binder, role, i);
}

static bool assign_named(const Binder *binder, Role role, const char *name, Error *error) {
    for (size_t i = 0; i < binder->width; i++) {
        if (g_ascii_strcasecmp(name, binder->columns[i].name) == 0) {
            assign(binder, role, i);
            return true;
        }
    }
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < binder->width; i++)
        suggestion_offer(&suggestion, binder->columns[i].name);
    return error_set(error, "the result has no column %s", name) ||
           error_hint(error, "Give the column that name with AS.") || suggestion_hint(&suggestion, error);
}

static void assign_defaults(const Binder *binder) {
    const ChartKind *kind = binder->chart->kind;
    const RoleColumns *roles = binder->chart->roles;
    if (!kind->has_one_series || roles[ROLE_MEASURE].count <= 1)
        assign_unused(binder, ROLE_LABEL, 1);
    /* Where the series lie along an axis, as in a heat map, three columns are a row, a column and a value. */
    if (g_strcmp0(kind->options[ROLE_SPLIT], "x") == 0 && binder->width == 3 && roles[ROLE_MEASURE].count <= 1)
        assign_unused(binder, ROLE_SPLIT, 1);
    if (roles[ROLE_MEASURE].count == 0 && !kind->is_binned)
        assign_unused(binder, ROLE_MEASURE, kind->has_one_series || roles[ROLE_SPLIT].count > 0 ? 1 : SIZE_MAX);
}

static bool check_numbers(const Binder *binder, Role role, Error *error) {
    const RoleColumns *bound = &binder->chart->roles[role];
    for (size_t i = 0; i < bound->count; i++) {
        const Field *column = &binder->columns[bound->columns[i]];
        if (!type_is_number(column->type))
            return error_set(error, "%s is of type %s, and must be a number", column->name,
                             type_name(binder->pool, column->type)) ||
                   error_hint(error, "Cast it, or name another column with %s=.", binder->chart->kind->options[role]);
    }
    return true;
}

static bool check_roles(const Binder *binder, Error *error) {
    const ChartKind *kind = binder->chart->kind;
    const RoleColumns *roles = binder->chart->roles;
    size_t measures = roles[ROLE_MEASURE].count;
    if (measures == 0 && !kind->is_binned)
        return error_set(error, "the result has no number to draw") ||
               error_hint(error, "Select the labels first, and after them a number such as count(*).");
    Role rival = kind->has_one_series ? ROLE_LABEL : ROLE_SPLIT;
    if (measures > 1 && roles[rival].count > 0)
        return error_set(error, "with %s=, %s= takes one column", kind->options[rival], kind->options[ROLE_MEASURE]);
    if (roles[ROLE_LABEL].count == 0 && (kind->needs_number_label || roles[ROLE_SPLIT].count > 0))
        return error_set(error, "no column is left for %s=", kind->options[ROLE_LABEL]);
    return check_numbers(binder, ROLE_MEASURE, error) &&
           (!kind->needs_number_label || check_numbers(binder, ROLE_LABEL, error));
}

bool chart_bind(Chart *chart, const Field *columns, size_t width, Pool *pool, Error *error) {
    if (!chart_draws(chart))
        return true;
    Binder binder = {chart, columns, width, pool_array(pool, bool, width), pool};
    for (Role role = 0; role < ROLE_COUNT; role++)
        for (size_t i = 0; i < chart->roles[role].name_count; i++)
            if (!assign_named(&binder, role, chart->roles[role].names[i], error))
                return blame(chart, error);
    assign_defaults(&binder);
    return check_roles(&binder, error) || blame(chart, error);
}
