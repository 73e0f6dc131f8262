/* Variables and settings, under the names that SET gives them: `hivevar:x`, `system:x`, `env:x`, and a setting's
 * key with or without `hiveconf:`. */
#pragma once

#include "partition/runtime.h"
#include "session/share.h"

#define SETTING_TIME_ZONE "hive.local.time.zone"
#define SETTING_SUBSTITUTE "hive.variable.substitute"
#define SETTING_BAD_VALUES "skep.bad.values"

typedef struct Settings Settings;

/* Borrows `runtime`, which some settings change. The strings are copied. */
Settings *settings_create(Runtime *runtime, const char *local_zone, const char *user);
void settings_destroy(Settings *settings);

/* Collective. Checks the value, if skep knows the key. */
bool settings_set(Settings *settings, const char *key, const char *value, Error *error);

/* Local. Gives a key its default again, or with NULL all keys but the variables. */
void settings_reset(Settings *settings, const char *key);

/* Local. NULL if the key has no value. */
const char *settings_get(const Settings *settings, const char *key);

/* Local. For a key that has a default. */
bool settings_is(const Settings *settings, const char *key, const char *value);

/* Local. The keys that have a value, but for the environment's, sorted. The array belongs to `pool`. */
Strings settings_keys(const Settings *settings, Pool *pool);

/* Local. The name of the zone of SETTING_TIME_ZONE, which is rank 0's by default. It lasts until that is set. */
const char *settings_time_zone(const Settings *settings, Pool *pool);
