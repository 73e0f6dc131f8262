/* The names of partitions, which are also their folders: `year=2017/city=Paris`, as Hive spells them.
 * Bytes that mean something in a path are written %XX, and NULL is __HIVE_DEFAULT_PARTITION__. Different values always
 * have different names. */
#pragma once

#include "column/value.h"

/* The name for the first `count` partition columns; "" for none. */
const char *partition_name(Pool *pool, const Field *columns, const Value *values, size_t count);

/* Reads one level of a name, such as `year=2017`. False if it is not `column`'s name, in any letter case, and a value
 * of its type. The value's bytes belong to the pool. */
bool partition_name_parse(Pool *pool, const Field *column, Text level, Value *value);

/* A name of a database, table or column, escaped likewise and with no dots, to be one level of a path. */
const char *path_escape(Pool *pool, const char *name);

/* Cuts each level of a path that is too long to be a file's name, and ends it with a hash of the whole level. */
const char *path_shorten(Pool *pool, const char *path);
