/* Replaces data files of a stored table by new ones, as part of a transaction. The rows keep their order and their
 * origins. Both functions are collective: on failure every rank returns false with the same error. */
#pragma once

#include "store/transaction.h"

/* Merges neighbouring small files in each of the partitions. */
bool table_concatenate(Transaction *transaction, const Table *table, const Partition *const *partitions, size_t count,
                       Error *error);

/* Removes the rows that came from the loaded files with these ids. At most once per table and transaction. */
bool table_remove_loaded_rows(Transaction *transaction, const Table *table, const uint64_t *ids, size_t count,
                              Error *error);
