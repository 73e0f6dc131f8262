#include "session/survey.h"

#include "session/loader.h"
#include "session/paths.h"

#include <stdlib.h>

static GHashTable *new_index(Pool *pool, GDestroyNotify free_value) {
    return pool_adopt(pool, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_value),
                      (GDestroyNotify)g_hash_table_unref);
}

static GHashTable *collect_histories(Pool *pool, const Table *table) {
    GHashTable *histories = new_index(pool, NULL);
    for (size_t i = 0; i < table->loaded_count; i++) {
        const LoadedFile *file = table->loaded[i];
        History *history = g_hash_table_lookup(histories, file->path);
        if (!history) {
            history = pool_new(pool, History);
            history->path = file->path;
            g_hash_table_insert(histories, (void *)file->path, history);
        }
        pool_append(pool, history->versions, history->count, file);
    }
    return histories;
}

/* A loaded file's size is that of its content, which a gzip file's status does not give. */
static bool is_unchanged(const History *history, const Content *content) {
    const LoadedFile *latest = history ? history_latest(history) : NULL;
    return latest && latest->modified == content->status.modified &&
           (latest->size == content->status.size || g_str_has_suffix(content->path, ".gz"));
}

static void note_size(GHashTable *sizes_by_head, const char *head, uint64_t size) {
    GHashTable *sizes = g_hash_table_lookup(sizes_by_head, head);
    if (!sizes)
        g_hash_table_insert(sizes_by_head, (void *)head, sizes = g_hash_table_new(NULL, NULL));
    g_hash_table_add(sizes, GSIZE_TO_POINTER(size));
}

static int compare_sizes(const void *a, const void *b) {
    const Beginning *left = a, *right = b;
    return (left->size > right->size) - (left->size < right->size);
}

static Beginnings possible_beginnings(Pool *pool, GHashTable *sizes_by_head, const Content *content) {
    Beginnings wanted = {0};
    for (size_t i = 0; i < content->heads.count; i++) {
        GHashTable *sizes = g_hash_table_lookup(sizes_by_head, content->heads.items[i].hash);
        if (!sizes)
            continue;
        GHashTableIter each;
        g_hash_table_iter_init(&each, sizes);
        for (void *size; g_hash_table_iter_next(&each, &size, NULL);)
            if (GPOINTER_TO_SIZE(size) < content->whole.size)
                pool_append(pool, wanted.items, wanted.count, (Beginning){.size = GPOINTER_TO_SIZE(size)});
    }
    if (wanted.count > 0)
        qsort(wanted.items, wanted.count, sizeof *wanted.items, compare_sizes);
    return wanted;
}

static bool read_candidates(Task *task, const Table *table, Contents files, Survey *survey, Error *error) {
    if (!contents_hash(task, files, error))
        return false;
    GHashTable *sizes_by_head = new_index(task->pool, (GDestroyNotify)g_hash_table_unref);
    for (size_t i = 0; files.count > 0 && i < table->loaded_count; i++)
        note_size(sizes_by_head, table->loaded[i]->head_hash, table->loaded[i]->size);
    for (size_t i = 0; i < files.count; i++)
        note_size(sizes_by_head, content_head(files.items[i]), files.items[i]->whole.size);
    Beginnings *wanted = pool_array(task->pool, Beginnings, files.count);
    for (size_t i = 0; i < files.count; i++)
        wanted[i] = possible_beginnings(task->pool, sizes_by_head, files.items[i]);
    if (!contents_hash_beginnings(task, files, wanted, error))
        return false;
    survey->count = files.count;
    survey->candidates = pool_array(task->pool, Candidate, files.count);
    for (size_t i = 0; i < files.count; i++)
        survey->candidates[i] =
            (Candidate){files.items[i], wanted[i], g_hash_table_lookup(survey->histories, files.items[i]->path)};
    return true;
}

static bool begins_with(const Candidate *candidate, const LoadedFile *file) {
    for (size_t i = 0; i < candidate->beginnings.count; i++)
        if (strcmp(candidate->beginnings.items[i].hash, file->hash) == 0)
            return true;
    return strcmp(candidate->content->whole.hash, file->hash) == 0;
}

/* From the hash of some content to the path of a listed file that begins with it. */
static GHashTable *index_holders(Pool *pool, const Survey *survey, Contents files) {
    GHashTable *holders = new_index(pool, NULL);
    for (size_t i = 0; i < files.count; i++) {
        const History *history = g_hash_table_lookup(survey->histories, files.items[i]->path);
        for (size_t v = 0; is_unchanged(history, files.items[i]) && v < history->count; v++)
            g_hash_table_insert(holders, (void *)history->versions[v]->hash, (void *)files.items[i]->path);
    }
    for (size_t i = 0; i < survey->count; i++) {
        const Candidate *candidate = &survey->candidates[i];
        void *path = (void *)candidate->content->path;
        for (size_t b = 0; b < candidate->beginnings.count; b++)
            g_hash_table_insert(holders, (void *)candidate->beginnings.items[b].hash, path);
        g_hash_table_insert(holders, (void *)candidate->content->whole.hash, path);
    }
    return holders;
}

/* Finds where each history's content is now. The oldest of a set of rotated logs is deleted and its name passes to the
 * next, so a history whose name has passed to another one is not broken. */
static void follow_histories(Pool *pool, const Table *table, Contents files, const Survey *survey) {
    GHashTable *holders = index_holders(pool, survey, files), *displaced = new_index(pool, NULL);
    for (size_t i = 0; i < survey->count; i++) {
        const Candidate *candidate = &survey->candidates[i];
        if (candidate->history && !begins_with(candidate, history_latest(candidate->history)))
            g_hash_table_add(displaced, (void *)candidate->content->path);
    }
    GHashTable *inherited = new_index(pool, NULL);
    for (size_t i = 0; i < table->loaded_count; i++) {
        const char *path = table->loaded[i]->path;
        History *history = g_hash_table_lookup(survey->histories, path);
        bool has_left = g_hash_table_contains(displaced, path) || !g_hash_table_contains(survey->present, path);
        if (!has_left || history_latest(history) != table->loaded[i] || strcmp(path, LOADED_NAMELESS) == 0)
            continue;
        const char *holder = g_hash_table_lookup(holders, table->loaded[i]->hash);
        if (holder)
            g_hash_table_add(inherited, (void *)(history->path = holder));
        else if (g_hash_table_contains(displaced, path))
            history->path = LOADED_NAMELESS;
    }
    for (size_t i = 0; i < survey->count; i++) {
        History *history = survey->candidates[i].history;
        if (history && strcmp(history->path, LOADED_NAMELESS) == 0)
            history->is_broken = !g_hash_table_contains(inherited, survey->candidates[i].content->path);
    }
}

static bool survey_listed(Task *task, const Table *table, Contents files, Survey *survey, Error *error) {
    *survey = (Survey){.histories = collect_histories(task->pool, table), .present = new_index(task->pool, NULL)};
    Contents changed = {0};
    for (size_t i = 0; i < files.count; i++) {
        Content *content = files.items[i];
        g_hash_table_insert(survey->present, (void *)content->path, content);
        if (is_unchanged(g_hash_table_lookup(survey->histories, content->path), content))
            survey->unchanged_count++;
        else
            pool_append(task->pool, changed.items, changed.count, content);
    }
    if (!read_candidates(task, table, changed, survey, error))
        return false;
    follow_histories(task->pool, table, files, survey);
    return true;
}

/* On rank 0. Rotation keeps a log's name as the start of the new one, up to its first dot. */
static Strings list_relatives(Task *task, const char *path) {
    g_autofree char *folder = g_path_get_dirname(path), *stem = g_path_get_basename(path);
    stem[strcspn(stem, ".")] = '\0';
    Strings names, relatives = {0};
    path_list(task->pool, folder, &names, &(Error){0});
    for (size_t i = 0; i < names.count; i++) {
        const char *relative = path_join(task->pool, folder, names.items[i]);
        if (g_str_has_prefix(names.items[i], stem) && g_file_test(relative, G_FILE_TEST_IS_REGULAR))
            strings_add(task->pool, &relatives, relative);
    }
    return relatives;
}

static bool add_rotated(Task *task, const Survey *survey, const LoadedFile *lost, Contents *files, Error *error) {
    Strings paths =
        share_strings(task->comm, task->pool, task_is_root(task) ? list_relatives(task, lost->path) : (Strings){0});
    for (size_t i = 0; i < paths.count; i++) {
        Contents relative = {0};
        Beginning beginning = {.size = lost->size};
        if (g_hash_table_contains(survey->present, paths.items[i]))
            continue;
        if (!contents_list(task, paths.items[i], &relative, error) ||
            !contents_hash_beginnings(task, relative, &(Beginnings){1, &beginning}, error))
            return false;
        if (strcmp(beginning.hash, lost->hash) == 0) {
            g_hash_table_insert(survey->present, (void *)paths.items[i], relative.items[0]);
            pool_append(task->pool, files->items, files->count, relative.items[0]);
            break;
        }
    }
    return true;
}

bool survey_files(Task *task, const Table *table, Contents files, Survey *out, Error *error) {
    if (!survey_listed(task, table, files, out, error))
        return false;
    size_t listed = files.count;
    for (size_t i = 0; i < out->count; i++) {
        const History *history = out->candidates[i].history;
        if (history && history->is_broken && !add_rotated(task, out, history_latest(history), &files, error))
            return false;
    }
    return files.count == listed || survey_listed(task, table, files, out, error);
}
