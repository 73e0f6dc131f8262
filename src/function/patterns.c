/* Functions that take regular expressions. */
#include "function/collections.h"
#include "function/regex.h"
#include "function/writer.h"

#include <inttypes.h>

/* For a function of a text and then a pattern. */
static inline bool start_matching(Call *call, const Vector *arguments, size_t row, Matches *matches, Error *error) {
    *matches = (Matches){.regex = regex_get(call, 0, arguments[1].texts[row], error), .text = arguments[0].texts[row]};
    return matches->regex != NULL;
}

ROW_KERNEL(rlike) {
    Matches matches;
    if (!start_matching(call, arguments, row, &matches, error))
        return false;
    value->integer = arguments[1].texts[row].length > 0 && regex_next(&matches, error);
    return !matches.has_failed;
}

static inline bool read_group(const Call *call, const Vector *arguments, size_t row, const Regex *regex, size_t *group,
                              Error *error) {
    *group = call->binding->count > 2 ? (size_t)arguments[2].integers[row] : 1;
    return LIKELY(*group <= regex_group_count(regex)) ||
           error_set(error, "the regular expression of %s() has no group %" PRId64, call->binding->function->name,
                     (int64_t)*group) ||
           error_hint(error, "Put the wanted part in parentheses, or ask for group 0, the whole match.");
}

ROW_KERNEL(regexp_extract) {
    Matches matches;
    size_t group;
    if (!start_matching(call, arguments, row, &matches, error))
        return false;
    if (!regex_next(&matches, error))
        return !matches.has_failed;
    if (!read_group(call, arguments, row, matches.regex, &group, error))
        return false;
    *value = regex_group(&matches, group);
    return true;
}

ROW_KERNEL(regexp_extract_all) {
    Matches matches;
    size_t group;
    if (!start_matching(call, arguments, row, &matches, error) ||
        !read_group(call, arguments, row, matches.regex, &group, error))
        return false;
    Writer writer = writer_start(arena, error);
    while (regex_next(&matches, error))
        writer_item(&writer, arguments->type, regex_group(&matches, group));
    return !matches.has_failed && writer_finish(&writer, &value->text);
}

/* Reads the `1` or `{name}` after a dollar sign. As in Java, digits are taken for as long as they name a group. */
static size_t take_group(const Regex *regex, Text *rest) {
    size_t group = NOT_FOUND;
    size_t end = 0;
    if (text_starts_with(*rest, text_of("{")) && (end = text_find(*rest, 0, text_of("}")) + 1) > 0)
        group = regex_group_named(regex, text_between(*rest, 1, end - 1));
    else
        for (; end < rest->length && g_ascii_isdigit(rest->data[end]); end++) {
            size_t longer = (end > 0 ? 10 * group : 0) + (size_t)(rest->data[end] - '0');
            if (longer > regex_group_count(regex))
                break;
            group = longer;
        }
    *rest = text_from(*rest, end);
    return group;
}

static bool write_replacement(Writer *writer, const Matches *matches, Text replacement, Error *error) {
    for (Text rest = replacement; rest.length > 0;) {
        size_t plain = 0;
        while (plain < rest.length && rest.data[plain] != '$' && rest.data[plain] != '\\')
            plain++;
        writer_text(writer, text_before(rest, plain));
        if (plain == rest.length)
            break;
        bool is_escape = rest.data[plain] == '\\';
        rest = text_from(rest, plain + 1);
        size_t group;
        if (is_escape && rest.length > 0) {
            writer_byte(writer, rest.data[0]);
            rest = text_from(rest, 1);
        } else if ((group = take_group(matches->regex, &rest)) != NOT_FOUND) {
            writer_text(writer, regex_group(matches, group).text);
        } else {
            return error_set(error, "the replacement '%.*s' %s", characters_shown(replacement), replacement.data,
                             is_escape ? "ends in a backslash" : "has a $ that names no group") ||
                   error_hint(error,
                              "In a SQL string, write '\\\\$' for a dollar sign and '\\\\\\\\' for a backslash.");
        }
    }
    return true;
}

ROW_KERNEL(regexp_replace) {
    Matches matches;
    if (!start_matching(call, arguments, row, &matches, error))
        return false;
    value->text = matches.text;
    if (!regex_next(&matches, error))
        return !matches.has_failed;
    Writer writer = writer_start(arena, error);
    size_t copied = 0;
    do {
        writer_text(&writer, text_between(matches.text, copied, matches.start));
        if (!write_replacement(&writer, &matches, arguments[2].texts[row], error))
            return false;
        copied = matches.end;
    } while (!writer.has_failed && regex_next(&matches, error));
    writer_text(&writer, text_from(matches.text, copied));
    return !matches.has_failed && writer_finish(&writer, &value->text);
}

/* As in Java, an empty match at the very start separates nothing. */
static inline bool next_separator(Matches *matches, Error *error) {
    return regex_next(matches, error) && (matches->end > 0 || regex_next(matches, error));
}

/* Finds the separators of 64 bytes at once. Returns where the last item starts. */
static inline size_t split_at_byte(Writer *writer, Text text, char byte) {
    size_t start = 0;
    for (size_t base = 0; base < text.length; base += 64)
        for (uint64_t mask = text_byte_mask(text, base, byte); mask != 0; mask &= mask - 1) {
            size_t end = base + (size_t)__builtin_ctzll(mask);
            writer_text_item(writer, text_between(text, start, end));
            start = end + 1;
        }
    return start;
}

ROW_KERNEL(split) {
    Matches matches;
    if (!start_matching(call, arguments, row, &matches, error))
        return false;
    Writer writer = writer_start(arena, error);
    Text literal = regex_literal(matches.regex);
    size_t start = 0;
    if (literal.length == 1)
        start = split_at_byte(&writer, matches.text, literal.data[0]);
    else
        for (; next_separator(&matches, error); start = matches.end)
            writer_text_item(&writer, text_between(matches.text, start, matches.start));
    writer_text_item(&writer, text_from(matches.text, start));
    return !matches.has_failed && writer_finish(&writer, &value->text);
}

static bool write_entry(Writer *writer, Regex *separator, Text entry, Error *error) {
    Matches matches = {.regex = separator, .text = entry};
    if (next_separator(&matches, error)) {
        writer_text_item(writer, text_before(entry, matches.start));
        writer_text_item(writer, text_from(entry, matches.end));
    } else {
        writer_text_item(writer, entry);
        writer_item(writer, type_of(TYPE_STRING), VALUE_NULL);
    }
    return !matches.has_failed;
}

static Regex *separator_of(Call *call, const Vector *arguments, size_t index, size_t row, Error *error) {
    bool is_given = index < call->binding->count && !vector_is_null(&arguments[index], row);
    return regex_get(call, index - 1, is_given ? arguments[index].texts[row] : text_of(index == 1 ? "," : ":"), error);
}

ROW_KERNEL(str_to_map) {
    if (vector_is_null(arguments, row))
        return true;
    Matches matches = {.regex = separator_of(call, arguments, 1, row, error), .text = arguments->texts[row]};
    Regex *separator = matches.regex ? separator_of(call, arguments, 2, row, error) : NULL;
    if (!separator)
        return false;
    Writer writer = writer_start(arena, error);
    size_t kept = 0; /* Java drops the empty entries at the end */
    for (size_t start = 0, is_last = false; !is_last; start = matches.end) {
        is_last = !next_separator(&matches, error);
        Text entry = text_between(matches.text, start, is_last ? matches.text.length : matches.start);
        if (matches.has_failed || !write_entry(&writer, separator, entry, error))
            return false;
        kept = entry.length > 0 || matches.text.length == 0 ? writer.length : kept;
    }
    writer.length = kept;
    return writer_finish(&writer, &value->text) && collections_merge_keys(&value->text, arena, error);
}

/* The signature's result is ARRAY or MAP, of strings. */
static BIND(bind_strings) {
    if (!kernel_bind(binding, environment, pool, error))
        return false;
    const Type *string = type_of(TYPE_STRING);
    binding->result = binding->result->id == TYPE_MAP ? type_map(pool, string, string) : type_array(pool, string);
    return true;
}

static const Function ROWS[] = {
    {"rlike", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("s", TYPE_BOOLEAN, rlike), "text RLIKE pattern",
     "Whether a Java regular expression matches anywhere in the text. An empty pattern gives false."},
    {"regexp", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("s", TYPE_BOOLEAN, rlike), "text REGEXP pattern",
     "The same as RLIKE."},
    {"regexp_extract", FUNCTION_SCALAR, 0, 2, 3, SIGNATURE("ssi", TYPE_STRING, regexp_extract),
     "regexp_extract(text, pattern [, group])",
     "A group (1) of the first match, where 0 is all of it. Empty text if nothing matches."},
    {"regexp_extract_all", FUNCTION_SCALAR, 0, 2, 3, bind_strings,
     &(const Signature){"ssi", TYPE_ARRAY, regexp_extract_all, false}, "regexp_extract_all(text, pattern [, group])",
     "An array of a group (1) of each match."},
    {"regexp_replace", FUNCTION_SCALAR, 0, 3, 3, SIGNATURE("s", TYPE_STRING, regexp_replace),
     "regexp_replace(text, pattern, replacement)",
     "The text with each match replaced. In the replacement $1 or ${name} is a group, and a backslash makes the next "
     "character plain."},
    {"split", FUNCTION_SCALAR, 0, 2, 2, bind_strings, &(const Signature){"s", TYPE_ARRAY, split, false},
     "split(text, pattern)", "An array of the parts between the matches of a regular expression, empty ones too."},
    {"str_to_map", FUNCTION_SCALAR, FUNCTION_TAKES_NULLS, 1, 3, bind_strings,
     &(const Signature){"s", TYPE_MAP, str_to_map, false}, "str_to_map(text [, between_entries [, after_key]])",
     "A map from text such as a:1,b:2. The separators are regular expressions. NULL gives an empty map."},
};

FUNCTION_FAMILY(PATTERN_FUNCTIONS, "Regular expressions", ROWS);
