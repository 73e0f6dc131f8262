/* Reads a stored table. A file is opened, and a block of a column fetched, only when a row of it is asked for. */
#pragma once

#include "column/stream.h"
#include "store/catalog.h"

typedef struct TableScanRequest {
    const Table *table;
    size_t file_count;
    const DataFile *const *files; /* of `table`, the same on every rank; the array is copied */
    size_t bounds_count;
    const ColumnBounds *bounds; /* read during the call only */
    bool is_local;              /* this rank reads all the rows, and others may have other files */
} TableScanRequest;

/* Local, and cannot fail. This rank's even share of the files' rows, in order, with all the table's columns.
 * Destroy it before the catalog is refreshed, released or committed to. */
Source *table_scan_open(Catalog *catalog, const TableScanRequest *request);
