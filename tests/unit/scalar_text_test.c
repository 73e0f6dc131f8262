/* Parsing and printing against the C library and GLib, which are slower and were written by others. */
#include "unit.h"

#include "column/calendar.h"
#include "column/decimal.h"
#include "column/format.h"
#include "column/parse.h"

#include <float.h>
#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { TRIALS = 30000 };

static uint64_t random_word(GRand *random) {
    return (uint64_t)g_rand_int(random) << 32 | g_rand_int(random);
}

static bool prints_as(TypeId id, Value value, const char *expected) {
    char text[FORMAT_SCALAR_BYTES + 1];
    *format_value(text, type_of(id), value) = '\0';
    if (strcmp(text, expected) != 0)
        printf("\nprinted %s, expected %s", text, expected);
    return strcmp(text, expected) == 0;
}

static void integers_round_trip(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < TRIALS; trial++) {
        int64_t integer = trial == 0 ? INT64_MIN : (int64_t)random_word(random) >> trial % 64;
        g_autofree char *text = g_strdup_printf("%" PRId64, integer);
        int64_t parsed = 0;
        CU_ASSERT_FATAL(prints_as(TYPE_BIGINT, (Value){.integer = integer}, text));
        CU_ASSERT_FATAL(parse_integer(text_of(text), &parsed) == PARSED_EXACT && parsed == integer);
    }
}

static void forms_are_graded(void) {
    static const struct {
        TypeId id;
        Parsed parsed;
        const char *text;
        const char *printed;
    } CASES[] = {
        {TYPE_INT, PARSED_EXACT, "+007.00", "7"},
        {TYPE_INT, PARSED_INEXACT, "-12.7", "-12"},
        {TYPE_INT, PARSED_OUT_OF_RANGE, "2147483648", NULL},
        {TYPE_INT, PARSED_INVALID, "", NULL},
        {TYPE_INT, PARSED_INVALID, "-", NULL},
        {TYPE_INT, PARSED_INVALID, " 1", NULL},
        {TYPE_INT, PARSED_INVALID, "1e3", NULL},
        {TYPE_BIGINT, PARSED_EXACT, "000000000000000000000001", "1"},
        {TYPE_BIGINT, PARSED_OUT_OF_RANGE, "9223372036854775808", NULL},
        {TYPE_BIGINT, PARSED_OUT_OF_RANGE, "18446744073709551617", NULL},
        {TYPE_DOUBLE, PARSED_EXACT, "-.5", "-0.5"},
        {TYPE_DOUBLE, PARSED_EXACT, "-0", "-0.0"},
        {TYPE_DOUBLE, PARSED_EXACT, "9999999.", "9999999.0"},
        {TYPE_DOUBLE, PARSED_EXACT, "1e7", "1.0E7"},
        {TYPE_DOUBLE, PARSED_EXACT, "0.001", "0.001"},
        {TYPE_DOUBLE, PARSED_EXACT, "0.00099", "9.9E-4"},
        {TYPE_DOUBLE, PARSED_EXACT, "5e-324", "4.9E-324"},
        {TYPE_DOUBLE, PARSED_EXACT, "1e-99999999999999999999", "0.0"},
        {TYPE_DOUBLE, PARSED_EXACT, "9007199254740993.0000000000000000001", "9.007199254740994E15"},
        {TYPE_DOUBLE, PARSED_EXACT, "-inf", "-Infinity"},
        {TYPE_DOUBLE, PARSED_EXACT, "NaN", "NaN"},
        {TYPE_DOUBLE, PARSED_OUT_OF_RANGE, "1e309", NULL},
        {TYPE_DOUBLE, PARSED_INVALID, "1e", NULL},
        {TYPE_DOUBLE, PARSED_INVALID, ".", NULL},
        {TYPE_DOUBLE, PARSED_INVALID, "0x10", NULL},
        {TYPE_FLOAT, PARSED_EXACT, "4.34", "4.34"},
        {TYPE_FLOAT, PARSED_EXACT, "1e-45", "1.4E-45"},
        {TYPE_FLOAT, PARSED_OUT_OF_RANGE, "4e38", NULL},
        {TYPE_BOOLEAN, PARSED_EXACT, "TRUE", "true"},
        {TYPE_BOOLEAN, PARSED_INVALID, "1", NULL},
        {TYPE_DATE, PARSED_EXACT, "2016-2-29", "2016-02-29"},
        {TYPE_DATE, PARSED_INEXACT, "2016-02-29 10:00:00", "2016-02-29"},
        {TYPE_DATE, PARSED_OUT_OF_RANGE, "2017-02-29", NULL},
        {TYPE_DATE, PARSED_INVALID, "17-02-20", NULL},
        {TYPE_TIMESTAMP, PARSED_EXACT, "1969-12-31T23:59:59.250Z", "1969-12-31 23:59:59.25"},
        {TYPE_TIMESTAMP, PARSED_INEXACT, "2017-01-01 8:05:00.123456789", "2017-01-01 08:05:00.123456"},
        {TYPE_TIMESTAMP, PARSED_OUT_OF_RANGE, "2017-01-01 24:00:00", NULL},
        {TYPE_TIMESTAMP, PARSED_INVALID, "2017-01-01 10", NULL},
        {TYPE_INTERVAL_MONTHS, PARSED_EXACT, "-1-6", "-1-6"},
        {TYPE_INTERVAL_TIME, PARSED_EXACT, "-2 3:04:05.6", "-2 03:04:05.600000000"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        Value value;
        CU_ASSERT_EQUAL(parse_value(type_of(CASES[i].id), text_of(CASES[i].text), &value), CASES[i].parsed);
        CU_ASSERT(!CASES[i].printed || prints_as(CASES[i].id, value, CASES[i].printed));
    }
}

static double read_back(const char *text, bool is_float) {
    return is_float ? strtof(text, NULL) : strtod(text, NULL);
}

/* It reads back, the nearest number of fewer digits does not, and it is the nearest of its length if that reads back.
 */
static bool is_printed_shortest(double real, bool is_float) {
    char text[FORMAT_SCALAR_BYTES + 1];
    *(is_float ? format_float : format_double)(text, real) = '\0';
    Digits shortest = (is_float ? format_float_digits : format_double_digits)(real);
    int count = decimal_digits(shortest.digits);
    g_autofree char *shorter = g_strdup_printf("%.*e", MAX(count - 2, 0), real);
    g_autofree char *nearest = g_strdup_printf("%.*e", count - 1, real);
    return read_back(text, is_float) == real && (count <= 2 || read_back(shorter, is_float) != real) &&
           (read_back(nearest, is_float) != real || strtold(nearest, NULL) == strtold(text, NULL));
}

static void reals_print_shortest(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int exponent = -1074; exponent < 1024; exponent++) {
        CU_ASSERT_FATAL(is_printed_shortest(ldexp(1, exponent), false));
        CU_ASSERT_FATAL(exponent < -149 || exponent > 127 || is_printed_shortest(ldexp(1, exponent), true));
    }
    CU_ASSERT(is_printed_shortest(DBL_MAX, false));
    for (int trial = 0; trial < TRIALS; trial++) {
        double any = real_from_key((int64_t)random_word(random));
        double everyday = (double)(random_word(random) >> trial % 64) / pow(10, trial % 23);
        CU_ASSERT_FATAL(!isfinite(any) || is_printed_shortest(any, false));
        CU_ASSERT_FATAL(!isfinite((float)any) || is_printed_shortest((float)any, true));
        CU_ASSERT_FATAL(is_printed_shortest(everyday, false) && is_printed_shortest((float)everyday, true));
    }
}

static void reals_parse_to_the_nearest(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int trial = 0; trial < TRIALS; trial++) {
        uint64_t whole = random_word(random) >> g_rand_int_range(random, 0, 64);
        uint64_t fraction = random_word(random) >> g_rand_int_range(random, 30, 64);
        int exponent = trial % 4 ? g_rand_int_range(random, -25, 10) : g_rand_int_range(random, -340, 280);
        g_autofree char *text = g_strdup_printf("%" PRIu64 ".%" PRIu64 "e%d", whole, fraction, exponent);
        double real = 0;
        CU_ASSERT_FATAL(parse_double(text_of(text), &real) == PARSED_EXACT && real == strtod(text, NULL));
        CU_ASSERT_FATAL(parse_float(text_of(text), &real) != PARSED_INVALID && real == strtof(text, NULL));
    }
}

static void calendar_agrees_with_glib(void) {
    const int64_t first_julian_day = calendar_days((CivilDate){1, 1, 1});
    for (int64_t days = first_julian_day; days <= CALENDAR_LAST_DAY; days += 11) {
        GDate expected;
        g_date_clear(&expected, 1);
        g_date_set_julian(&expected, (guint32)(days - first_julian_day + 1));
        CivilDate date = calendar_date(days);
        CU_ASSERT_FATAL(date.year == g_date_get_year(&expected) && date.month == (int)g_date_get_month(&expected) &&
                        date.day == g_date_get_day(&expected) && calendar_days(date) == days &&
                        calendar_is_valid(date) && calendar_weekday(days) + 1 == g_date_get_weekday(&expected));
    }
    CU_ASSERT_EQUAL(calendar_days((CivilDate){1970, 1, 1}), 0);
    CU_ASSERT_EQUAL(calendar_days((CivilDate){0, 1, 1}), CALENDAR_FIRST_DAY);
    CU_ASSERT_EQUAL(calendar_days((CivilDate){9999, 12, 31}), CALENDAR_LAST_DAY);
}

static Decimal random_decimal(GRand *random) {
    Unsigned128 bits = (Unsigned128)random_word(random) << 64 | random_word(random);
    Decimal magnitude = (Decimal)(bits % (Unsigned128)decimal_power(g_rand_int_range(random, 1, 39)));
    return g_rand_boolean(random) ? magnitude : -magnitude;
}

static void decimals_round_trip(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int trial = 0; trial < TRIALS; trial++) {
        Decimal decimal = random_decimal(random);
        int scale = g_rand_int_range(random, 0, 39);
        int other_scale = g_rand_int_range(random, 0, 39);
        char text[FORMAT_SCALAR_BYTES + 1];
        *format_decimal(text, decimal, scale) = '\0';
        Decimal parsed = 0;
        Decimal rescaled = 0;
        CU_ASSERT_FATAL(parse_decimal(text_of(text), 38, scale, &parsed) == PARSED_EXACT && parsed == decimal);
        bool fits = decimal_rescale(decimal, scale, other_scale, &rescaled);
        CU_ASSERT_FATAL(fits == (parse_decimal(text_of(text), 38, other_scale, &parsed) <= PARSED_INEXACT));
        CU_ASSERT_FATAL(!fits || parsed == rescaled);
        CU_ASSERT_FATAL(decimal_to_double(decimal, scale) == strtod(text, NULL));
    }
}

/* Each operation is undone by its inverse, also where the steps between need more than 128 bits. */
static void decimal_operations_invert(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int trial = 0; trial < TRIALS; trial++) {
        Decimal a = random_decimal(random);
        Decimal b = random_decimal(random);
        int scale = g_rand_int_range(random, 0, 39);
        Decimal there = 0;
        Decimal back = 0;
        if (decimal_add(a, scale, b, scale, scale, &there))
            CU_ASSERT_FATAL(decimal_add(there, scale, -b, scale, scale, &back) && back == a);
        /* Rounding the product loses less than dividing by a number above 1 takes back. */
        if (decimal_compare((Decimal)decimal_magnitude(b), scale, 1, 0) > 0 &&
            decimal_multiply(a, 0, b, scale, 0, &there))
            CU_ASSERT_FATAL(decimal_divide(there, 0, b, scale, 0, &back) && back == a);
        CU_ASSERT_FATAL(b == 0 || (decimal_remainder(a, scale, b, scale, scale, &back) && back == a % b));
    }
}

CU_TestInfo unit_tests[] = {
    UNIT_TEST(integers_round_trip),       UNIT_TEST(forms_are_graded),
    UNIT_TEST(reals_print_shortest),      UNIT_TEST(reals_parse_to_the_nearest),
    UNIT_TEST(calendar_agrees_with_glib), UNIT_TEST(decimals_round_trip),
    UNIT_TEST(decimal_operations_invert), CU_TEST_INFO_NULL,
};
