/* Names in expressions: columns, their fields, aliases and stars. */
#include "plan/bind.h"

#include "base/java_regex.h"
#include "base/suggest.h"

static Output *find_output(const Select *select, const char *name, const Output *after) {
    for (size_t i = after ? (size_t)(after - select->outputs) + 1 : 0; i < select->output_count; i++)
        if (strcmp(select->outputs[i].name, name) == 0)
            return &select->outputs[i];
    return NULL;
}

static bool are_same_output(const Scope *scope, const Output *a, const Output *b) {
    if (a->term && b->term)
        return expression_equal(a->term, b->term);
    return a->syntax && b->syntax ? syntax_is_same(scope, a->syntax, b->syntax)
                                  : !a->syntax && !b->syntax && a->source == b->source;
}

static bool column_beats_alias(const Clause *clause, const char *name) {
    ScopeMatch match = scope_find_name(clause->scope, name);
    if (clause->aliases == ALIASES_FIRST || !match.entry || match.rival)
        return false;
    return !clause->is_grouped || bind_key_of_term(clause, term_column(clause->binder->planner, match.entry->column));
}

bool bind_alias(const Clause *clause, const AstExpression *syntax, Output **output) {
    *output = NULL;
    if (clause->aliases == ALIASES_NEVER || syntax->kind != AST_COLUMN || syntax->path.count > 1)
        return true;
    const char *name = syntax->path.items[0].name;
    if (column_beats_alias(clause, name))
        return true;
    *output = find_output(clause->select, name, NULL);
    for (const Output *other = *output; other; other = find_output(clause->select, name, other)) {
        if (!are_same_output(clause->scope, *output, other)) {
            bind_error(clause->binder, syntax->position, "%s is ambiguous: the SELECT list has two of that name", name);
            return bind_hint(clause->binder, "Give them different aliases.");
        }
    }
    return true;
}

static const Expression *bind_output(const Clause *clause, Output *output, size_t position) {
    Planner *planner = clause->binder->planner;
    if (clause->aliases == ALIASES_AFTER_COLUMNS) {
        Clause inner = *clause;
        inner.aliases = ALIASES_NEVER;
        return output->syntax ? bind_expression(&inner, output->syntax)
                              : bind_source_column(&inner, output->source, position);
    }
    if (clause->aliases == ALIASES_IN_HAVING && output->is_late) {
        bind_error(clause->binder, position, "HAVING cannot use %s, which is computed after it", output->name);
        bind_hint(clause->binder, "Put the query in a subquery, and test %s in the WHERE around it.", output->name);
        return NULL;
    }
    if (clause->aliases == ALIASES_IN_HAVING && output->term->is_volatile) {
        size_t column = planner_add_column(planner, output->name, output->term->type);
        column_list_add(planner->pool, &clause->select->early_columns, column);
        terms_add(planner, &clause->select->early_terms, output->term);
        output->term = term_column(planner, column);
    }
    return output->term;
}

/* In a grouped clause, the column or one of the fields on the way must be a key. */
static const Expression *bind_fields(const Clause *clause, size_t column, AstNames fields, size_t position) {
    Binder *binder = clause->binder;
    const Expression *term = term_column(binder->planner, column);
    bool is_available = !clause->is_grouped;
    for (size_t i = 0; term; i++) {
        const Expression *key = is_available ? NULL : bind_key_of_term(clause, term);
        is_available |= key != NULL;
        term = key ? key : term;
        if (i == fields.count)
            break;
        const AstName *field = &fields.items[i];
        if (!type_is_nested(term->type)) {
            bind_error(binder, field->position, "a value of type %s has no field %s",
                       type_name(binder->planner->pool, term->type), field->name);
            return NULL;
        }
        const Expression *name =
            expression_constant(binder->planner->builder, type_of(TYPE_STRING), (Value){.text = text_of(field->name)});
        term = bind_apply(binder, ".", TERMS(term, name), field->position);
    }
    if (!term || is_available)
        return term;
    const char *name = binder->planner->columns[column].name;
    for (size_t i = 0; i < clause->scope->count; i++)
        name = clause->scope->entries[i].column == column ? clause->scope->entries[i].name : name;
    bind_error(binder, position, "column %s is neither in GROUP BY nor inside an aggregate function", name);
    bind_hint(binder, "Add it to GROUP BY, or choose one of its values, as with max(%s).", name);
    return NULL;
}

const Expression *bind_source_column(const Clause *clause, size_t column, size_t position) {
    return bind_fields(clause, column, (AstNames){0}, position);
}

/* The nearest of the clause and those around it that has a table named as the path begins, or NULL. */
static const Clause *find_table_owner(const Clause *clause, AstNames path) {
    for (; clause && path.count > 1; clause = clause->context.outer)
        if (scope_has_table(clause->scope, (AstNames){1, path.items}))
            return clause;
    return NULL;
}

static void report_unknown(const Clause *clause, const AstExpression *syntax) {
    Binder *binder = clause->binder;
    const Clause *owner = find_table_owner(clause, syntax->path);
    scope_report_unknown((owner ? owner : clause)->scope, syntax->path, binder->planner->error);
    if (!clause->select || syntax->path.count > 1)
        return;
    const char *name = syntax->path.items[0].name;
    const Output *output = find_output(clause->select, name, NULL);
    if (output && output->has_alias && clause->aliases == ALIASES_NEVER)
        bind_hint(binder, "%s cannot use the alias %s. Repeat its expression, or select it in a subquery.",
                  clause->name, name);
    if (clause->aliases == ALIASES_NEVER)
        return;
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < clause->select->output_count; i++)
        if (clause->select->outputs[i].has_alias)
            suggestion_offer(&suggestion, clause->select->outputs[i].name);
    suggestion_hint(&suggestion, binder->planner->error);
}

const Expression *bind_name(const Clause *clause, const AstExpression *syntax) {
    Output *output = NULL;
    if (!bind_alias(clause, syntax, &output))
        return NULL;
    if (output)
        return bind_output(clause, output, syntax->position);
    AstNames path = syntax->path;
    if (clause->is_grouped && path.count == 1 && strcmp(path.items[0].name, "grouping__id") == 0 &&
        !scope_find(clause->scope, path).entry)
        return bind_grouping_id(clause);
    for (const Clause *owner = clause; owner; owner = owner->context.outer) {
        ScopeMatch match = scope_find(owner->scope, path);
        /* `t.c` is no field of a plain column that happens to be named like the table. */
        if (match.entry && match.used == 1 &&
            !type_is_nested(term_column(clause->binder->planner, match.entry->column)->type) &&
            find_table_owner(clause, path))
            continue;
        if (match.rival) {
            scope_report_ambiguous(match, syntax->position, clause->binder->planner->error);
            return NULL;
        }
        if (match.entry)
            return bind_fields(owner, match.entry->column, (AstNames){path.count - match.used, path.items + match.used},
                               syntax->position);
    }
    report_unknown(clause, syntax);
    return NULL;
}

/* `s.*` for a STRUCT. */
static bool add_struct_fields(const Clause *clause, const AstExpression *star, Output **outputs, size_t *count) {
    Planner *planner = clause->binder->planner;
    ScopeMatch match = scope_find(clause->scope, star->path);
    if (!match.entry || match.used < star->path.count)
        return false;
    const Type *type = term_column(planner, match.entry->column)->type;
    for (size_t i = 0; type->id == TYPE_STRUCT && i < type->field_count; i++) {
        AstName *path = pool_array(planner->pool, AstName, match.used + 1);
        memcpy(path, star->path.items, match.used * sizeof *path);
        path[match.used] = (AstName){.name = type->fields[i].name, .position = star->position};
        AstExpression *field = pool_new(planner->pool, AstExpression);
        *field = (AstExpression){.kind = AST_COLUMN, .position = star->position, .path = {match.used + 1, path}};
        Output output = {.syntax = field, .position = star->position, .name = type->fields[i].name};
        pool_append(planner->pool, *outputs, *count, output);
    }
    return type->id == TYPE_STRUCT;
}

bool bind_star(const Clause *clause, const AstExpression *star, Output **outputs, size_t *count) {
    Binder *binder = clause->binder;
    size_t before = *count;
    for (size_t i = 0; i < clause->scope->count; i++) {
        const ScopeEntry *entry = &clause->scope->entries[i];
        Output output = {.source = entry->column, .position = star->position, .name = entry->name};
        if (scope_star_takes(entry, star->path))
            pool_append(binder->planner->pool, *outputs, *count, output);
    }
    if (*count > MAX_COLUMNS)
        return bind_error(binder, star->position, "a query can have at most %d columns", MAX_COLUMNS);
    if (*count > before || add_struct_fields(clause, star, outputs, count))
        return true;
    if (star->path.count == 0)
        return bind_error(binder, star->position, "* stands for no column, as there is no FROM clause");
    return scope_report_unknown_table(clause->scope, &star->path.items[star->path.count - 1], binder->planner->error);
}

bool bind_column_pattern(const Clause *clause, const AstExpression *syntax, Output **outputs, size_t *count) {
    if (syntax->kind != AST_COLUMN)
        return false;
    AstNames table = {syntax->path.count - 1, syntax->path.items};
    const char *name = table.items[table.count].name;
    if (!strpbrk(name, "*+?|") || *count > MAX_COLUMNS || scope_find(clause->scope, syntax->path).entry)
        return false;
    g_autoptr(GString) pattern = java_regex_translate(name, strlen(name));
    g_string_append(g_string_prepend(pattern, "(?:"), ")\\z");
    g_autoptr(GRegex) regex = g_regex_new(pattern->str, G_REGEX_ANCHORED | G_REGEX_CASELESS, 0, NULL);
    size_t before = *count;
    for (size_t i = 0; regex && i < clause->scope->count; i++) {
        const ScopeEntry *entry = &clause->scope->entries[i];
        Output output = {.source = entry->column, .position = syntax->position, .name = entry->name};
        if (scope_star_takes(entry, table) && g_regex_match(regex, entry->name, 0, NULL))
            pool_append(clause->binder->planner->pool, *outputs, *count, output);
    }
    return *count > before;
}
