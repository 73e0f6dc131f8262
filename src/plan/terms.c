#include "plan/terms.h"

size_t planner_add_column(Planner *planner, const char *name, const Type *type) {
    ColumnInfo info = {.name = name, .term = expression_column(planner->builder, planner->column_count, type)};
    pool_append(planner->pool, planner->columns, planner->column_count, info);
    return planner->column_count - 1;
}

size_t planner_copy_column(Planner *planner, size_t column) {
    return planner_add_column(planner, planner->columns[column].name, term_column(planner, column)->type);
}

static void release_table(void *table) {
    g_hash_table_unref(table);
}

GHashTable *planner_table(Planner *planner, GHashFunc hash, GEqualFunc equal) {
    return pool_adopt(planner->pool, g_hash_table_new(hash, equal), release_table);
}

void terms_add_all(Planner *planner, Terms *terms, Terms added) {
    for (size_t i = 0; i < added.count; i++)
        terms_add(planner, terms, added.items[i]);
}

Terms terms_of_columns(Planner *planner, ColumnList columns) {
    Terms terms = {0};
    for (size_t i = 0; i < columns.count; i++)
        terms_add(planner, &terms, term_column(planner, columns.ids[i]));
    return terms;
}

const Expression *term_null(Planner *planner, const Type *type) {
    return expression_constant(planner->builder, type, VALUE_NULL);
}

const Expression *term_boolean(Planner *planner, bool value) {
    return expression_constant(planner->builder, type_of(TYPE_BOOLEAN), (Value){.integer = value});
}

const Expression *term_bigint(Planner *planner, int64_t value) {
    return expression_constant(planner->builder, type_of(TYPE_BIGINT), (Value){.integer = value});
}

const Expression *term_call(Planner *planner, const char *name, Terms arguments) {
    const Expression *call = NULL;
    if (!planner->has_failed)
        call = expression_call(planner->builder, name, arguments.items, arguments.count, 0, planner->error);
    planner->has_failed = !call;
    return call ? call : term_null(planner, type_of(TYPE_BOOLEAN));
}

static const Expression *connect(Planner *planner, const char *name, Terms terms, bool of_none) {
    if (terms.count == 0)
        return term_boolean(planner, of_none);
    return terms.count == 1 ? terms.items[0] : term_call(planner, name, terms);
}

const Expression *term_all(Planner *planner, Terms terms) {
    return connect(planner, "and", terms, true);
}

const Expression *term_any(Planner *planner, Terms terms) {
    return connect(planner, "or", terms, false);
}

const Expression *term_or_else(Planner *planner, const Expression *value, const Expression *fallback) {
    return TERM_CALL(planner, "case", TERM_CALL(planner, "isnull", value), fallback, value);
}

Terms terms_same_columns(Planner *planner, ColumnList a, ColumnList b) {
    Terms conditions = {0};
    for (size_t i = 0; i < a.count; i++)
        terms_add(planner, &conditions,
                  TERM_CALL(planner, "<=>", term_column(planner, a.ids[i]), term_column(planner, b.ids[i])));
    return conditions;
}

static void flatten(Planner *planner, Terms *terms, const char *name, const Expression *term) {
    if (!expression_is_call(term, name)) {
        terms_add(planner, terms, term);
        return;
    }
    for (size_t i = 0; i < term->count; i++)
        flatten(planner, terms, name, term->arguments[i]);
}

static GHashTable *table_of(Planner *planner, Terms terms, GHashTable *among) {
    GHashTable *table = term_table(planner);
    for (size_t i = 0; i < terms.count; i++)
        if (!among || g_hash_table_contains(among, terms.items[i]))
            g_hash_table_add(table, (void *)terms.items[i]);
    return table;
}

/* `(a AND b) OR (a AND c)` is `a` and `b OR c`, which frees `a` to be a join key. False if nothing is shared. */
static bool add_factors(Planner *planner, Terms *terms, const Expression *condition) {
    Terms branches = {0};
    flatten(planner, &branches, "or", condition);
    Terms *parts = pool_array(planner->pool, Terms, branches.count);
    GHashTable *shared = NULL;
    for (size_t i = 0; i < branches.count; i++) {
        flatten(planner, &parts[i], "and", branches.items[i]);
        shared = table_of(planner, parts[i], shared);
        if (g_hash_table_size(shared) == 0)
            return false;
    }
    Terms remainders = {0};
    for (size_t i = 0; i < branches.count; i++) {
        Terms own = {0};
        for (size_t j = 0; j < parts[i].count; j++) {
            if (!g_hash_table_contains(shared, parts[i].items[j]))
                terms_add(planner, &own, parts[i].items[j]);
            else if (i == 0)
                terms_add(planner, terms, parts[i].items[j]);
        }
        terms_add(planner, &remainders, term_all(planner, own));
    }
    terms_add(planner, terms, term_any(planner, remainders));
    return true;
}

void terms_add_conjuncts(Planner *planner, Terms *terms, const Expression *condition) {
    Terms parts = {0};
    flatten(planner, &parts, "and", condition);
    for (size_t i = 0; i < parts.count; i++) {
        const Expression *part = parts.items[i];
        if (part->kind == EXPRESSION_CONSTANT && !term_is_never_true(part))
            continue;
        if (!expression_is_call(part, "or") || part->is_volatile || !add_factors(planner, terms, part))
            terms_add(planner, terms, part);
    }
}

typedef struct Mentions {
    Pool *pool;
    ColumnList list;
} Mentions;

static void add_mention(size_t column, void *context) {
    Mentions *mentions = context;
    column_list_add(mentions->pool, &mentions->list, column);
}

ColumnSet terms_mentions(Planner *planner, Terms terms) {
    Mentions mentions = {.pool = planner->pool};
    for (size_t i = 0; i < terms.count; i++)
        expression_visit_columns(terms.items[i], add_mention, &mentions);
    return columns_of(planner->pool, mentions.list);
}

ColumnSet term_mentions(Planner *planner, const Expression *term) {
    return terms_mentions(planner, TERMS(term));
}

bool term_is_never_true(const Expression *term) {
    return term->kind == EXPRESSION_CONSTANT && (term->value.is_null || !term->value.integer);
}

static guint hash_term(const void *term) {
    return (guint)((const Expression *)term)->hash;
}

static gboolean are_equal(const void *a, const void *b) {
    return expression_equal(a, b);
}

GHashTable *term_table(Planner *planner) {
    return planner_table(planner, hash_term, are_equal);
}

Substitution substitution_create(Planner *planner, ColumnList columns, const Expression *const *terms) {
    Substitution substitution = {columns_of(planner->pool, columns), planner_table(planner, NULL, NULL)};
    for (size_t i = 0; i < columns.count; i++)
        g_hash_table_insert(substitution.terms, GSIZE_TO_POINTER(columns.ids[i]), (void *)terms[i]);
    return substitution;
}

static const Expression *replace(const Expression *column, void *terms) {
    const Expression *term = g_hash_table_lookup(terms, GSIZE_TO_POINTER(column->column));
    return term ? term : column;
}

const Expression *substitution_apply(Planner *planner, Substitution substitution, const Expression *term) {
    if (!columns_overlap(substitution.columns, term_mentions(planner, term)))
        return term;
    return expression_substitute(planner->builder, term, replace, substitution.terms);
}

Terms substitution_apply_all(Planner *planner, Substitution substitution, Terms terms) {
    Terms result = {0};
    for (size_t i = 0; i < terms.count; i++)
        terms_add(planner, &result, substitution_apply(planner, substitution, terms.items[i]));
    return result;
}
