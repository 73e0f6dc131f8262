/* Between text and bytes: base64, character sets and AES. */
#include "column/parse.h"
#include "function/kernel.h"
#include "function/writer.h"

#include <errno.h>
#include <nettle/aes.h>
#include <nettle/base64.h>
#include <nettle/nettle-meta.h>

ROW_KERNEL(base64) {
    Text bytes = arguments->texts[row];
    Writer writer = writer_start(arena, error);
    size_t length = BASE64_ENCODE_RAW_LENGTH(bytes.length);
    char *out = writer_room(&writer, length);
    if (out && length > 0) {
        base64_encode_raw(out, bytes.length, (const uint8_t *)bytes.data);
        writer_advance(&writer, out + length);
    }
    return writer_finish(&writer, &value->text);
}

/* Hive takes both alphabets, needs no padding and passes over other characters, which no library's decoder does. */
static KERNEL(unbase64) {
    static const char DIGITS[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int8_t values[256];
    memset(values, -1, sizeof values);
    for (int8_t i = 0; i < 64; i++)
        values[(size_t)DIGITS[i]] = i;
    values['-'] = values['+'];
    values['_'] = values['/'];
    if (!vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    for (size_t row = 0; row < rows; row++) {
        Text text = arguments->texts[row];
        char *out = arena_bytes(arena, text.length, error);
        if (!out)
            return false;
        size_t bit_count = 0;
        uint32_t bits = 0;
        for (size_t at = 0; at < text.length && text.data[at] != '='; at++) {
            int8_t digit = values[(unsigned char)text.data[at]];
            if (digit < 0)
                continue;
            bits = bits << 6 | (uint8_t)digit;
            bit_count += 6;
            if (bit_count >= 8)
                out[bit_count / 8 - 1] = (char)(bits >> bit_count % 8);
        }
        result->texts[row] = (Text){out, bit_count / 8};
    }
    return true;
}

/* The state of a call: the converter for the character set that it last met. */
typedef struct Converter {
    char charset[48];
    GIConv iconv; /* NULL for none */
} Converter;

static void converter_close(void *object) {
    Converter *converter = object;
    if (converter->iconv)
        g_iconv_close(converter->iconv);
    converter->iconv = NULL;
}

static bool is_charset_name(Text name) {
    for (size_t at = 0; at < name.length; at++)
        if (!g_ascii_isalnum(name.data[at]) && (name.data[at] == 0 || !strchr("-_.:", name.data[at])))
            return false;
    return name.length > 0 && name.length < sizeof((Converter *)NULL)->charset;
}

static GIConv converter_for(Call *call, Text charset, bool encodes, Error *error) {
    if (!call->state)
        call->state = pool_adopt(call->pool, pool_new(call->pool, Converter), converter_close);
    Converter *converter = call->state;
    if (converter->iconv && text_equal(charset, text_of(converter->charset)))
        return converter->iconv;
    converter_close(converter);
    if (is_charset_name(charset)) {
        *text_copy(converter->charset, charset) = 0;
        GIConv opened = encodes ? g_iconv_open(converter->charset, "UTF-8") : g_iconv_open("UTF-8", converter->charset);
        if ((intptr_t)opened != -1)
            return converter->iconv = opened;
    }
    error_set(error, "unknown character set '%.*s'", characters_shown(charset), charset.data);
    error_hint(error, "Use a name such as UTF-8, ISO-8859-1, UTF-16LE or GBK; `iconv --list` shows them all.");
    return NULL;
}

static bool is_utf16(Text charset) {
    return charset.length == strlen("UTF-16") && g_ascii_strncasecmp(charset.data, "UTF-16", charset.length) == 0;
}

/* Java's UTF-16 is big-endian unless a mark says otherwise, and writes that mark. iconv's follows the processor. */
static Text settle_byte_order(Text *input, bool encodes, Writer *writer) {
    const Text big = text_of("\xFE\xFF");
    bool is_little = !encodes && text_starts_with(*input, text_of("\xFF\xFE"));
    if (encodes && input->length > 0)
        writer_text(writer, big);
    else if (is_little || text_starts_with(*input, big))
        *input = text_from(*input, big.length);
    return text_of(is_little ? "UTF-16LE" : "UTF-16BE");
}

static bool refuse_input(bool encodes, Text charset, Error *error) {
    return error_set(error,
                     encodes ? "encode() met a character that %.*s lacks" : "decode() met bytes that are not %.*s",
                     (int)charset.length, charset.data);
}

ROW_KERNEL(convert) {
    enum { SPARE_BYTES = 32 };
    bool encodes = call->binding->result->id == TYPE_BINARY;
    Text input = arguments[0].texts[row];
    Text charset = arguments[1].texts[row];
    Writer writer = writer_start(arena, error);
    GIConv iconv =
        converter_for(call, is_utf16(charset) ? settle_byte_order(&input, encodes, &writer) : charset, encodes, error);
    if (!iconv)
        return false;
    /* A last round with no input ends any shift state. */
    for (bool is_done = false; !is_done;) {
        size_t room = 2 * input.length + SPARE_BYTES;
        char *out = writer_room(&writer, room);
        if (!out)
            return false;
        is_done = input.length == 0;
        if (g_iconv(iconv, is_done ? NULL : (char **)&input.data, &input.length, &out, &room) == (gsize)-1 &&
            errno != E2BIG)
            return refuse_input(encodes, charset, error);
        writer_advance(&writer, out);
    }
    /* iconv lets through codes beyond Unicode. */
    return writer_finish(&writer, &value->text) &&
           (encodes || parse_is_utf8(value->text) || refuse_input(encodes, charset, error));
}

static const struct nettle_cipher *cipher_for(Text key) {
    static const struct nettle_cipher *const CIPHERS[] = {&nettle_aes128, &nettle_aes192, &nettle_aes256};
    for (size_t i = 0; i < G_N_ELEMENTS(CIPHERS); i++)
        if (key.length == CIPHERS[i]->key_size)
            return CIPHERS[i];
    return NULL;
}

/* As Java's default: each block on its own, and the last filled with n bytes of the value n. */
ROW_KERNEL(encipher) {
    Text plain = arguments[0].texts[row];
    const struct nettle_cipher *cipher = cipher_for(arguments[1].texts[row]);
    if (!cipher)
        return kernel_null(value);
    size_t padding = AES_BLOCK_SIZE - plain.length % AES_BLOCK_SIZE;
    Writer writer = writer_start(arena, error);
    writer_text(&writer, plain);
    writer_fill(&writer, (char)padding, padding);
    if (!writer_finish(&writer, &value->text))
        return false;
    struct aes256_ctx context; /* the largest */
    cipher->set_encrypt_key(&context, (const uint8_t *)arguments[1].texts[row].data);
    cipher->encrypt(&context, value->text.length, (uint8_t *)value->text.data, (const uint8_t *)value->text.data);
    return true;
}

ROW_KERNEL(decipher) {
    Text secret = arguments[0].texts[row];
    const struct nettle_cipher *cipher = cipher_for(arguments[1].texts[row]);
    if (!cipher || secret.length == 0 || secret.length % AES_BLOCK_SIZE != 0)
        return kernel_null(value);
    uint8_t *plain = (uint8_t *)arena_bytes(arena, secret.length, error);
    if (!plain)
        return false;
    struct aes256_ctx context;
    cipher->set_decrypt_key(&context, (const uint8_t *)arguments[1].texts[row].data);
    cipher->decrypt(&context, secret.length, plain, (const uint8_t *)secret.data);
    size_t padding = plain[secret.length - 1];
    bool is_padded = padding >= 1 && padding <= AES_BLOCK_SIZE;
    for (size_t i = 1; is_padded && i <= padding; i++)
        is_padded = plain[secret.length - i] == padding;
    if (!is_padded)
        return kernel_null(value);
    value->text = (Text){(const char *)plain, secret.length - padding};
    return true;
}

static const Function ROWS[] = {
    {"base64", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("x", TYPE_STRING, base64), "base64(binary | text)",
     "The bytes in base 64, on one line."},
    {"unbase64", FUNCTION_SCALAR, 0, 1, 1, SIGNATURE("s", TYPE_BINARY, unbase64), "unbase64(text)",
     "The bytes that base 64 stands for, in its standard or URL-safe form. Other characters are passed over."},
    {"encode", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("s", TYPE_BINARY, convert), "encode(text, charset)",
     "The text's bytes in a character set such as UTF-8, ISO-8859-1, UTF-16 or GBK. A character that it lacks is an "
     "error."},
    {"decode", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("xs", TYPE_STRING, convert), "decode(binary, charset)",
     "The text that the bytes spell in a character set. Bytes that spell nothing are an error."},
    {"aes_encrypt", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("x", TYPE_BINARY, encipher), "aes_encrypt(text | binary, key)",
     "The bytes under AES in ECB mode, as in Hive, so equal 16-byte blocks stay equal. NULL unless the key has 16, 24 "
     "or 32 bytes."},
    {"aes_decrypt", FUNCTION_SCALAR, 0, 2, 2, SIGNATURE("x", TYPE_BINARY, decipher), "aes_decrypt(binary, key)",
     "The inverse of aes_encrypt. A wrong key nearly always gives NULL."},
};

FUNCTION_FAMILY(ENCODING_FUNCTIONS, "Encodings", ROWS);
