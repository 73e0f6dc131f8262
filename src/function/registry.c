#include "function/function.h"

#include <glib.h>

#define FAMILY(variable) extern const FunctionFamily variable;
#include "function/families.def"
#undef FAMILY

const FunctionFamily *const *function_families(void) {
#define FAMILY(variable) &(variable),
    static const FunctionFamily *const families[] = {
#include "function/families.def"
        NULL};
    return families;
}

/* Passing over a few hundred first letters costs less than building an index at each start. */
const Function *function_find(const char *name) {
    char first = g_ascii_tolower(name[0]);
    for (const FunctionFamily *const *family = function_families(); *family; family++)
        for (size_t i = 0; i < (*family)->count; i++) {
            const Function *function = &(*family)->functions[i];
            if (function->name[0] == first && g_ascii_strcasecmp(function->name, name) == 0)
                return function;
        }
    return NULL;
}
