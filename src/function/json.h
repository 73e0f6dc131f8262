/* Reads JSON where it lies, building no tree. A value is the Text that spells it, with no space around it.
 * As in Hive, strings may hold control characters, a backslash may escape anything, and text after the end is ignored.
 */
#pragma once

#include "function/writer.h"

/* Text nested more deeply is malformed. */
enum { JSON_MAX_DEPTH = 1000 };

/* A walk over the members of an object or the items of an array, which checks all that it passes. */
typedef struct JsonWalk {
    const char *at;
    const char *end;
    char close;
    bool is_first;
    bool is_malformed;
    Text key; /* of an object's member: between its quotes, escapes and all */
    bool key_has_escape;
    Text value;
} JsonWalk;

/* Starts a walk if the text, after any white space, starts with `open`, which is { or [. */
bool json_enter(JsonWalk *walk, Text json, char open);

/* False at the end, and where the text is malformed. */
bool json_next(JsonWalk *walk);

bool json_key_equals(const JsonWalk *walk, Text name);

/* The last member of that name, as in Hive. Empty if there is none, or the text is not a well-formed object. */
Text json_member(Text object, Text name);

/* The value that the text starts with. False if it is malformed. */
bool json_first_value(Text text, Text *value);

/* A checked value as Hive gives it: NULL for null, a string's own characters, and anything else as compact JSON. */
bool json_to_string(Text json, Value *value, Arena *arena, Error *error);
