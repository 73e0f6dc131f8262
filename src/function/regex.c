#include "function/regex.h"

#include "base/hash.h"
#include "base/java_regex.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>
#include <time.h>

enum {
    CACHED_PATTERNS = 256,
    PATTERN_MAX_BYTES = 1 << 16,
    /* The steps allowed for one match: so many, and some more per byte, so that long texts can be passed over. */
    MATCH_STEPS = 10000000,
    MATCH_STEPS_PER_BYTE = 16,
    /* PCRE2 counts steps afresh at each starting place, and plain scans not at all, so a long text could still take
     * quadratic time. It is searched a window of starting places at a time, against a deadline. */
    LONG_TEXT_BYTES = 1024,
    LEAST_WINDOW_BYTES = 64,
    MOST_WINDOW_BYTES = 4096,
    TEXT_SECONDS = 2,
    BYTES_PER_FURTHER_SECOND = 1 << 20,
    STACK_FIRST_BYTES = 1 << 15,
    STACK_MAX_BYTES = 1 << 26,
    /* A pattern becomes machine code once it has seen enough text to repay that. Each use counts for a little more. */
    JIT_AFTER_BYTES = 2048,
    BYTES_PER_USE = 64,
};

typedef struct Cache Cache;

struct Regex {
    Cache *cache;
    GString *source;
    GString *literal; /* if it is set, there is no code */
    pcre2_code *code;
    pcre2_match_data *match;
    const PCRE2_SIZE *offsets;
    uint32_t group_count;
    size_t bytes_seen;
    bool has_machine_code;
    bool is_tied_to_start; /* by \G, which a window would move */
};

struct Cache {
    pcre2_compile_context *compiling;
    pcre2_match_context *matching;
    pcre2_jit_stack *stack;
    Regex *latest[2];
    Regex *patterns[2][CACHED_PATTERNS];
};

static void regex_destroy(Regex *regex) {
    if (!regex)
        return;
    g_string_free(regex->source, true);
    if (regex->literal)
        g_string_free(regex->literal, true);
    pcre2_match_data_free(regex->match);
    pcre2_code_free(regex->code);
    g_free(regex);
}

static void cache_release(void *object) {
    Cache *cache = object;
    for (size_t i = 0; i < CACHED_PATTERNS; i++) {
        regex_destroy(cache->patterns[0][i]);
        regex_destroy(cache->patterns[1][i]);
    }
    pcre2_compile_context_free(cache->compiling);
    pcre2_match_context_free(cache->matching);
    pcre2_jit_stack_free(cache->stack);
}

static bool refuse_memory(Error *error) {
    return error_set_kind(error, ERROR_MEMORY, "out of memory for a regular expression");
}

static bool cache_create(Call *call, Error *error) {
    Cache *cache = pool_adopt(call->pool, pool_new(call->pool, Cache), cache_release);
    cache->compiling = pcre2_compile_context_create(NULL);
    cache->matching = pcre2_match_context_create(NULL);
    if (!cache->compiling || !cache->matching)
        return refuse_memory(error);
    pcre2_set_newline(cache->compiling, PCRE2_NEWLINE_ANYCRLF);
    pcre2_set_heap_limit(cache->matching, STACK_MAX_BYTES / 1024);
    call->state = cache;
    return true;
}

/* The one text that a pattern such as `, `, `\|` or `[|]` matches, or NULL if it is not that simple. */
static GString *literal_of(Text pattern) {
    static const char SPECIAL[] = "^$.|?*+()[{";
    if (pattern.length == 3 && pattern.data[0] == '[' && pattern.data[2] == ']' && !strchr("^\\[", pattern.data[1]))
        return g_string_new_len(pattern.data + 1, 1);
    g_autoptr(GString) literal = g_string_new(NULL);
    for (size_t at = 0; at < pattern.length; at++) {
        char byte = pattern.data[at];
        if (byte == '\\' && at + 1 < pattern.length) {
            byte = pattern.data[++at];
            if (g_ascii_isalnum(byte) && byte != 't' && byte != 'n')
                return NULL;
            byte = (char)(byte == 't' ? '\t' : byte == 'n' ? '\n' : byte);
        } else if (byte == '\\' || strchr(SPECIAL, byte)) {
            return NULL;
        }
        g_string_append_c(literal, byte);
    }
    return g_steal_pointer(&literal);
}

static bool compile(Regex *regex, Text pattern, Error *error) {
    if (pattern.length > PATTERN_MAX_BYTES)
        return error_set(error, "a regular expression is longer than the limit of 64 KiB");
    if ((regex->literal = literal_of(pattern)))
        return true;
    g_autoptr(GString) translated = java_regex_translate(pattern.data, pattern.length);
    regex->is_tied_to_start = strstr(translated->str, "\\G") != NULL;
    int status;
    PCRE2_SIZE offset;
    regex->code = pcre2_compile((PCRE2_SPTR)translated->str, translated->len,
                                PCRE2_UTF | PCRE2_USE_OFFSET_LIMIT | PCRE2_NEVER_BACKSLASH_C, &status, &offset,
                                regex->cache->compiling);
    if (!regex->code) {
        PCRE2_UCHAR reason[256];
        pcre2_get_error_message(status, reason, sizeof reason);
        return error_set(error, "the regular expression '%.*s' is malformed: %s", characters_shown(pattern),
                         pattern.data, (const char *)reason) ||
               error_hint(error, "In a SQL string a backslash is written twice, as in '\\\\(' or '\\\\d'.");
    }
    pcre2_pattern_info(regex->code, PCRE2_INFO_CAPTURECOUNT, &regex->group_count);
    if (!(regex->match = pcre2_match_data_create_from_pattern(regex->code, NULL)))
        return refuse_memory(error);
    regex->offsets = pcre2_get_ovector_pointer(regex->match);
    return true;
}

static inline bool has_source(const Regex *regex, Text pattern) {
    return regex && text_equal((Text){regex->source->str, regex->source->len}, pattern);
}

Regex *regex_get(Call *call, size_t argument, Text pattern, Error *error) {
    if (!call->state && !cache_create(call, error))
        return NULL;
    Cache *cache = call->state;
    if (LIKELY(has_source(cache->latest[argument], pattern)))
        return cache->latest[argument];
    Regex **slot = &cache->patterns[argument][hash_bytes(pattern.data, pattern.length) % CACHED_PATTERNS];
    if (!has_source(*slot, pattern)) {
        Regex *regex = g_new(Regex, 1);
        *regex = (Regex){cache, g_string_new_len(pattern.data, (gssize)MIN(pattern.length, PATTERN_MAX_BYTES)),
                         .code = NULL};
        if (!compile(regex, pattern, error)) {
            regex_destroy(regex);
            return NULL;
        }
        regex_destroy(*slot);
        *slot = regex;
    }
    return cache->latest[argument] = *slot;
}

Text regex_literal(const Regex *regex) {
    return regex->literal ? (Text){regex->literal->str, regex->literal->len} : (Text){0};
}

size_t regex_group_count(const Regex *regex) {
    return regex->group_count;
}

size_t regex_group_named(const Regex *regex, Text name) {
    char terminated[64] = {0};
    text_copy(terminated, text_before(name, MIN(name.length, sizeof terminated - 1)));
    int group = regex->code ? pcre2_substring_number_from_name(regex->code, (PCRE2_SPTR)terminated) : -1;
    return group > 0 ? (size_t)group : NOT_FOUND;
}

static int run(Regex *regex, Text text, size_t start) {
    Cache *cache = regex->cache;
    if (UNLIKELY(regex->bytes_seen < JIT_AFTER_BYTES) &&
        (regex->bytes_seen += BYTES_PER_USE + text.length) >= JIT_AFTER_BYTES)
        regex->has_machine_code = pcre2_jit_compile(regex->code, PCRE2_JIT_COMPLETE) == 0;
    pcre2_set_match_limit(cache->matching, (uint32_t)MIN(MATCH_STEPS + MATCH_STEPS_PER_BYTE * text.length, UINT32_MAX));
    int status = (regex->has_machine_code ? pcre2_jit_match : pcre2_match)(
        regex->code, (PCRE2_SPTR)(text.length > 0 ? text.data : ""), text.length, start, PCRE2_NO_UTF_CHECK,
        regex->match, cache->matching);
    if (LIKELY(status != PCRE2_ERROR_JIT_STACKLIMIT) || cache->stack ||
        !(cache->stack = pcre2_jit_stack_create(STACK_FIRST_BYTES, STACK_MAX_BYTES, NULL)))
        return status;
    pcre2_jit_stack_assign(cache->matching, NULL, cache->stack);
    return run(regex, text, start);
}

/* Processor time takes a system call to read, so that waits for the coarse clock to move. */
static bool is_overdue(Matches *matches) {
    struct timespec now;
    long tick = matches->tick;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &now);
    matches->tick = now.tv_nsec + 1;
    if (tick == 0 || tick == matches->tick)
        return false;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    double seconds = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
    if (matches->deadline == 0)
        matches->deadline = seconds + TEXT_SECONDS + (double)matches->text.length / BYTES_PER_FURTHER_SECOND;
    return seconds > matches->deadline;
}

static int run_in_windows(Matches *matches) {
    Regex *regex = matches->regex;
    Text text = matches->text;
    int status = PCRE2_ERROR_NOMATCH;
    size_t window = LEAST_WINDOW_BYTES;
    for (size_t start = matches->resume; status == PCRE2_ERROR_NOMATCH && start <= text.length;) {
        size_t last = regex->is_tied_to_start ? text.length : MIN(character_end(text, start + window), text.length);
        pcre2_set_offset_limit(regex->cache->matching, last);
        status = run(regex, text, start);
        long tick = matches->tick;
        if (is_overdue(matches))
            status = PCRE2_ERROR_MATCHLIMIT;
        /* Windows widen while they are quick. */
        window = tick == matches->tick ? MIN(2 * window, MOST_WINDOW_BYTES) : MAX(window / 2, LEAST_WINDOW_BYTES);
        start = character_end(text, last);
    }
    pcre2_set_offset_limit(regex->cache->matching, PCRE2_UNSET);
    return status;
}

static bool refuse_backtracking(Matches *matches, Error *error) {
    Text source = {matches->regex->source->str, matches->regex->source->len};
    matches->has_failed = true;
    return error_set(error, "the regular expression '%.*s' backtracks too much on '%.*s'", characters_shown(source),
                     source.data, characters_shown(matches->text), matches->text.data) ||
           error_hint(error, "Avoid a repeat inside a repeat, as in (a+)*, or make it possessive, as in (a++)*+.");
}

bool regex_next(Matches *matches, Error *error) {
    Regex *regex = matches->regex;
    if (matches->resume > matches->text.length)
        return false;
    if (regex->literal) {
        size_t found = text_find(matches->text, matches->resume, regex_literal(regex));
        if (found == NOT_FOUND)
            return false;
        matches->start = found;
        matches->end = found + regex->literal->len;
    } else {
        int status = matches->text.length > LONG_TEXT_BYTES ? run_in_windows(matches)
                                                            : run(regex, matches->text, matches->resume);
        if (status < 0)
            return status != PCRE2_ERROR_NOMATCH && refuse_backtracking(matches, error);
        matches->start = regex->offsets[0];
        matches->end = regex->offsets[1];
    }
    matches->resume = matches->end > matches->start ? matches->end : character_end(matches->text, matches->end);
    return true;
}

Value regex_group(const Matches *matches, size_t group) {
    if (group == 0)
        return (Value){.text = text_between(matches->text, matches->start, matches->end)};
    const PCRE2_SIZE *pair = matches->regex->offsets + 2 * group;
    return pair[0] == PCRE2_UNSET ? VALUE_NULL : (Value){.text = text_between(matches->text, pair[0], pair[1])};
}
