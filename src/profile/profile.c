/* Leads the passes over the table, a group of columns at a time. */
#include "profile/profile.h"

#include "profile/findings.h"
#include "profile/spread.h"
#include "profile/top.h"

/* All that is gathered of one column. */
typedef struct Census {
    ColumnProfile *profile;
    int64_t rows;
    Top top;
    Spread spread;
} Census;

static bool save_distinct(void *summary, Text *saved, Arena *arena, Error *error) {
    return hll_save(&((Census *)summary)->top.intake.distinct, saved, arena, error);
}

static bool merge_distinct(void *summary, Text saved, Error *error) {
    Census *census = summary;
    return hll_merge(&census->top.intake.distinct, saved, &census->spread.heap, error);
}

static bool end_first_pass(Subject *subject, Census *census, Error *error) {
    ColumnProfile *column = census->profile;
    Intake *intake = &census->top.intake;
    if (!comm_agree(subject->runtime->comm, intake_finish(intake, error), error) ||
        !subject_merge(subject, &(Merger){save_distinct, merge_distinct}, census, error))
        return false;
    census->rows = (int64_t)comm_sum(subject->runtime->comm, (uint64_t)intake->rows);
    column->distinct = hll_estimate(&intake->distinct);
    column->is_distinct_exact = !intake->distinct.is_dense;
    if (!top_end_first_pass(&census->top, census->rows, error))
        return false;
    column->distinct = MIN(column->distinct, census->rows - column->nulls - column->empties + (column->empties > 0));
    return spread_end_pass(&census->spread, error);
}

/* Gives the columns that need one another pass, all in one scan, until none does. */
static bool run_later_passes(Subject *subject, Census *censuses, size_t count, Reader *readers, Error *error) {
    for (;;) {
        size_t reader_count = 0;
        for (size_t i = 0; i < count; i++) {
            if (censuses[i].top.suspect)
                readers[reader_count++] = intake_reader(&censuses[i].top.intake, censuses[i].top.column);
            if (spread_wants_pass(&censuses[i].spread))
                readers[reader_count++] = spread_divider(&censuses[i].spread);
        }
        if (reader_count == 0)
            return true;
        if (!subject_scan(subject, readers, reader_count, NULL, error))
            return false;
        for (size_t i = 0; i < count; i++)
            if ((censuses[i].top.suspect && !top_end_second_pass(&censuses[i].top, error)) ||
                (spread_wants_pass(&censuses[i].spread) && !spread_end_pass(&censuses[i].spread, error)))
                return false;
    }
}

/* Summarises `count` columns of the table from `first` on, as the profile's next ones. */
static bool summarise(Subject *subject, size_t first, size_t count, Profile *profile, Error *error) {
    const ProfileOptions *options = &subject->request->options;
    Census *censuses = pool_array(subject->pool, Census, count);
    Reader *readers = pool_array(subject->pool, Reader, 2 * count);
    bool ok = true;
    for (size_t i = 0; i < count; i++) {
        ColumnProfile *column = censuses[i].profile = &profile->columns[profile->width++];
        *column = (ColumnProfile){.name = subject->columns[first + i].name, .type = subject->columns[first + i].type};
        spread_start(&censuses[i].spread, subject, first + i);
        ok = ok && top_start(&censuses[i].top, subject, first + i,
                             options->column ? options->top_count : PROFILE_TOP_COUNT, column, error);
        censuses[i].top.intake.spread = &censuses[i].spread;
        readers[i] = intake_reader(&censuses[i].top.intake, first + i);
    }
    ok = comm_agree(subject->runtime->comm, ok, error) && subject_scan(subject, readers, count, NULL, error);
    for (size_t i = 0; i < count; i++)
        ok = ok && end_first_pass(subject, &censuses[i], error);
    ok = ok && run_later_passes(subject, censuses, count, readers, error);
    for (size_t i = 0; i < count; i++) {
        Spread *spread = &censuses[i].spread;
        profile->rows = censuses[i].rows;
        if (ok && subject->is_root)
            spread_describe(spread, censuses[i].profile);
        if (ok && spread->scale.type && !options->column)
            outliers_find(profile, first + i, &spread->scale, &spread->distribution, subject->pool);
        top_release(&censuses[i].top);
        spread_release(spread);
    }
    return ok;
}

/* The tallies of a few columns stay in the processor's cache, and those of a dozen do not. */
static size_t next_group_width(const Subject *subject, const Profile *profile) {
    enum { CACHED_COLUMNS = 3, MOST_GROUPS = 8 };
    size_t width = subject_affordable_width(subject, profile->width > 0 ? profile->rows : INT64_MAX);
    if (subject->is_cheap_to_scan)
        width = MIN(width, MAX(CACHED_COLUMNS, subject->width / MOST_GROUPS));
    return MIN(width, subject->width - profile->width);
}

const Profile *profile_run(const ProfileRequest *request, Error *error) {
    Subject subject;
    if (!subject_open(&subject, request, error) || !orphans_check(&subject, error))
        return NULL;
    Profile *profile = pool_new(request->pool, Profile);
    profile->columns = pool_array(request->pool, ColumnProfile, subject.width);
    if (request->options.column) {
        size_t column;
        bool ok = subject_find(&subject, &(AstName){.name = request->options.column}, &column, error) &&
                  summarise(&subject, column, 1, profile, error);
        return ok ? profile : NULL;
    }
    while (profile->width < subject.width)
        if (!summarise(&subject, profile->width, next_group_width(&subject, profile), profile, error))
            return NULL;
    if (!dominance_find(&subject, profile, error) || !orphans_find(&subject, profile, error) ||
        (request->options.wants_sample && !subject_sample(&subject, profile, error)))
        return NULL;
    findings_sort(profile);
    return profile;
}
