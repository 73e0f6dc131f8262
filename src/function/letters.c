/* Functions that look at each character: letter case, codes, translation and likeness. */
#include "base/radix.h"
#include "function/kernel.h"
#include "function/writer.h"

enum { CAPITAL_SIGMA = 0x3A3, FINAL_SIGMA = 0x3C2, CAPITAL_DOTTED_I = 0x130, COMBINING_DOT = 0x307 };

static void write_upper(Writer *writer, gunichar character) {
    gunichar upper = g_unichar_toupper(character);
    bool has_iota_below = character >= 0x1F80 && character <= 0x1FFC;
    if (!has_iota_below && (upper != character || !g_unichar_islower(character))) {
        writer_character(writer, upper);
        return;
    }
    /* The capital may be several characters, as SS is for ß. */
    char bytes[6];
    g_autofree char *expansion = g_utf8_strup(bytes, g_unichar_to_utf8(character, bytes));
    writer_text(writer, text_of(expansion));
}

static bool has_case(gunichar character) {
    return g_unichar_isupper(character) || g_unichar_islower(character);
}

static void write_lower(Writer *writer, gunichar previous, gunichar character, Text rest) {
    if (character == CAPITAL_SIGMA && has_case(previous) && (rest.length == 0 || !has_case(characters_next(&rest))))
        character = FINAL_SIGMA;
    writer_character(writer, g_unichar_tolower(character));
    if (character == CAPITAL_DOTTED_I)
        writer_character(writer, COMBINING_DOT);
}

/* Greek, Cyrillic and accented Latin take two bytes a letter. Each one's image is remembered here, by its code, if that
 * is two bytes too and does not depend on its neighbours. */
typedef struct CaseMemo {
    bool to_upper;
    char images[0x800][2];
} CaseMemo;

static void change_letter(Writer *writer, CaseMemo *memo, Text before, Text *rest) {
    gunichar character = characters_next(rest);
    size_t start = writer->length;
    if (memo->to_upper) {
        write_upper(writer, character);
    } else {
        size_t last = characters_skip_back(before, 1);
        before = text_from(before, MIN(last, before.length));
        write_lower(writer, before.length > 0 ? characters_next(&before) : 0, character, *rest);
    }
    const char *end = writer_room(writer, 0);
    if (end && character < 0x800 && character != CAPITAL_SIGMA && writer->length - start == 2)
        memcpy(memo->images[character], end - 2, 2);
}

/* Copies ASCII, remembered letters and U+3000 to U+9FFF (Chinese and Japanese, which have no case), up to the first
 * character that is none of these. */
static inline size_t change_known(const CaseMemo *memo, Text text, char *restrict out) {
    const unsigned char *bytes = (const unsigned char *)text.data;
    size_t at = 0;
    while (at < text.length) {
        if (bytes[at] < 0xC0 || (bytes[at] >= 0xE3 && bytes[at] <= 0xE9)) {
            out[at] = text.data[at];
            at++;
            continue;
        }
        if (bytes[at] >= 0xE0 || at + 1 == text.length)
            break;
        const char *image = memo->images[(bytes[at] & 0x1F) << 6 | (bytes[at + 1] & 0x3F)];
        if (image[0] == 0)
            break;
        memcpy(out + at, image, 2);
        at += 2;
    }
    return at;
}

/* For text whose ASCII letters are already changed. */
static bool change_other_letters(Text *text, CaseMemo *memo, Arena *arena, Error *error) {
    Writer writer = writer_start(arena, error);
    char *out;
    for (Text rest = *text; rest.length > 0 && (out = writer_room(&writer, rest.length));) {
        size_t known = change_known(memo, rest, out);
        writer_advance(&writer, out + known);
        rest = text_from(rest, known);
        if (rest.length > 0)
            change_letter(&writer, memo, text_before(*text, text->length - rest.length), &rest);
    }
    return writer_finish(&writer, text);
}

/* Flips the case of the 26 letters from `first`. Returns whether all bytes are ASCII. */
VECTORIZED static bool flip_ascii(unsigned char *bytes, size_t size, unsigned char first) {
    unsigned char bits = 0;
    for (size_t at = 0; at < size; at++) {
        bits |= bytes[at];
        bytes[at] ^= (unsigned char)(bytes[at] - first) < 26 ? 0x20 : 0;
    }
    return bits < 0x80;
}

/* The strings are copied side by side, so that one vector loop changes them all. */
static bool change_case(const Vector *source, size_t rows, bool to_upper, Vector *result, Arena *arena, Error *error) {
    const Text *texts = source->texts;
    size_t total = 0;
    for (size_t row = 0; row < rows; row++)
        total += texts[row].length;
    char *bytes = arena_bytes(arena, total, error);
    if (!bytes || !vector_allocate(result, source->type, rows, arena, error))
        return false;
    Text *restrict out = result->texts;
    char *end = bytes;
    for (size_t row = 0; row < rows; row++) {
        out[row] = (Text){end, texts[row].length};
        end = text_copy(end, texts[row]);
    }
    if (flip_ascii((unsigned char *)bytes, total, to_upper ? 'a' : 'A'))
        return true;
    CaseMemo memo = {.to_upper = to_upper};
    for (size_t row = 0; row < rows; row++)
        if (!characters_are_ascii(out[row]) && !change_other_letters(&out[row], &memo, arena, error))
            return false;
    return true;
}

static KERNEL(upper) {
    return change_case(arguments, rows, true, result, arena, error);
}

static KERNEL(lower) {
    return change_case(arguments, rows, false, result, arena, error);
}

ROW_KERNEL(initcap) {
    Writer writer = writer_start(arena, error);
    gunichar previous = ' ';
    for (Text rest = arguments->texts[row]; rest.length > 0;) {
        gunichar character = characters_next(&rest);
        bool starts_word = previous < 0x80 ? g_ascii_isspace(previous) : g_unichar_isspace(previous);
        if (character < 0x80)
            writer_byte(&writer, (char)(g_ascii_isalpha(character) ? (character | 0x20) ^ (starts_word ? 0x20U : 0)
                                                                   : character));
        else if (starts_word)
            writer_character(&writer, g_unichar_totitle(character));
        else
            write_lower(&writer, previous, character, rest);
        previous = character;
    }
    return writer_finish(&writer, &value->text);
}

MAP_KERNEL(ascii, integers, arguments->texts[row].length > 0 ? (signed char)arguments->texts[row].data[0] : 0)

ROW_KERNEL(chr) {
    Writer writer = writer_start(arena, error);
    if (arguments->integers[row] >= 0)
        writer_character(&writer, arguments->integers[row] & 255);
    return writer_finish(&writer, &value->text);
}

static const gunichar REMOVED = UINT32_MAX;

typedef struct Translation {
    RadixEntry *images; /* each character of `from` and its image, in order; of repeats, the first counts */
    size_t count;
    bool is_ascii;
    gunichar bytes[256]; /* the image of each byte, if `is_ascii` */
} Translation;

static bool translation_prepare(Translation *translation, Text from, Text to, Arena *arena, Error *error) {
    RadixEntry *images = translation->images =
        arena_allocate(arena, 2 * characters_count(from) * sizeof *images, error);
    if (!images)
        return false;
    translation->is_ascii = characters_are_ascii(from) && characters_are_ascii(to);
    size_t count = 0;
    while (from.length > 0)
        images[count++] = (RadixEntry){characters_next(&from), to.length > 0 ? characters_next(&to) : REMOVED};
    radix_sort(images, translation->count = count, images + count);
    for (gunichar byte = 0; byte < G_N_ELEMENTS(translation->bytes); byte++)
        translation->bytes[byte] = byte;
    while (translation->is_ascii && count-- > 0)
        translation->bytes[images[count].word] = images[count].row;
    return true;
}

static inline gunichar translate_character(const Translation *translation, gunichar character) {
    size_t low = 0;
    for (size_t high = translation->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (translation->images[middle].word < character)
            low = middle + 1;
        else
            high = middle;
    }
    return low < translation->count && translation->images[low].word == character ? translation->images[low].row
                                                                                  : character;
}

static bool translate_text(const Translation *translation, Text text, Text *result, Arena *arena, Error *error) {
    Writer writer = writer_start(arena, error);
    char *out = translation->is_ascii ? writer_room(&writer, text.length) : NULL;
    if (out) {
        for (size_t at = 0; at < text.length; at++) {
            gunichar image = translation->bytes[(unsigned char)text.data[at]];
            *out = (char)image;
            out += image != REMOVED;
        }
        writer_advance(&writer, out);
    }
    while (!out && text.length > 0) {
        gunichar image = translate_character(translation, characters_next(&text));
        if (image != REMOVED)
            writer_character(&writer, image);
    }
    return writer_finish(&writer, result);
}

static KERNEL(translate) {
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    const Text *from = arguments[1].texts;
    const Text *to = arguments[2].texts;
    bool is_fixed = arguments[1].is_constant && arguments[2].is_constant;
    Translation translation = {0};
    for (size_t row = 0; row < rows; row++)
        if (((row == 0 || !is_fixed) && !translation_prepare(&translation, from[row], to[row], arena, error)) ||
            !translate_text(&translation, arguments[0].texts[row], &result->texts[row], arena, error))
            return false;
    return true;
}

ROW_KERNEL(soundex) {
    enum { LENGTH = 4 };
    static const char CODES[] = "01230120022455012623010202";
    char *out = arena_bytes(arena, LENGTH, error);
    if (!out)
        return false;
    memset(out, '0', LENGTH);
    size_t count = 0;
    char previous = '0';
    for (Text rest = arguments->texts[row]; rest.length > 0 && count < LENGTH;) {
        gunichar character = characters_next(&rest);
        if (character >= 0x80 && g_unichar_isalpha(character))
            return kernel_null(value);
        if (character >= 0x80 || !g_ascii_isalpha(character))
            continue;
        char letter = (char)(character & ~0x20U);
        char code = CODES[letter - 'A'];
        if (count == 0)
            out[count++] = letter;
        else if (code != '0' && code != previous)
            out[count++] = code;
        if (letter != 'H' && letter != 'W')
            previous = code;
    }
    value->text = (Text){out, count > 0 ? LENGTH : 0};
    return true;
}

/* Myers' algorithm: a column of the table of distances is two words, of its rises and its falls.
 * Both are ASCII, and `shorter` has 1 to 64 characters. */
static int64_t distance_by_bits(Text shorter, Text longer) {
    uint64_t places[128];
    for (size_t at = 0; at < longer.length; at++)
        places[(size_t)longer.data[at]] = 0;
    for (size_t at = 0; at < shorter.length; at++)
        places[(size_t)shorter.data[at]] = 0;
    for (size_t at = 0; at < shorter.length; at++)
        places[(size_t)shorter.data[at]] |= (uint64_t)1 << at;
    uint64_t rises = UINT64_MAX;
    uint64_t falls = 0;
    uint64_t distance = shorter.length;
    for (size_t at = 0; at < longer.length; at++) {
        uint64_t equal = places[(size_t)longer.data[at]];
        uint64_t level = (((equal & rises) + rises) ^ rises) | equal | falls;
        uint64_t grows = falls | ~(level | rises);
        uint64_t shrinks = rises & level;
        distance += (grows >> (shorter.length - 1) & 1) - (shrinks >> (shorter.length - 1) & 1);
        grows = grows << 1 | 1;
        rises = shrinks << 1 | ~(level | grows);
        falls = grows & level;
    }
    return (int64_t)distance;
}

static bool distance_by_table(Text shorter, Text longer, int64_t *result, Arena *arena, Error *error) {
    enum { MOST_CELLS = 100000000 };
    size_t count = characters_count(shorter);
    if (count * characters_count(longer) > MOST_CELLS)
        return error_set(error, "levenshtein() is limited to strings whose lengths multiply to 100 million") ||
               error_hint(error, "Compare their starts, with substr().");
    uint32_t *distances = arena_scratch(arena, (2 * count + 1) * sizeof *distances, error);
    if (!distances)
        return false;
    gunichar *characters = distances + count + 1;
    distances[0] = 0;
    for (uint32_t i = 0; i < count; i++) {
        characters[i] = characters_next(&shorter);
        distances[i + 1] = i + 1;
    }
    while (longer.length > 0) {
        gunichar character = characters_next(&longer);
        uint32_t diagonal = distances[0];
        uint32_t left = ++distances[0];
        for (size_t i = 0; i < count; i++) {
            uint32_t above = distances[i + 1];
            uint32_t best = MIN(above + 1, diagonal + (characters[i] != character));
            distances[i + 1] = left = MIN(best, left + 1);
            diagonal = above;
        }
    }
    *result = distances[count];
    return true;
}

ROW_KERNEL(levenshtein) {
    bool is_first_shorter = arguments[0].texts[row].length < arguments[1].texts[row].length;
    Text shorter = arguments[!is_first_shorter].texts[row];
    Text longer = arguments[is_first_shorter].texts[row];
    if (shorter.length == 0 || shorter.length > 64 || !characters_are_ascii(shorter) || !characters_are_ascii(longer))
        return distance_by_table(shorter, longer, &value->integer, arena, error);
    value->integer = distance_by_bits(shorter, longer);
    return true;
}

static const Function ROWS[] = {
    {"upper", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("s", TYPE_STRING, upper), "upper(text)",
     "The text in capitals, by Unicode's rules."},
    {"ucase", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("s", TYPE_STRING, upper), "ucase(text)", "The same as upper."},
    {"lower", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("s", TYPE_STRING, lower), "lower(text)",
     "The text in small letters, by Unicode's rules."},
    {"lcase", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("s", TYPE_STRING, lower), "lcase(text)", "The same as lower."},
    {"initcap", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("s", TYPE_STRING, initcap), "initcap(text)",
     "The text with a capital at its start and after white space, and small letters elsewhere."},
    {"ascii", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("s", TYPE_INT, ascii), "ascii(text)",
     "The first byte as a signed number, so negative beyond ASCII; 0 for empty text."},
    {"chr", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("i", TYPE_STRING, chr), "chr(code)",
     "The character whose code is code % 256; empty text for a negative code."},
    {"translate", FUNCTION_SCALAR, 0, 3, 3, SIGNATURE("s", TYPE_STRING, translate), "translate(text, from, to)",
     "The text with each character of from replaced by the one at the same place in to, or removed if there is none."},
    {"soundex", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("s", TYPE_STRING, soundex), "soundex(name)",
     "The American Soundex code, such as M460 for Miller; NULL for letters beyond A to Z."},
    {"levenshtein", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("s", TYPE_INT, levenshtein), "levenshtein(a, b)",
     "The fewest insertions, deletions and changes of a character that turn a into b."},
};

FUNCTION_FAMILY(LETTER_FUNCTIONS, "Letters", ROWS);
