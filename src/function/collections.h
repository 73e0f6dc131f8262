/* What the functions that build arrays, maps and structs share. */
#pragma once

#include "function/kernel.h"

/* Sets the result to a nested type, unless it is nested too deeply. */
bool collections_bind_result(Binding *binding, const Type *type, Error *error);

/* Leaves one entry per key in a packed map: in the place of its first, with the value of its last. */
bool collections_merge_keys(Text *map, Arena *arena, Error *error);
