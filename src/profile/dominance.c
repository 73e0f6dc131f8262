/* Values that are far more frequent than the tail of their column explains. */
#include "column/parse.h"
#include "profile/findings.h"
#include "profile/intake.h"
#include "profile/words.h"

enum {
    SMALL_SET = 50,       /* among no more distinct values than this, any may be common */
    LEAST_ROWS = 30,      /* fewer could be chance */
    SHARE_DIVISOR = 1000, /* a smaller part of the table spoils no result */
    LEAST_EXCESS = 5,     /* times the rows that the tail explains */
    MOST_LEADERS = 3,     /* of one column, which may stand out together */
    TAIL_LENGTH = 8,
    MOST_EXPLAINED = 3, /* each takes a scan */
    MOST_NAMED = 6,     /* columns in one sentence */
};

/* Zero stands for nothing, as an empty string does. A path or address with no digit is one of a site's few fixed pages,
 * which share their column with its countless numbered ones. */
static bool is_common_by_nature(const TopValue *value) {
    double real;
    if (parse_double(value->text, &real) == PARSED_EXACT && real == 0)
        return true;
    return parse_trim(value->text).length == 0 ||
           (strchr(value->text.data, '/') && !strpbrk(value->text.data, "0123456789"));
}

/* The rows to expect of the value just ahead of `tail`, if the counts follow Zipf's law with the tail's exponent. */
static double extrapolate(const int64_t *tail) {
    double exponent = log((double)tail[0] / (double)tail[TAIL_LENGTH - 1]) / log(TAIL_LENGTH);
    return (double)tail[0] * exp2(exponent);
}

static void find_leaders(Profile *profile, size_t index, Pool *pool) {
    const ColumnProfile *column = &profile->columns[index];
    if (column->distinct <= SMALL_SET || type_is_nested(column->type))
        return;
    const TopValue *values[PROFILE_TOP_COUNT];
    int64_t counts[PROFILE_TOP_COUNT + TAIL_LENGTH];
    size_t count = 0;
    for (size_t i = 0; i < column->top_count; i++)
        if (!is_common_by_nature(&column->top[i]))
            values[count++] = &column->top[i];
    int64_t unlisted =
        column->top_count == PROFILE_TOP_COUNT ? column->top[PROFILE_TOP_COUNT - 1].rows : MAX(column->floor, 1);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
        counts[i] = i < count ? values[i]->rows : unlisted;
    size_t leaders = MIN(count, MOST_LEADERS);
    while (leaders > 0 && (counts[leaders - 1] < MAX(LEAST_ROWS, profile->rows / SHARE_DIVISOR) ||
                           (double)counts[leaders - 1] < LEAST_EXCESS * extrapolate(&counts[leaders])))
        leaders--;
    for (size_t i = 0; i < leaders; i++) {
        const char *text = pool_printf(
            pool, "%s %s has %s (%s), while %s has more than %s.", words_brief(pool, text_of(column->name), SIZE_MAX),
            words_value(pool, column->type, values[i]->text), words_count(pool, counts[i], "row"),
            words_share(pool, counts[i], profile->rows), leaders == 1 ? "no other like it" : "no ordinary value",
            words_number(pool, counts[leaders]));
        Filter filter = {FILTER_VALUE, .column = {column->name, column->type}, .value = values[i]->text};
        Finding finding = {FINDING_DOMINANT_VALUE,
                           index,
                           values[i]->text,
                           counts[i],
                           text,
                           values[i]->is_cut ? (Filter){0} : filter,
                           (double)counts[i] / (double)counts[leaders]};
        pool_append(pool, profile->findings, profile->finding_count, finding);
    }
}

/* A tally of the column's top values, in their order, with room for one more in case all rows share it. */
static bool start_tally(const Subject *subject, const Profile *profile, size_t index, Tally *tally, Error *error) {
    struct {
        size_t count;
        uint64_t hashes[PROFILE_TOP_COUNT];
    } top = {0};
    for (; subject->is_root && top.count < profile->columns[index].top_count; top.count++)
        top.hashes[top.count] = profile->columns[index].top[top.count].hash;
    comm_broadcast(subject->runtime->comm, 0, &top, sizeof top);
    bool ok = tally_start(tally, subject_read_type(subject, index), TALLY_FIRST_VALUE + top.count + 1,
                          subject->runtime->memory, error);
    for (size_t i = 0; ok && i < top.count; i++)
        ok = tally_add_value(tally, top.hashes[i], (Value){0}, 0, error);
    return comm_agree(subject->runtime->comm, ok, error);
}

/* The value that all of the finding's rows have in this column, unless the whole table has it; or NULL. */
static const char *shared_value(const Profile *profile, const Finding *finding, const ColumnProfile *column,
                                const Tally *tally, Pool *pool) {
    for (size_t i = TALLY_FIRST_VALUE; i < tally->count; i++) {
        if (tally->entries[i].rows != finding->rows)
            continue;
        const TopValue *known = i - TALLY_FIRST_VALUE < column->top_count ? &column->top[i - TALLY_FIRST_VALUE] : NULL;
        if (!known || known->rows < profile->rows)
            return words_value(pool, column->type,
                               known ? known->text : tally_print(pool, tally->type, tally->details[i].value));
    }
    return NULL;
}

/* The top value of the rows that are left, if it is another one and no unlisted value can have more; or NULL. */
static const TopValue *new_top_value(const ColumnProfile *column, const Tally *tally) {
    size_t best = 0;
    int64_t most = 0;
    for (size_t i = 0; i < column->top_count; i++) {
        int64_t left = column->top[i].rows - tally->entries[TALLY_FIRST_VALUE + i].rows;
        if (left > most) {
            best = i;
            most = left;
        }
    }
    if (best == 0)
        return NULL;
    /* Near ties change places for no reason worth telling. */
    int64_t lost = tally->entries[TALLY_FIRST_VALUE].rows;
    int64_t unlisted = column->top_count == PROFILE_TOP_COUNT ? column->top[PROFILE_TOP_COUNT - 1].rows : column->floor;
    return most >= unlisted && 10 * lost >= column->top[0].rows ? &column->top[best] : NULL;
}

typedef struct Explanation {
    size_t shared_count;
    const char *shared[MOST_NAMED];
    size_t change_count;
    const char *changes[MOST_NAMED];
} Explanation;

static void explain_column(const Profile *profile, const Finding *finding, const ColumnProfile *column,
                           const Tally *tally, Explanation *explanation, Pool *pool) {
    const char *name = words_brief(pool, text_of(column->name), SIZE_MAX);
    const char *value = shared_value(profile, finding, column, tally, pool);
    if (value && explanation->shared_count < MOST_NAMED)
        explanation->shared[explanation->shared_count++] = pool_printf(pool, "%s %s", name, value);
    const TopValue *top = new_top_value(column, tally);
    if (top && explanation->change_count < MOST_NAMED)
        explanation->changes[explanation->change_count++] =
            pool_printf(pool, "the top %s is %s instead of %s", name, words_value(pool, column->type, top->text),
                        words_value(pool, column->type, column->top[0].text));
}

static const char *add_sentence(Pool *pool, const char *text, const char *opening, const char *const *items,
                                size_t count) {
    for (size_t i = 0; i < count; i++)
        text = pool_printf(pool, "%s%s%s%s", text,
                           i == 0          ? opening
                           : i + 1 < count ? ", "
                                           : " and ",
                           items[i], i + 1 < count ? "" : ".");
    return text;
}

static bool explain_columns(Subject *subject, const Profile *profile, const Finding *finding, const char *condition,
                            const size_t *columns, size_t count, Explanation *explanation, Error *error) {
    Tally *tallies = pool_array(subject->pool, Tally, count);
    Intake *intakes = pool_array(subject->pool, Intake, count);
    Reader *readers = pool_array(subject->pool, Reader, count);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        intakes[i].tally = &tallies[i];
        readers[i] = intake_reader(&intakes[i], columns[i]);
        ok = ok && start_tally(subject, profile, columns[i], &tallies[i], error);
    }
    ok = ok && subject_scan(subject, readers, count, condition, error);
    for (size_t i = 0; i < count; i++) {
        ok = ok && comm_agree(subject->runtime->comm, intake_finish(&intakes[i], error), error) &&
             subject_merge(subject, &TALLY_MERGER, &tallies[i], error);
        if (ok && finding)
            explain_column(profile, finding, &profile->columns[columns[i]], &tallies[i], explanation, subject->pool);
        intake_release(&intakes[i]);
        tally_release(&tallies[i]);
    }
    return ok;
}

/* Only rank 0 has the finding. */
static bool explain(Subject *subject, const Profile *profile, Finding *finding, Error *error) {
    Comm *comm = subject->runtime->comm;
    Pool *pool = subject->pool;
    const char *condition = finding ? filter_sql(pool, &finding->filter, error) : "";
    if (!comm_agree(comm, condition != NULL, error))
        return false;
    GBytes *mine = finding ? g_bytes_new_static(condition, strlen(condition) + 1) : NULL;
    g_autoptr(GBytes) shared = comm_share(comm, mine);
    /* A column in which no value has as many rows can share none, and one with no top value can change none. */
    int64_t *is_wanted = pool_array(pool, int64_t, subject->width);
    for (size_t i = 0; finding && i < subject->width; i++)
        is_wanted[i] = i != finding->column && profile->columns[i].top_count > 0;
    comm_broadcast(comm, 0, is_wanted, subject->width * sizeof *is_wanted);
    size_t count = 0;
    size_t *columns = NULL;
    for (size_t i = 0; i < subject->width; i++)
        if (is_wanted[i])
            pool_append(pool, columns, count, i);
    Explanation explanation = {0};
    size_t width = subject_affordable_width(subject, profile->rows);
    for (size_t first = 0; first < count; first += width)
        if (!explain_columns(subject, profile, finding, g_bytes_get_data(shared, NULL), columns + first,
                             MIN(count - first, width), &explanation, error))
            return false;
    if (finding) {
        finding->text = add_sentence(pool, finding->text, " All have ", explanation.shared, explanation.shared_count);
        finding->text =
            add_sentence(pool, finding->text, " Without them, ", explanation.changes, explanation.change_count);
    }
    return true;
}

bool dominance_find(Subject *subject, Profile *profile, Error *error) {
    for (size_t i = 0; subject->is_root && i < profile->width; i++)
        find_leaders(profile, i, subject->pool);
    findings_sort(profile);
    for (size_t i = 0; i < MOST_EXPLAINED; i++) {
        Finding *finding = i < profile->finding_count ? &profile->findings[i] : NULL;
        bool is_due = finding && finding->kind == FINDING_DOMINANT_VALUE && finding->filter.column.name;
        if (comm_any(subject->runtime->comm, is_due) && !explain(subject, profile, finding, error))
            return false;
    }
    return true;
}
