/* Groups in memory: their keys, and a state per group for each aggregate. Local throughout. */
#pragma once

#include "exec/stage.h"

typedef struct GroupShape {
    size_t key_count;
    size_t call_count;
    const ColumnCall *calls;
    /* A saved group is its keys and then each call's saved columns. */
    size_t saved_width;
    const Type *const *saved_types;
} GroupShape;

GroupShape group_shape(Pool *pool, const Type *const *key_types, size_t key_count, const ColumnCall *calls,
                       size_t call_count);

typedef struct GroupTable GroupTable;

/* Borrows `shape`. With no keys there is always exactly one group. */
GroupTable *group_table_create(Executor *executor, const GroupShape *shape, double expected_rows);
void group_table_destroy(GroupTable *table);
void group_table_clear(GroupTable *table);

size_t group_table_count(const GroupTable *table);
/* Bytes taken from the budget. */
size_t group_table_size(const GroupTable *table);
bool group_table_is_direct(const GroupTable *table);

/* Rows start with their keys. `calls` has, for each of the shape's calls, the columns that it takes from them, or no
 * binding if they are not meant for it. */
bool group_table_add(GroupTable *table, const Batch *rows, const ColumnCall *calls, Error *error);

/* How many of the first `rows` rows of that call belonged to the older half of the groups. */
size_t group_table_count_old(const GroupTable *table, size_t rows);

/* The same as group_table_add() for the rows whose groups exist. `*others` are the rest, and last until the next call.
 */
bool group_table_add_known(GroupTable *table, const Batch *rows, const ColumnCall *calls, Batch *others, Error *error);

/* Adds saved groups. */
bool group_table_merge(GroupTable *table, const Batch *saved, Error *error);

typedef enum GroupForm { GROUPS_SAVED, GROUPS_FINISHED } GroupForm;

/* Pushes every group, until the sink is full. */
bool group_table_emit(GroupTable *table, GroupForm form, Sink *sink, Error *error);
