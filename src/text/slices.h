/* Cuts a scan's files, taken as one run of bytes, into a slice per rank, each of whole records.
 *
 * A line start does not show whether it begins a record or lies inside a quoted field. Both readings are followed
 * until they meet at the start of a record, or one of them finds the text malformed. In a well-formed file that is a
 * true start. In another, the rank before runs into the fault, and its error comes first. */
#pragma once

#include "text/source.h"

/* Local. The start of a record near `cut`, the end of a file included. */
bool slices_settle(const Runtime *runtime, const TextScan *scan, uint64_t cut, uint64_t *boundary, Error *error);

/* Collective. This rank's slice. */
bool slices_agree(const Runtime *runtime, const TextScan *scan, Slice *slice, Error *error);
