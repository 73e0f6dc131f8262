/* The word and vector loops over text, against the C library and GLib, at every length and offset. */
#include "unit.h"

#include "function/characters.h"

/* Allocated to the byte, so that a sanitizer sees any read past the end. */
static Text random_text(GRand *random, int most) {
    static const char *const CHARACTERS[] = {"a", "a", "a", "b", "é", "蒙", "😀"};
    g_autoptr(GString) string = g_string_new(NULL);
    int kinds = g_rand_boolean(random) ? 4 : (int)G_N_ELEMENTS(CHARACTERS);
    for (int left = g_rand_int_range(random, 0, most); left > 0; left--)
        g_string_append(string, CHARACTERS[g_rand_int_range(random, 0, kinds)]);
    return (Text){memcpy(g_malloc(MAX(string->len, 1)), string->str, string->len), string->len};
}

static void finding_agrees_with_memmem(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int trial = 0; trial < 5000; trial++) {
        Text text = random_text(random, 70);
        Text part = random_text(random, trial % 10 ? 6 : 40);
        for (size_t start = 0; start <= text.length; start++) {
            const char *found = memmem(text.data + start, text.length - start, part.data, part.length);
            CU_ASSERT_EQUAL(text_find(text, start, part), found ? (size_t)(found - text.data) : NOT_FOUND);
            uint64_t mask = 0;
            for (size_t at = start; at < MIN(text.length, start + 64); at++)
                mask |= (uint64_t)(text.data[at] == 'b') << (at - start);
            CU_ASSERT_EQUAL(text_byte_mask(text, start, 'b'), mask);
        }
        g_free((char *)text.data);
        g_free((char *)part.data);
    }
}

static void counting_agrees_with_glib(void) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int trial = 0; trial < 2000; trial++) {
        Text text = random_text(random, 40);
        size_t count = (size_t)g_utf8_strlen(text.data, (gssize)text.length);
        CU_ASSERT_EQUAL(characters_count(text), count);
        Text rest = text;
        for (size_t i = 0; i < count; i++) {
            const char *at = g_utf8_offset_to_pointer(text.data, (glong)i);
            CU_ASSERT_PTR_EQUAL(text.data + characters_skip(text, i), at);
            CU_ASSERT_PTR_EQUAL(text.data + characters_skip_back(text, count - i), at);
            CU_ASSERT_EQUAL(characters_next(&rest), g_utf8_get_char(at));
        }
        CU_ASSERT_EQUAL(characters_skip(text, count), text.length);
        CU_ASSERT_EQUAL(characters_skip_back(text, count + 1), NOT_FOUND);
        g_free((char *)text.data);
    }
}

CU_TestInfo unit_tests[] = {UNIT_TEST(finding_agrees_with_memmem), UNIT_TEST(counting_agrees_with_glib),
                            CU_TEST_INFO_NULL};
