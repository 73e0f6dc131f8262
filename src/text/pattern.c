#include "text/pattern.h"

#include "base/java_regex.h"
#include "text/lines.h"
#include "text/values.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

struct Pattern {
    pcre2_code *code;
    pcre2_match_data *match;
    int status; /* of the last match */
    size_t width;
    uint32_t pairs[]; /* for each row and group, as in Fields */
};

static bool compile(Pattern *pattern, const TextFormat *format, Error *error) {
    uint32_t options = PCRE2_UTF | PCRE2_MATCH_INVALID_UTF | PCRE2_ANCHORED | PCRE2_ENDANCHORED |
                       PCRE2_NEVER_BACKSLASH_C | (format->pattern_ignores_case ? PCRE2_CASELESS : 0);
    int status;
    PCRE2_SIZE offset;
    g_autoptr(GString) translated = java_regex_translate(format->pattern, strlen(format->pattern));
    pattern->code = pcre2_compile((PCRE2_SPTR)translated->str, translated->len, options, &status, &offset, NULL);
    if (!pattern->code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(status, reason, sizeof reason);
        return error_set(error, "input.regex is malformed: %s", (const char *)reason) ||
               error_hint(error, "In a SQL string a backslash is written twice.");
    }
    uint32_t groups;
    pcre2_pattern_info(pattern->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    if (groups != pattern->width)
        return error_set(error, "input.regex has %u groups, but the table has %zu columns", groups, pattern->width) ||
               error_hint(error, "Write a group that is no column as (?:...).");
    pcre2_jit_compile(pattern->code, PCRE2_JIT_COMPLETE);
    pattern->match = pcre2_match_data_create_from_pattern(pattern->code, NULL);
    return pattern->match || error_set_kind(error, ERROR_MEMORY, "out of memory: cannot match input.regex");
}

Pattern *pattern_create(Memory *memory, const TextFormat *format, size_t width, Error *error) {
    Pattern *pattern = memory_allocate(memory, sizeof *pattern + BATCH_ROWS * width * 2 * sizeof(uint32_t), error);
    if (!pattern)
        return NULL;
    *pattern = (Pattern){.width = width};
    if (compile(pattern, format, error))
        return pattern;
    pattern_destroy(pattern);
    return NULL;
}

void pattern_destroy(Pattern *pattern) {
    if (!pattern)
        return;
    pcre2_match_data_free(pattern->match);
    pcre2_code_free(pattern->code);
    memory_free(pattern);
}

bool pattern_match(Pattern *pattern, Block *block, size_t row) {
    Text line = block_field(block, row, 0);
    PCRE2_SPTR subject = (PCRE2_SPTR)line.data;
    pattern->status = pcre2_match(pattern->code, subject, line.length, 0, 0, pattern->match, NULL);
    if (pattern->status == PCRE2_ERROR_JIT_STACKLIMIT)
        pattern->status = pcre2_match(pattern->code, subject, line.length, 0, PCRE2_NO_JIT, pattern->match, NULL);
    const PCRE2_SIZE *offsets = pcre2_get_ovector_pointer(pattern->match);
    /* Where a line is not UTF-8, the pattern is tried on each valid piece of it. */
    if (pattern->status > 0 && block->index.has_high_bytes && offsets[1] - offsets[0] != line.length &&
        !parse_is_utf8(line))
        pattern->status = PCRE2_ERROR_NOMATCH;
    uint32_t start = (uint32_t)(line.data - block->index.bytes);
    uint32_t *pair = pattern->pairs + 2 * row * pattern->width;
    for (int group = 1; group <= (int)pattern->width; group++, pair += 2) {
        bool is_set = group < pattern->status && offsets[2 * group] != PCRE2_UNSET;
        pair[0] = is_set ? start + (uint32_t)offsets[2 * group] - 1 : LINES_MISSING - 1;
        pair[1] = is_set ? start + (uint32_t)offsets[2 * group + 1] : LINES_MISSING + 1;
        if (!is_set)
            block_mark_odd(block, row);
    }
    return pattern->status > 0;
}

bool pattern_explain(const Pattern *pattern, const Block *block, size_t row, Error *error) {
    Text line = block_field(block, row, 0);
    char shown[VALUES_SHOWN_BYTES];
    values_show(line, shown);
    if (!parse_is_utf8(line))
        return error_set(error, "the line '%s' is not UTF-8", shown) ||
               error_hint(error, "Declare the file's serialization.encoding, or SET skep.bad.values=null.");
    if (pattern->status == PCRE2_ERROR_NOMATCH)
        error_set(error, "the line '%s' does not match input.regex", shown);
    else
        error_set(error, "input.regex backtracks too much on the line '%s'", shown);
    return error_hint(error, "The pattern must match the whole line. SET skep.bad.values=null reads others as NULLs.");
}

Fields pattern_fields(const Pattern *pattern, const Block *block, size_t group, Selection selection, uint32_t *room) {
    for (size_t i = 0; i < selection.count; i++)
        memcpy(&room[2 * i], &pattern->pairs[2 * (selection_row(selection, i) * pattern->width + group)],
               2 * sizeof *room);
    return (Fields){block->index.bytes, room, 2, selection.count};
}
