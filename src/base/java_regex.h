/* Hive's regular expressions are Java's. PCRE2 reads nearly all of them alike, and this rewrites the rest: \uXXXX,
 * \p{Alpha} and \p{IsHan}, classes inside classes and their && intersections, [\w-.], and the flags u, d and U. */
#pragma once

#include <glib.h>

/* The same pattern for PCRE2 in UTF mode. A malformed one stays malformed. The caller frees the result. */
GString *java_regex_translate(const char *pattern, size_t length);
