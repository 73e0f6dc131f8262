/* Functions whose results come from outside their arguments. */
#include "function/kernel.h"

#include <nettle/aes.h>
#include <unistd.h>

static bool repeat_text(const char *string, size_t rows, Vector *result, Arena *arena, Error *error) {
    return vector_repeat(result, type_of(TYPE_STRING), (Value){.text = text_of(string)}, rows, arena, error);
}

static KERNEL(current_database) {
    return repeat_text(call->environment->database, rows, result, arena, error);
}

static KERNEL(current_user) {
    return repeat_text(call->environment->user, rows, result, arena, error);
}

static KERNEL(version) {
    return repeat_text(SKEP_VERSION, rows, result, arena, error);
}

/* AES over a counter, under a new random key, is as unpredictable as the kernel's bytes and far cheaper. */
static uint8_t *random_blocks(size_t count, Arena *arena, Error *error) {
    uint8_t key[AES128_KEY_SIZE];
    if (getentropy(key, sizeof key) != 0) {
        error_system(error, "uuid() cannot get random bytes");
        return NULL;
    }
    uint8_t *blocks = arena_allocate_zeroed(arena, count * AES_BLOCK_SIZE, error);
    if (!blocks)
        return NULL;
    for (size_t i = 0; i < count; i++)
        memcpy(blocks + i * AES_BLOCK_SIZE, &i, sizeof i);
    struct aes128_ctx cipher;
    aes128_set_encrypt_key(&cipher, key);
    aes128_encrypt(&cipher, count * AES_BLOCK_SIZE, blocks, blocks);
    return blocks;
}

static KERNEL(uuid) {
    /* y is a digit whose top bits are 10. */
    static const char FORM[] = "xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx";
    enum { LENGTH = sizeof FORM - 1 };
    const uint8_t *random = random_blocks(rows, arena, error);
    char *out = random ? arena_bytes(arena, rows * LENGTH, error) : NULL;
    if (!out || !vector_allocate(result, call->binding->result, rows, arena, error))
        return false;
    for (size_t row = 0; row < rows; row++, out += LENGTH, random += AES_BLOCK_SIZE) {
#pragma GCC unroll 36
        for (size_t at = 0, used = 0; at < LENGTH; at++) {
            unsigned digit = random[used / 2] >> (used % 2 * 4) & 15;
            used += FORM[at] >= 'x';
            out[at] = (char)(FORM[at] < 'x' ? FORM[at] : "0123456789abcdef"[FORM[at] == 'y' ? 8 | (digit & 3) : digit]);
        }
        result->texts[row] = (Text){out, LENGTH};
    }
    return true;
}

static BIND(bind_java) {
    return error_set(error, "%s() calls Java, which needs a JVM, and skep has none", binding->function->name) ||
           error_hint(error, "SHOW FUNCTIONS lists what is built in, such as uuid(), md5() and parse_url().");
}

static const Function ROWS[] = {
    {"current_database", FUNCTION_SCALAR, 0, 0, 0, SIGNATURE("*", TYPE_STRING, current_database), "current_database()",
     "The database that USE chose."},
    {"current_user", FUNCTION_SCALAR, 0, 0, 0, SIGNATURE("*", TYPE_STRING, current_user), "current_user()",
     "The name of the user who runs skep."},
    {"logged_in_user", FUNCTION_SCALAR, 0, 0, 0, SIGNATURE("*", TYPE_STRING, current_user), "logged_in_user()",
     "The same as current_user."},
    {"version", FUNCTION_SCALAR, 0, 0, 0, SIGNATURE("*", TYPE_STRING, version), "version()", "skep's version."},
    {"uuid", FUNCTION_SCALAR, FUNCTION_VOLATILE, 0, 0, SIGNATURE("*", TYPE_STRING, uuid), "uuid()",
     "A new random UUID for each row."},
    {"reflect", FUNCTION_SCALAR, 0, 0, ANY_NUMBER, bind_java, NULL, "reflect(class, method, ...)",
     "An error: it needs a JVM."},
    {"reflect2", FUNCTION_SCALAR, 0, 0, ANY_NUMBER, bind_java, NULL, "reflect2(x, method, ...)",
     "An error: it needs a JVM."},
    {"java_method", FUNCTION_SCALAR, 0, 0, ANY_NUMBER, bind_java, NULL, "java_method(class, method, ...)",
     "An error: it needs a JVM."},
};

FUNCTION_FAMILY(CONTEXT_FUNCTIONS, "The session", ROWS);
