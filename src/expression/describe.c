/* Expressions as SQL. */
#include "expression/expression.h"

#include "column/format.h"

#include <glib.h>

/* What lies beyond this many bytes is shown as an ellipsis. */
enum { LONGEST_DESCRIPTION = 4000 };

typedef struct Description {
    Pool *pool;
    const char *const *names;
    GString *text;
} Description;

static void describe(const Description *out, const Expression *expression, bool is_operand);

static void describe_constant(const Description *out, const Expression *constant) {
    const Type *type = constant->type;
    const char *text = format_to_pool(out->pool, type, constant->value);
    bool is_temporal = type->id >= TYPE_DATE && type->id <= TYPE_INTERVAL_TIME;
    if (constant->value.is_null || !(is_temporal || type_is_string(type) || type->id == TYPE_BINARY)) {
        g_string_append(out->text, text);
        return;
    }
    if (is_temporal)
        g_string_append(out->text, type->id == TYPE_DATE        ? "DATE "
                                   : type->id == TYPE_TIMESTAMP ? "TIMESTAMP "
                                                                : "INTERVAL ");
    g_string_append_c(out->text, '\'');
    for (const char *at = pool_adopt(out->pool, g_utf8_make_valid(text, -1), g_free); *at; at++) {
        if (*at == '\'' || *at == '\\')
            g_string_append_printf(out->text, "\\%c", *at);
        else if (g_ascii_iscntrl(*at))
            g_string_append_printf(out->text, "\\%03o", *at);
        else
            g_string_append_c(out->text, *at);
    }
    g_string_append_c(out->text, '\'');
}

static void describe_list(const Description *out, const Expression *call, size_t first, const char *separator,
                          bool are_operands) {
    for (size_t i = first; i < call->count; i++) {
        g_string_append(out->text, i > first ? separator : "");
        if (out->text->len > LONGEST_DESCRIPTION) {
            g_string_append(out->text, "...");
            return;
        }
        describe(out, call->arguments[i], are_operands);
    }
}

static void describe_case(const Description *out, const Expression *call) {
    g_string_append(out->text, "CASE");
    for (size_t i = 0; i < call->count; i++) {
        if (out->text->len > LONGEST_DESCRIPTION) {
            g_string_append(out->text, " ...");
            break;
        }
        g_string_append(out->text, i % 2 ? " THEN " : i + 1 < call->count ? " WHEN " : " ELSE ");
        describe(out, call->arguments[i], false);
    }
    g_string_append(out->text, " END");
}

/* An operator's form is its words before, between and after the operands. */
typedef struct Spelling {
    const char *name;
    const char *before;
    const char *between;
    const char *after;
} Spelling;

static Spelling spell(Pool *pool, const Expression *call) {
    static const Spelling WORDS[] = {
        {"and", "", " AND ", ""},       {"or", "", " OR ", ""},
        {"not", "NOT ", "", ""},        {"like", "", " LIKE ", ""},
        {"rlike", "", " RLIKE ", ""},   {"div", "", " DIV ", ""},
        {"isnull", "", "", " IS NULL"}, {"isnotnull", "", "", " IS NOT NULL"},
        {"negative", "-", "", ""},      {"~", "~", "", ""},
        {"index", "", "[", "]"},        {".", "", ".", ""},
    };
    const char *name = call->binding->function->name;
    for (size_t i = 0; i < G_N_ELEMENTS(WORDS); i++)
        if (strcmp(name, WORDS[i].name) == 0)
            return WORDS[i];
    if (!g_ascii_isalpha(name[0]))
        return (Spelling){name, "", pool_printf(pool, " %s ", name), ""};
    const char *after = strcmp(name, "cast") == 0 ? pool_printf(pool, " AS %s)", type_name(pool, call->type))
                        : strcmp(name, "count") == 0 && call->count == 0 ? "*)"
                                                                         : ")";
    return (Spelling){NULL, pool_printf(pool, "%s(", name), ", ", after};
}

static void describe_call(const Description *out, const Expression *call, bool is_operand) {
    Spelling spelling = spell(out->pool, call);
    bool is_in = expression_is_call(call, "in");
    bool needs_brackets = is_operand && (is_in || (spelling.name && !expression_is_call(call, "index")));
    g_string_append(out->text, needs_brackets ? "(" : "");
    if (is_in) {
        describe(out, call->arguments[0], true);
        spelling.before = " IN (";
    }
    g_string_append(out->text, spelling.before);
    describe_list(out, call, is_in, spelling.between, spelling.name != NULL);
    g_string_append(out->text, spelling.after);
    g_string_append(out->text, needs_brackets ? ")" : "");
}

static void describe(const Description *out, const Expression *expression, bool is_operand) {
    if (expression->kind == EXPRESSION_COLUMN)
        g_string_append(out->text, out->names[expression->column]);
    else if (expression->kind == EXPRESSION_CONSTANT)
        describe_constant(out, expression);
    else if (expression_is_call(expression, "case"))
        describe_case(out, expression);
    else
        describe_call(out, expression, is_operand);
}

const char *expression_describe(Pool *pool, const Expression *expression, const char *const *names) {
    Description out = {pool, names, g_string_new(NULL)};
    describe(&out, expression, false);
    return pool_adopt(pool, g_string_free(out.text, false), g_free);
}
