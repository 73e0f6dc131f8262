#include "profile/top.h"

enum { FIRST_LIMIT = 16384 };

/* Among many distinct values, one that has no more than this fraction of the rows is not worth listing. The buckets of
 * a tally must average well under it. */
enum { FLOOR_DIVISOR = 10000 };

static bool start_tally(Top *top, size_t limit, size_t tiny_limit, Error *error) {
    const Runtime *runtime = top->subject->runtime;
    top->intake = (Intake){.tally = &top->tally, .gate = top->suspect};
    return tally_start(&top->tally, subject_read_type(top->subject, top->column),
                       tuning_pick(runtime->tuning, limit, tiny_limit), runtime->memory, error);
}

bool top_start(Top *top, Subject *subject, size_t column, size_t wanted, ColumnProfile *profile, Error *error) {
    *top = (Top){.subject = subject, .column = column, .wanted = wanted, .profile = profile};
    return start_tally(top, FIRST_LIMIT, 6, error);
}

void top_release(Top *top) {
    intake_release(&top->intake);
    tally_release(&top->tally);
    g_clear_pointer(&top->suspect, memory_free);
}

typedef struct Candidate {
    uint64_t hash;
    int64_t rows;
    Value value;
} Candidate;

/* The best so far, in order. */
typedef struct Ranking {
    const Type *type;
    size_t wanted;
    size_t count;
    Candidate *best;
} Ranking;

static Ranking ranking_start(const Top *top) {
    return (Ranking){subject_read_type(top->subject, top->column), top->wanted,
                     .best = pool_array(top->subject->pool, Candidate, top->wanted + 1)};
}

static bool precedes(const Type *type, const Candidate *a, const Candidate *b) {
    if (a->rows != b->rows)
        return a->rows > b->rows;
    int order = value_compare(type, a->value, b->value);
    return order != 0 ? order < 0 : a->hash < b->hash;
}

static void ranking_offer(Ranking *ranking, Candidate candidate) {
    size_t at = ranking->count;
    for (; at > 0 && precedes(ranking->type, &candidate, &ranking->best[at - 1]); at--)
        ranking->best[at] = ranking->best[at - 1];
    ranking->best[at] = candidate;
    ranking->count = MIN(ranking->count + 1, ranking->wanted);
}

/* Lists the tally's values by the rows that they are known to have. */
static void publish(Top *top) {
    const Tally *tally = &top->tally;
    ColumnProfile *profile = top->profile;
    Ranking ranking = ranking_start(top);
    for (size_t i = TALLY_FIRST_VALUE; i < tally->count; i++)
        if (tally->entries[i].rows > profile->floor)
            ranking_offer(&ranking,
                          (Candidate){tally->entries[i].hash, tally->entries[i].rows, tally->details[i].value});
    for (size_t i = 0; i < profile->top_count; i++)
        profile->other += profile->top[i].rows;
    profile->top_count = ranking.count;
    profile->top = pool_array(top->subject->pool, TopValue, ranking.count);
    for (size_t i = 0; i < ranking.count; i++) {
        Candidate best = ranking.best[i];
        bool is_cut = type_layout(tally->type) == LAYOUT_TEXT && best.value.text.length > PROFILE_VALUE_BYTES;
        profile->top[i] =
            (TopValue){tally_print(top->subject->pool, tally->type, best.value), is_cut, best.hash, best.rows};
        profile->other -= best.rows;
    }
    top->cutoff = ranking.count == top->wanted ? ranking.best[ranking.count - 1].rows : profile->floor + 1;
}

/* Marks the buckets of all values that may be among the top. Returns whether the count of one of them is in doubt. */
static bool mark_suspects(Top *top) {
    const Tally *tally = &top->tally;
    bool is_in_doubt = false;
    for (size_t bucket = 0; tally->buckets && bucket < TALLY_BUCKETS; bucket++)
        is_in_doubt |= top->suspect[bucket] = tally_bound(tally, bucket) >= top->cutoff;
    for (size_t i = TALLY_FIRST_VALUE; i < tally->count; i++) {
        if (tally->entries[i].rows + tally->details[i].doubt >= top->cutoff) {
            top->suspect[tally_bucket_of(tally->entries[i].hash)] = true;
            is_in_doubt |= tally->details[i].doubt > 0;
        }
    }
    return is_in_doubt;
}

bool top_end_first_pass(Top *top, int64_t rows, Error *error) {
    Comm *comm = top->subject->runtime->comm;
    ColumnProfile *profile = top->profile;
    if (!subject_merge(top->subject, &TALLY_MERGER, &top->tally, error))
        return false;
    top->suspect = memory_allocate_zeroed(top->subject->runtime->memory, TALLY_BUCKETS, error);
    if (!comm_agree(comm, top->suspect != NULL, error))
        return false;
    if (top->subject->is_root) {
        profile->nulls = top->tally.entries[TALLY_NULL].rows;
        profile->empties = top->tally.entries[TALLY_EMPTY].rows;
        profile->other = rows - profile->nulls - profile->empties;
        profile->floor = profile->is_distinct_exact ? 0 : MAX(profile->other / FLOOR_DIVISOR, 1);
        publish(top);
    }
    if (!comm_any(comm, top->subject->is_root && mark_suspects(top))) {
        top_release(top);
        return true;
    }
    comm_broadcast(comm, 0, top->suspect, TALLY_BUCKETS);
    comm_broadcast(comm, 0, &top->cutoff, sizeof top->cutoff);
    tally_release(&top->tally);
    return comm_agree(comm, start_tally(top, TALLY_MOST_ENTRIES, 24, error), error);
}

/* The floor leaves fewer than FLOOR_DIVISOR groups, so the tally has room for all. */
static bool take_groups(void *context, const Vector *values, const int64_t *counts, size_t rows, Error *error) {
    Top *top = context;
    uint64_t hashes[BATCH_ROWS];
    vector_hash(values, rows, hashes);
    for (size_t row = 0; row < rows; row++)
        if (!tally_add_value(&top->tally, hashes[row], vector_get(values, row), counts[row], error))
            return false;
    return true;
}

static bool group_all(Top *top, Error *error) {
    tally_release(&top->tally);
    bool ok = start_tally(top, TALLY_MOST_ENTRIES, TALLY_MOST_ENTRIES, error);
    top->tally.text_limit = SIZE_MAX;
    return comm_agree(top->subject->runtime->comm, ok, error) &&
           subject_count(top->subject, top->column, NULL, top->cutoff, take_groups, top, error);
}

bool top_end_second_pass(Top *top, Error *error) {
    if (!comm_agree(top->subject->runtime->comm, intake_finish(&top->intake, error), error) ||
        !subject_merge(top->subject, &TALLY_MERGER, &top->tally, error))
        return false;
    if (comm_any(top->subject->runtime->comm, top->tally.buckets != NULL) && !group_all(top, error))
        return false;
    if (top->subject->is_root)
        publish(top);
    top_release(top);
    return true;
}
