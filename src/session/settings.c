#include "session/settings.h"

#include "base/suggest.h"
#include "function/zone.h"

#include <string.h>

struct Settings {
    Runtime *runtime;
    GHashTable *values;
    char *local_zone;
};

enum { MAX_CHOICES = 3 };

/* A key whose value skep acts on. Other keys are only kept, for `${hiveconf:key}`. */
typedef struct Known {
    const char *key;
    const char *values[MAX_CHOICES + 1]; /* the default, and then the other choices unless check() decides */
    bool (*check)(const char *value, Error *error);
    void (*apply)(Runtime *runtime, const char *value);
} Known;

static bool is_local_zone(const char *value) {
    return g_ascii_strcasecmp(value, "LOCAL") == 0;
}

static bool check_zone(const char *value, Error *error) {
    Pool *pool = pool_create();
    bool is_known = is_local_zone(value) || zone_open(pool, text_of(value));
    pool_destroy(pool);
    if (is_known)
        return true;
    error_set(error, "unknown time zone '%s'", value);
    return error_hint(error, "Give a name like Asia/Shanghai or UTC, or an offset like GMT+08:00.");
}

static void apply_buffers(Runtime *runtime, const char *value) {
    runtime->tuning.tiny = strcmp(value, "tiny") == 0;
}

static bool check_failure(const char *value, Error *error) {
    if (g_regex_match_simple("^[0-9]{1,18}(@[0-9]{1,9})?$", value, 0, 0))
        return true;
    error_set(error, "'%s' is not the number of an allocation", value);
    return error_hint(error, "Give N for the Nth from now on every rank, N@RANK for one rank, or 0 for none.");
}

static void apply_failure(Runtime *runtime, const char *value) {
    char *rest;
    uint64_t count = g_ascii_strtoull(value, &rest, 10);
    bool is_here = !*rest || g_ascii_strtoull(rest + 1, NULL, 10) == comm_rank(runtime->comm);
    memory_inject_failure(runtime->memory, is_here ? count : 0);
}

static void apply_join(Runtime *runtime, const char *value) {
    JoinMethod forced = strcmp(value, "broadcast") == 0 ? JOIN_METHOD_BROADCAST : JOIN_METHOD_PARTITIONED;
    runtime->tuning.join_method = strcmp(value, "auto") == 0 ? JOIN_METHOD_AUTO : forced;
}

static const Known KNOWN[] = {
    {"hive.cli.print.header", {"false", "true"}, NULL, NULL},
    {SETTING_TIME_ZONE, {"LOCAL"}, check_zone, NULL},
    {SETTING_SUBSTITUTE, {"true", "false"}, NULL, NULL},
    {SETTING_BAD_VALUES, {"error", "null"}, NULL, NULL},
    {"skep.buffers", {"normal", "tiny"}, NULL, apply_buffers},
    {"skep.fail.allocation", {"0"}, check_failure, apply_failure},
    {"skep.join", {"auto", "broadcast", "partitioned"}, NULL, apply_join},
};

static const Known *find_known(const char *key) {
    for (size_t i = 0; i < G_N_ELEMENTS(KNOWN); i++)
        if (strcmp(KNOWN[i].key, key) == 0)
            return &KNOWN[i];
    return NULL;
}

static const char *plain_key(const char *key) {
    return g_str_has_prefix(key, "hiveconf:") ? key + strlen("hiveconf:") : key;
}

static void store(Settings *settings, const char *key, const char *value) {
    const Known *known = find_known(key);
    char *copy = known && !known->check ? g_ascii_strdown(value, -1) : g_strdup(value);
    if (known && known->apply)
        known->apply(settings->runtime, copy);
    g_hash_table_insert(settings->values, g_strdup(key), copy);
}

Settings *settings_create(Runtime *runtime, const char *local_zone, const char *user) {
    Settings *settings = g_new(Settings, 1);
    *settings =
        (Settings){runtime, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free), g_strdup(local_zone)};
    settings_reset(settings, NULL);
    store(settings, "system:user.name", user);
    return settings;
}

void settings_destroy(Settings *settings) {
    g_hash_table_unref(settings->values);
    g_free(settings->local_zone);
    g_free(settings);
}

static bool check_value(const Known *known, const char *value, Error *error) {
    if (known->check)
        return known->check(value, error);
    for (const char *const *choice = known->values; *choice; choice++)
        if (g_ascii_strcasecmp(value, *choice) == 0)
            return true;
    g_autofree char *choices = g_strjoinv(" or ", (char **)known->values);
    error_set(error, "%s cannot be '%s'", known->key, value);
    return error_hint(error, "It is %s, with no quotes.", choices);
}

static bool check(const char *key, const char *value, Error *error) {
    const Known *known = find_known(key);
    if (known)
        return check_value(known, value, error);
    if (g_str_has_prefix(key, "env:")) {
        error_set(error, "the environment cannot be set from a script");
        return error_hint(error, "Use a variable: SET hivevar:%s=...", key + strlen("env:"));
    }
    if (g_ascii_strncasecmp(key, "skep.", strlen("skep.")) != 0)
        return true;
    Suggestion suggestion = {.typed = key};
    for (size_t i = 0; i < G_N_ELEMENTS(KNOWN); i++)
        suggestion_offer(&suggestion, KNOWN[i].key);
    error_set(error, "unknown setting %s", key);
    error_hint(error, "SET with no key lists the settings.");
    return suggestion_hint(&suggestion, error);
}

bool settings_set(Settings *settings, const char *key, const char *value, Error *error) {
    /* Nodes may differ in the time zones that they know. */
    if (!comm_agree(settings->runtime->comm, check(plain_key(key), value, error), error))
        return false;
    store(settings, plain_key(key), value);
    return true;
}

static gboolean is_setting(void *key, UNUSED void *value, UNUSED void *context) {
    return !g_str_has_prefix(key, "hivevar:") && !g_str_has_prefix(key, "system:");
}

void settings_reset(Settings *settings, const char *key) {
    if (key)
        g_hash_table_remove(settings->values, plain_key(key));
    else
        g_hash_table_foreach_remove(settings->values, is_setting, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(KNOWN); i++)
        if (!g_hash_table_contains(settings->values, KNOWN[i].key))
            store(settings, KNOWN[i].key, KNOWN[i].values[0]);
}

const char *settings_get(const Settings *settings, const char *key) {
    if (g_str_has_prefix(key, "env:"))
        return g_getenv(key + strlen("env:"));
    return g_hash_table_lookup(settings->values, plain_key(key));
}

bool settings_is(const Settings *settings, const char *key, const char *value) {
    return g_strcmp0(settings_get(settings, key), value) == 0;
}

Strings settings_keys(const Settings *settings, Pool *pool) {
    guint count;
    const char **items = pool_adopt(pool, g_hash_table_get_keys_as_array(settings->values, &count), g_free);
    Strings keys = {count, items};
    strings_sort(keys);
    return keys;
}

const char *settings_time_zone(const Settings *settings, Pool *pool) {
    const char *value = settings_get(settings, SETTING_TIME_ZONE);
    return is_local_zone(value) ? settings->local_zone : zone_identifier(zone_open(pool, text_of(value)));
}
