/* What the files that build expressions share. */
#pragma once

#include "expression/expression.h"

/* The call of a finished binding, or the constant that it folds to. `arguments` have the binding's types, and are kept.
 */
const Expression *expression_assemble(const Builder *builder, const Binding *binding,
                                      const Expression *const *arguments, size_t position);

/* Two constants of one type that are not NULL are the same exactly if these are. */
static inline Text expression_constant_bytes(const Expression *constant) {
    if (type_layout(constant->type) == LAYOUT_TEXT)
        return constant->value.text;
    return (Text){(const char *)&constant->value, type_width(constant->type)};
}

/* Whether the two are the same, leaving aside which arguments they have. */
bool expression_equal_at_root(const Expression *a, const Expression *b);
