/* The records of the log, in both directions. docs/storage.md lists their fields. */
#pragma once

#include "store/state.h"
#include "store/transaction.h"

/* Each appends one record. `table` is a table's id. */
void change_statement(GString *out, uint64_t id, Provenance provenance);
void change_put_database(GString *out, const Database *database);
void change_drop_database(GString *out, const char *name);
void change_put_table(GString *out, uint64_t table, const TableDefinition *definition);
void change_drop_table(GString *out, uint64_t table);
void change_put_partition(GString *out, const Table *table, const Partition *partition);
void change_drop_partition(GString *out, uint64_t table, const char *partition);
void change_rename_partition(GString *out, uint64_t table, const char *from, const char *to);
/* A NULL partition stands for all. */
void change_truncate(GString *out, uint64_t table, const char *partition);
/* As for state_add_file(). */
void change_add_file(GString *out, uint64_t table, const char *partition, const DataFile *file, const char *before);
void change_remove_file(GString *out, uint64_t table, const DataFile *file);
void change_widen_ranges(GString *out, uint64_t table, const Range *ranges, size_t count);
void change_put_loaded(GString *out, uint64_t table, const LoadedFile *file);
void change_forget_loaded(GString *out, uint64_t table, uint64_t id);
void change_collected(GString *out, uint64_t version);

/* Appends the records that turn an empty state into this one. */
void change_checkpoint(GString *out, const State *state);

/* Applies `records`, and ruins their text. Each `end` record advances the version. After a failure, which means that
 * something other than this release wrote them, the state is of no use. */
bool change_replay(State *state, char *records, Error *error);

/* Adds the path of each file that `records` add to the set `paths`. The strings point into the ruined text. */
void change_list_files(char *records, GHashTable *paths);
