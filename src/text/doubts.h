/* Warnings about lines that are valid rows, and are read as such, but that were probably not meant as rows. */
#pragma once

#include "text/records.h"
#include "text/source.h"

/* Local. Looks at both ends of the scan's first file. Fails only where reading that file would. */
bool doubts_report(const Runtime *runtime, Records *records, const TextScan *scan, Error *error);
