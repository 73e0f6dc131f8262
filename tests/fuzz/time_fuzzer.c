/* The first line is a date pattern. The rest is parsed by it, and as each type that has a text form. */
#include "fuzzer.h"

#include "column/parse.h"
#include "function/time_pattern.h"

/* The first and last seconds of the calendar, and some between. */
static const int64_t MOMENTS[] = {-62167219200, -1, 0, 1511597109, 253402300799};

static void print_moments(Pool *pool, const TimePattern *pattern) {
    Zone *zone = pattern->has_zone ? zone_open(pool, text_of("Asia/Kolkata")) : NULL;
    g_autofree char *text = g_malloc(MAX(pattern->bound, 1));
    for (size_t i = 0; i < G_N_ELEMENTS(MOMENTS); i++) {
        char *end = time_pattern_format(pattern, MOMENTS[i] * G_USEC_PER_SEC, zone, MOMENTS[i], text);
        time_pattern_parse(pattern, (Text){text, (size_t)(end - text)}, 2017, &(ParsedTime){0});
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Text text = {(const char *)data, size};
    Pool *pool = pool_create();
    const TimePattern *pattern = time_pattern_compile(pool, fuzzer_take_line(&text), &(Error){0});
    if (pattern) {
        time_pattern_period(pattern);
        time_pattern_parse(pattern, text, 2017, &(ParsedTime){0});
        print_moments(pool, pattern);
    }
    for (TypeId id = TYPE_BOOLEAN; id <= TYPE_DECIMAL; id++) {
        const Type *type = id == TYPE_DECIMAL ? type_decimal(pool, DECIMAL_MAX_PRECISION, 10) : type_of(id);
        Value value = {0};
        if (parse_value(type, text, &value) <= PARSED_INEXACT)
            fuzzer_print(type, value);
    }
    pool_destroy(pool);
    return 0;
}
