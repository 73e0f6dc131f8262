/* Operators on the bits of integers, and numbers in other bases. */
#include "column/parse.h"
#include "function/kernel.h"

#include <glib.h>

#define LEFT (arguments[0].integers[row])
#define RIGHT (arguments[1].integers[row])

MAP_KERNEL(bits_and, integers, LEFT &RIGHT)
MAP_KERNEL(bits_or, integers, LEFT | RIGHT)
MAP_KERNEL(bits_xor, integers, LEFT ^ RIGHT)
MAP_KERNEL(bits_not, integers, ~LEFT)

/* As in Java, a shift works in 32 bits or 64, and takes the distance modulo that. */
#define IS_LONG (call->binding->result->id == TYPE_BIGINT)
MAP_KERNEL(shift_left, integers,
           IS_LONG ? (int64_t)((uint64_t)LEFT << (RIGHT & 63)) : (int32_t)((uint32_t)LEFT << (RIGHT & 31)))
MAP_KERNEL(shift_right, integers, LEFT >> (RIGHT & (IS_LONG ? 63 : 31)))
MAP_KERNEL(shift_right_unsigned, integers,
           IS_LONG ? (int64_t)((uint64_t)LEFT >> (RIGHT & 63)) : (int32_t)((uint32_t)LEFT >> (RIGHT & 31)))

/* The signature's result is the narrowest, and its letters are the arguments that may widen it. */
static BIND(bind_bitwise) {
    const Signature *signature = binding->function->data;
    TypeId widest = signature->result;
    for (size_t i = 0; i < binding->count; i++) {
        const Type *type = binding->arguments[i];
        if (!type_is_integer(type) && type->id != TYPE_VOID)
            return coerce_refuse(binding, i, "an integer", pool, error);
        widest = i < strlen(signature->letters) ? MAX(widest, type->id) : widest;
    }
    binding->result = type_of(widest);
    binding->scalar = signature->kernel;
    binding->is_cheap = true;
    return true;
}

static const char DIGITS[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";

TEMPLATE bool write_in_base(uint64_t number, uint64_t base, bool has_minus, Text *text, Arena *arena, Error *error) {
    char digits[65];
    char *first = digits + sizeof digits;
    do
        *--first = DIGITS[number % base];
    while (number /= base);
    if (has_minus)
        *--first = '-';
    size_t length = (size_t)(digits + sizeof digits - first);
    char *out = arena_bytes(arena, length, error);
    *text = (Text){out ? memcpy(out, first, length) : NULL, length};
    return out != NULL;
}

ROW_KERNEL(binary_digits) {
    return write_in_base((uint64_t)LEFT, 2, false, &value->text, arena, error);
}

ROW_KERNEL(hexadecimal_digits) {
    if (type_layout(arguments[0].type) == LAYOUT_INTEGER)
        return write_in_base((uint64_t)LEFT, 16, false, &value->text, arena, error);
    Text bytes = arguments[0].texts[row];
    if (bytes.length > VALUE_MAX_BYTES / 2)
        return error_set(error, "the result of hex would be longer than %d bytes", VALUE_MAX_BYTES);
    char *out = arena_bytes(arena, 2 * bytes.length, error);
    for (size_t i = 0; out && i < bytes.length; i++) {
        out[2 * i] = DIGITS[(unsigned char)bytes.data[i] >> 4];
        out[2 * i + 1] = DIGITS[bytes.data[i] & 15];
    }
    value->text = (Text){out, 2 * bytes.length};
    return out != NULL;
}

static BIND(bind_hex) {
    binding->result = type_of(TYPE_STRING);
    binding->scalar = hexadecimal_digits;
    return coerce_arguments(binding, type_is_number(binding->arguments[0]) ? "i" : "x", pool, error);
}

/* 36 for a character that is no digit in any base. */
static uint64_t digit_value(char character) {
    return (uint64_t)(g_ascii_isdigit(character)   ? character - '0'
                      : g_ascii_isalpha(character) ? (character | ' ') - 'a' + 10
                                                   : 36);
}

ROW_KERNEL(unhex) {
    Text text = arguments[0].texts[row];
    size_t missing = text.length % 2;
    size_t length = text.length / 2 + missing;
    char *out = arena_bytes(arena, length, error);
    if (!out)
        return false;
    uint64_t bits = 0;
    for (size_t i = 0; i < text.length; i++) {
        uint64_t digit = digit_value(text.data[i]);
        if (digit >= 16)
            return kernel_null(value);
        bits = bits << 4 | digit;
        out[(i + missing) / 2] = (char)bits;
    }
    value->text = (Text){out, length};
    return true;
}

static bool is_base(int64_t base) {
    return base >= 2 && base <= 36;
}

/* Reads up to the first character that is no digit, and stops at 2^64 - 1. A negative target base means signed. */
ROW_KERNEL(convert_base) {
    Text text = parse_trim(arguments[0].texts[row]);
    int64_t from = RIGHT;
    int64_t to = CLAMP(arguments[2].integers[row], -99, 99);
    if (text.length == 0 || !is_base(from) || !is_base(ABS(to)))
        return kernel_null(value);
    bool is_negative = text.data[0] == '-';
    uint64_t number = 0;
    for (size_t i = is_negative; i < text.length && digit_value(text.data[i]) < (uint64_t)from; i++)
        if (__builtin_mul_overflow(number, from, &number) ||
            __builtin_add_overflow(number, digit_value(text.data[i]), &number))
            number = UINT64_MAX;
    bool is_huge = number > INT64_MAX;
    if (to > 0)
        number = !is_negative ? number : is_huge ? UINT64_MAX : -number;
    else
        number = is_huge ? -number : number;
    return write_in_base(number, (uint64_t)ABS(to), to < 0 && (is_negative || is_huge), &value->text, arena, error);
}

#define BITWISE(letters, least, kernel)                                                                                \
    bind_bitwise, &(const Signature) {                                                                                 \
        letters, least, kernel, true                                                                                   \
    }

static const Function ROWS[] = {
    {"&", FUNCTION_SCALAR, 0, 2, 2, BITWISE("ii", TYPE_TINYINT, bits_and), "a & b", "The bits that are in both."},
    {"|", FUNCTION_SCALAR, 0, 2, 2, BITWISE("ii", TYPE_TINYINT, bits_or), "a | b", "The bits that are in either."},
    {"^", FUNCTION_SCALAR, 0, 2, 2, BITWISE("ii", TYPE_TINYINT, bits_xor), "a ^ b", "The bits that are in just one."},
    {"~", FUNCTION_SCALAR, 0, 1, 1, BITWISE("i", TYPE_TINYINT, bits_not), "~a", "The bits that are not in a."},
    {"shiftleft", FUNCTION_SCALAR, 0, 2, 2, BITWISE("i", TYPE_INT, shift_left), "shiftleft(a, n)",
     "The bits of a moved n places up, within an INT or a BIGINT."},
    {"shiftright", FUNCTION_SCALAR, 0, 2, 2, BITWISE("i", TYPE_INT, shift_right), "shiftright(a, n)",
     "The bits of a moved n places down, keeping the sign."},
    {"shiftrightunsigned", FUNCTION_SCALAR, 0, 2, 2, BITWISE("i", TYPE_INT, shift_right_unsigned),
     "shiftrightunsigned(a, n)", "The bits of a moved n places down, with zeros coming in."},
    {"bin", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("i", TYPE_STRING, binary_digits), "bin(n)",
     "The binary digits of n, taken as 64 bits with no sign."},
    {"hex", FUNCTION_SCALAR, 0, 1, 1, bind_hex, NULL, "hex(x)",
     "The hexadecimal digits of an integer, or two for each byte of a string or binary."},
    {"unhex", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("s", TYPE_BINARY, unhex), "unhex(digits)",
     "The bytes that hexadecimal digits stand for. NULL if there is any other character."},
    {"conv", FUNCTION_SCALAR, 0, 3, 3, SIGNATURE("si", TYPE_STRING, convert_base), "conv(digits, from_base, to_base)",
     "A 64-bit number in another base from 2 to 36. It is signed only if to_base is negative."},
};

FUNCTION_FAMILY(BIT_FUNCTIONS, "Bits and bases", ROWS);
