#include "session/variables.h"

/* The depth is Hive's. The other two stop values that double at each level. */
enum { MAX_DEPTH = 40, MAX_REFERENCES = 1 << 20, MAX_GROWTH = 64 << 20 };

typedef struct Expansion {
    Pool *pool;
    const Settings *settings;
    Substituted *result;
    size_t references;
    size_t growth;
} Expansion;

static bool starts_reference(Text text, size_t at) {
    return at + 1 < text.length && text.data[at] == '$' && text.data[at + 1] == '{';
}

/* Just past the brace that closes the reference at `start`, or 0 if this is no reference after all. */
static size_t reference_end(Text text, size_t start) {
    size_t open = 0;
    for (size_t at = start; at < text.length && open <= MAX_DEPTH; at++) {
        if (starts_reference(text, at)) {
            open++;
            at++;
        } else if (text.data[at] == '}' && --open == 0) {
            return at > start + 2 ? at + 1 : 0;
        } else if ((unsigned char)text.data[at] <= ' ' || strchr("$'\"", text.data[at])) {
            return 0;
        }
    }
    return 0;
}

static bool expand(Expansion *expansion, Text text, size_t depth, GString *out, Error *error);

static bool expand_reference(Expansion *expansion, Text written_name, size_t depth, GString *out, Error *error) {
    if (depth > MAX_DEPTH) {
        error_set(error, "variables refer to each other more than %d levels deep", MAX_DEPTH);
        return error_hint(error, "Check whether %.*s is set in terms of itself.", (int)written_name.length,
                          written_name.data);
    }
    g_autoptr(GString) name = g_string_new("");
    if (!expand(expansion, written_name, depth, name, error))
        return false;
    g_autofree char *key = g_strconcat(strchr(name->str, ':') ? "" : "hivevar:", name->str, NULL);
    const char *value = settings_get(expansion->settings, key);
    expansion->growth += value ? strlen(value) : name->len;
    if (++expansion->references > MAX_REFERENCES || expansion->growth > MAX_GROWTH)
        return error_set(error, "the variables of this statement expand to more than %d MiB or %d references",
                         MAX_GROWTH >> 20, MAX_REFERENCES);
    if (value)
        return expand(expansion, text_of(value), depth, out, error);
    if (!expansion->result->unset)
        expansion->result->unset = pool_string(expansion->pool, name->str);
    g_string_append_printf(out, "${%s}", name->str);
    return true;
}

static bool expand(Expansion *expansion, Text text, size_t depth, GString *out, Error *error) {
    size_t copied = 0;
    for (size_t at = 0; at < text.length; at++) {
        size_t end = starts_reference(text, at) ? reference_end(text, at) : 0;
        if (end == 0)
            continue;
        g_string_append_len(out, text.data + copied, (gssize)(at - copied));
        size_t start = out->len;
        if (!expand_reference(expansion, (Text){text.data + at + 2, end - at - 3}, depth + 1, out, error))
            return depth == 0 && error_at(error, at + 1);
        if (depth == 0)
            pool_append(expansion->pool, expansion->result->replacements, expansion->result->count,
                        ((Replacement){at, end, start, out->len}));
        copied = end;
        at = end - 1;
    }
    g_string_append_len(out, text.data + copied, (gssize)(text.length - copied));
    return true;
}

bool variables_substitute(Pool *pool, const Settings *settings, Text written, Substituted *out, Error *error) {
    *out = (Substituted){0};
    g_autoptr(GString) text = g_string_sized_new(written.length);
    Expansion expansion = {.pool = pool, .settings = settings, .result = out};
    if (settings_is(settings, SETTING_SUBSTITUTE, "false")) {
        g_string_append_len(text, written.data, (gssize)written.length);
    } else if (!expand(&expansion, written, 0, text, error)) {
        out->count = 0;
        return false;
    }
    out->text = (Text){pool_copy(pool, text->str, text->len), text->len};
    return true;
}

size_t variables_written_offset(const Substituted *substituted, size_t offset) {
    for (size_t i = substituted->count; i-- > 0;) {
        const Replacement *replacement = &substituted->replacements[i];
        if (offset >= replacement->end)
            return replacement->written_end + (offset - replacement->end);
        if (offset >= replacement->start)
            return replacement->written_start;
    }
    return offset;
}
