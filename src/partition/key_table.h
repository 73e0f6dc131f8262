/* Numbers the distinct values of a key of one or more columns 0, 1, 2, ... in the order first seen.
 * NULL equals NULL here. Keys are packed into as few words as their ranges and dictionaries allow, and a small key
 * space is indexed directly. */
#pragma once

#include "column/vector.h"

typedef struct KeyTable KeyTable;

/* `types` is borrowed for the life of the table. */
KeyTable *key_table_create(Memory *memory, const Type *const *types, size_t width);
void key_table_destroy(KeyTable *table);

/* Forgets the keys and keeps the memory. */
void key_table_clear(KeyTable *table);

/* Says about how many rows will be added, which may justify a larger direct index. */
void key_table_expect(KeyTable *table, double rows);
/* Whether keys are now found by position, with no hashing but in small dictionaries. */
bool key_table_is_direct(const KeyTable *table);

size_t key_table_count(const KeyTable *table);
/* Bytes taken from the budget. */
size_t key_table_size(const KeyTable *table);

/* The number of each row's key, adding those that are new. `rows` is at most BATCH_ROWS. */
bool key_table_add(KeyTable *table, const Vector *keys, size_t rows, uint32_t *numbers, Error *error);

/* The same without adding: an absent key gets NO_ROW. */
bool key_table_find(KeyTable *table, const Vector *keys, size_t rows, uint32_t *numbers, Error *error);

/* Fills `keys` with up to BATCH_ROWS of them, from number `first` on. Strings last until the table changes. */
bool key_table_keys(const KeyTable *table, size_t first, size_t count, Vector *keys, Arena *arena, Error *error);
