/* What the code that writes files needs of a transaction. */
#pragma once

#include "store/catalog_private.h"
#include "store/transaction.h"

Catalog *transaction_catalog(const Transaction *transaction);

/* Where records about `table` go. Only rank 0's are used. */
GString *transaction_records(Transaction *transaction, const Table *table);

/* What the commit must check. Every rank makes the same calls. */
void transaction_note_write(Transaction *transaction, const Table *table, bool overwrites);
void transaction_remove_file(Transaction *transaction, const Table *table, const DataFile *file);

/* Local. This rank has written the file at `path`, under the warehouse. */
void transaction_own_file(Transaction *transaction, const char *path);
