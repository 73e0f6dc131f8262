/* COPY INTO: loads the rows that a table does not have yet. The record of what was loaded is committed with the rows,
 * and a job that finds it changed by another starts over, so no row is loaded twice. */
#include "session/loader.h"
#include "session/lookup.h"
#include "session/statements.h"
#include "session/survey.h"
#include "store/rewrite.h"

#include <stdlib.h>

typedef enum OnChange { ON_CHANGE_ERROR, ON_CHANGE_REPLACE, ON_CHANGE_ADD } OnChange;

typedef struct Refresh {
    Task *task;
    Loader loader;
    OnChange on_change;
    Survey survey;
    GHashTable *known;   /* from a hash to the first LoadedFile that has it, or to NULL if it is only being loaded */
    GHashTable *removed; /* the set of LoadedFiles whose rows go */
    uint64_t *starts;    /* per candidate, where its new rows begin */
} Refresh;

static bool read_options(Task *task, OnChange *on_change, Error *error) {
    static const char *const CHOICES[] = {
        [ON_CHANGE_ERROR] = "error", [ON_CHANGE_REPLACE] = "replace", [ON_CHANGE_ADD] = "add"};
    for (size_t i = 0; i < task->syntax->options.count; i++) {
        const AstArgument *option = &task->syntax->options.items[i];
        const AstExpression *value = option->value;
        bool is_text = value->kind == AST_LITERAL && type_is_string(value->type);
        const char *word = is_text ? pool_copy(task->pool, value->value.text.data, value->value.text.length) : "";
        size_t choice = 0;
        while (choice < G_N_ELEMENTS(CHOICES) && g_ascii_strcasecmp(word, CHOICES[choice]) != 0)
            choice++;
        if (strcmp(option->name, "on_change") != 0 || choice == G_N_ELEMENTS(CHOICES)) {
            error_set(error, "COPY INTO has no such option");
            error_hint(error, "It takes on_change = 'error', 'replace' or 'add'. The files' format is the table's.");
            return error_at(error, option->position);
        }
        *on_change = (OnChange)choice;
    }
    return true;
}

static bool refuse_change(const Refresh *refresh, const char *path, Error *error) {
    error_set(error, "%s has changed since it was loaded into %s, and not only by growing", path,
              refresh->loader.table->definition.name);
    return error_hint(error,
                      "End the statement with OPTIONS (on_change = 'replace') to replace the rows that came from "
                      "it, or with OPTIONS (on_change = 'add') to keep them and add it as a new file.");
}

static bool settle_broken_histories(Refresh *refresh, Error *error) {
    for (size_t i = 0; i < refresh->survey.count; i++) {
        const Candidate *candidate = &refresh->survey.candidates[i];
        if (!candidate->history || !candidate->history->is_broken)
            continue;
        if (refresh->on_change == ON_CHANGE_ERROR)
            return refuse_change(refresh, candidate->content->path, error);
        for (size_t v = 0; refresh->on_change == ON_CHANGE_REPLACE && v < candidate->history->count; v++)
            g_hash_table_add(refresh->removed, (void *)candidate->history->versions[v]);
    }
    return true;
}

static const History *history_of(const Refresh *refresh, const LoadedFile *file) {
    return g_hash_table_lookup(refresh->survey.histories, file->path);
}

static void index_known(Refresh *refresh) {
    const Table *table = refresh->loader.table;
    for (size_t i = table->loaded_count; i-- > 0;)
        if (!history_of(refresh, table->loaded[i])->is_broken)
            g_hash_table_insert(refresh->known, (void *)table->loaded[i]->hash, (void *)table->loaded[i]);
}

/* Whether the content is a copy that was taken of a growing file between two loads. */
static bool is_snapshot(const Refresh *refresh, const Content *content, const History *history, bool *out,
                        Error *error) {
    Content *original = g_hash_table_lookup(refresh->survey.present, history->path);
    *out = false;
    if (!original || original == content || history_latest(history)->size < content->whole.size)
        return true;
    Beginning beginning = {.size = content->whole.size};
    if (!contents_hash_beginnings(refresh->task, (Contents){1, &original}, &(Beginnings){1, &beginning}, error))
        return false;
    *out = strcmp(beginning.hash, content->whole.hash) == 0;
    return true;
}

/* A file that was loaded while a line was half written gave a wrong last row. That load is taken back, which needs
 * its rows to be known still. */
static bool take_back(Refresh *refresh, const Content *content, const LoadedFile *file, Error *error) {
    if (!file || strcmp(history_of(refresh, file)->path, content->path) != 0)
        return true;
    if (file->live_rows == 0 && refresh->loader.table->rows > 0 && refresh->on_change == ON_CHANGE_ERROR)
        return refuse_change(refresh, content->path, error);
    const History *history = history_of(refresh, file);
    for (size_t i = 0; i < history->count; i++)
        if (strcmp(history->versions[i]->hash, file->hash) == 0)
            g_hash_table_add(refresh->removed, (void *)history->versions[i]);
    return true;
}

/* The new rows start after the longest known content that the file begins with. */
static bool find_start(Refresh *refresh, const Candidate *candidate, uint64_t *start, Error *error) {
    const Content *content = candidate->content;
    *start = g_hash_table_contains(refresh->known, content->whole.hash) ? content->whole.size : 0;
    for (size_t i = candidate->beginnings.count; *start == 0 && i-- > 0;) {
        const Beginning *beginning = &candidate->beginnings.items[i];
        void *file;
        if (!g_hash_table_lookup_extended(refresh->known, beginning->hash, NULL, &file))
            continue;
        bool is_held = false;
        if (file && !is_snapshot(refresh, content, history_of(refresh, file), &is_held, error))
            return false;
        if (is_held)
            *start = content->whole.size;
        else if (!content_next_line(refresh->task, content, beginning->size, start, error) ||
                 (*start == 0 && !take_back(refresh, content, file, error)))
            return false;
    }
    if (!g_hash_table_contains(refresh->known, content->whole.hash))
        g_hash_table_insert(refresh->known, (void *)content->whole.hash, NULL);
    return true;
}

static int compare_candidates(const void *a, const void *b) {
    const Candidate *left = *(const Candidate *const *)a, *right = *(const Candidate *const *)b;
    if (left->content->whole.size != right->content->whole.size)
        return left->content->whole.size < right->content->whole.size ? -1 : 1;
    return left < right ? -1 : 1;
}

/* Short files go first, so that what one new file shares with the start of another is loaded once. */
static bool find_starts(Refresh *refresh, Error *error) {
    const Survey *survey = &refresh->survey;
    const Candidate **order = pool_array(refresh->task->pool, const Candidate *, survey->count);
    for (size_t i = 0; i < survey->count; i++)
        order[i] = &survey->candidates[i];
    qsort(order, survey->count, sizeof *order, compare_candidates);
    refresh->starts = pool_array(refresh->task->pool, uint64_t, survey->count);
    for (size_t i = 0; i < survey->count; i++)
        if (!find_start(refresh, order[i], &refresh->starts[order[i] - survey->candidates], error))
            return false;
    return true;
}

static bool update_loaded(const Refresh *refresh, uint64_t *removed_rows, Error *error) {
    const Table *table = refresh->loader.table;
    uint64_t *ids = pool_array(refresh->task->pool, uint64_t, g_hash_table_size(refresh->removed));
    size_t count = 0;
    for (size_t i = 0; i < table->loaded_count; i++) {
        const LoadedFile *file = table->loaded[i];
        if (g_hash_table_contains(refresh->removed, file)) {
            ids[count++] = file->id;
            *removed_rows += file->live_rows;
        } else if (strcmp(history_of(refresh, file)->path, file->path) != 0) {
            loader_rename(&refresh->loader, file, history_of(refresh, file)->path);
        }
    }
    if (count > 0 && !table_remove_loaded_rows(task_transaction(refresh->task), table, ids, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        transaction_forget_loaded(task_transaction(refresh->task), table, ids[i]);
    return true;
}

/* A file with no new rows is recorded too, so that the next run need not read it. */
static bool load(Refresh *refresh, Error *error) {
    Task *task = refresh->task;
    uint64_t rows, removed_rows = 0;
    if (!update_loaded(refresh, &removed_rows, error))
        return false;
    size_t fresh = 0, grown = 0;
    for (size_t i = 0; i < refresh->survey.count; i++) {
        Content *content = refresh->survey.candidates[i].content;
        if (content->whole.size == 0)
            continue;
        loader_add(&refresh->loader, content, refresh->starts[i]);
        fresh += refresh->starts[i] == 0;
        grown += refresh->starts[i] > 0 && refresh->starts[i] < content->whole.size;
    }
    if (!loader_write(&refresh->loader, false, &rows, error))
        return false;
    size_t skipped = refresh->survey.unchanged_count + refresh->survey.count - fresh - grown;
    task->outcome = pool_printf(
        task->pool, "%s: loaded %s from %s and %s; skipped %s with nothing new%s", task->syntax->name.name,
        task_count(task, rows, "row"), task_count(task, fresh, "new file"), task_count(task, grown, "grown file"),
        task_count(task, skipped, "file"),
        removed_rows ? pool_printf(task->pool, "; removed %s", task_count(task, removed_rows, "outdated row")) : "");
    return true;
}

bool copy_into(Task *task, Error *error) {
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal), removed = g_hash_table_new(NULL, NULL);
    Refresh refresh = {.task = task, .known = known, .removed = removed};
    const Table *table = lookup_stored_table(task, &task->syntax->name, "copy into", error);
    Contents files;
    if (!table || !read_options(task, &refresh.on_change, error) ||
        !loader_start(task, table, &refresh.loader, &files, error) ||
        !survey_files(task, table, files, &refresh.survey, error) || !settle_broken_histories(&refresh, error))
        return false;
    index_known(&refresh);
    return find_starts(&refresh, error) && load(&refresh, error);
}
