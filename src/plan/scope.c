#include "plan/scope.h"

#include "base/suggest.h"

enum { MOST_LISTED_NAMES = 12 };

static size_t latest(const Scope *scope, const char *name) {
    return scope->latest ? GPOINTER_TO_SIZE(g_hash_table_lookup(scope->latest, name)) : 0;
}

void scope_add(Planner *planner, Scope *scope, ScopeEntry entry) {
    if (!scope->latest)
        scope->latest = planner_table(planner, g_str_hash, g_str_equal);
    entry.namesake = latest(scope, entry.name);
    pool_append(planner->pool, scope->entries, scope->count, entry);
    g_hash_table_insert(scope->latest, (void *)entry.name, GSIZE_TO_POINTER(scope->count));
}

void scope_add_all(Planner *planner, Scope *scope, const Scope *added) {
    for (size_t i = 0; i < added->count; i++)
        scope_add(planner, scope, added->entries[i]);
}

static bool belongs_to(const ScopeEntry *entry, AstNames path) {
    if (path.count == 0)
        return !entry->needs_table;
    return path.count <= 2 && g_strcmp0(entry->table, path.items[path.count - 1].name) == 0 &&
           (path.count == 1 || !entry->database || strcmp(entry->database, path.items[0].name) == 0);
}

bool scope_star_takes(const ScopeEntry *entry, AstNames path) {
    return !entry->is_hidden && belongs_to(entry, path);
}

static ScopeMatch find_qualified(const Scope *scope, AstNames path, size_t used) {
    ScopeMatch match = {.used = used};
    for (size_t at = latest(scope, path.items[used - 1].name); at > 0; at = scope->entries[at - 1].namesake) {
        const ScopeEntry *entry = &scope->entries[at - 1];
        if (!belongs_to(entry, (AstNames){used - 1, path.items}))
            continue;
        if (match.entry && match.entry->column != entry->column)
            match.rival = match.entry;
        match.entry = entry;
    }
    return match;
}

ScopeMatch scope_find(const Scope *scope, AstNames path) {
    ScopeMatch match = {0};
    for (size_t used = MIN(path.count, 3); used > 0 && !match.entry; used--)
        match = find_qualified(scope, path, used);
    return match;
}

ScopeMatch scope_find_name(const Scope *scope, const char *name) {
    return scope_find(scope, (AstNames){1, &(AstName){.name = name}});
}

bool scope_has_table(const Scope *scope, AstNames table) {
    for (size_t i = 0; i < scope->count; i++)
        if (scope_star_takes(&scope->entries[i], table))
            return true;
    return false;
}

static void hint_columns(const Scope *scope, AstNames table, const char *typed, Error *error) {
    Suggestion suggestion = {.typed = typed};
    g_autoptr(GString) names = g_string_new(NULL);
    size_t count = 0;
    for (size_t i = 0; i < scope->count; i++) {
        if (!scope_star_takes(&scope->entries[i], table))
            continue;
        suggestion_offer(&suggestion, scope->entries[i].name);
        if (count++ < MOST_LISTED_NAMES)
            g_string_append_printf(names, "%s%s", count > 1 ? ", " : "", scope->entries[i].name);
    }
    if (count > MOST_LISTED_NAMES)
        g_string_append_printf(names, " and %zu more", count - MOST_LISTED_NAMES);
    if (count > 0)
        error_record_hint(error, count > 1 ? "The columns are %s." : "The only column is %s.", names->str);
    suggestion_hint(&suggestion, error);
}

static bool report_not_output(const Scope *scope, AstNames table, const AstName *name, Error *error) {
    for (size_t i = 0; i < scope->count; i++) {
        const ScopeEntry *entry = &scope->entries[i];
        if (!scope_star_takes(entry, table) || !entry->source || !latest(entry->source, name->name))
            continue;
        error_record(error, ERROR_GENERAL, "unknown column %s: the subquery%s%s does not output that column",
                     name->name, entry->table ? " " : "", entry->table ? entry->table : "");
        error_record_hint(error, "Add %s to the subquery's SELECT list.", name->name);
        return true;
    }
    return false;
}

bool scope_report_unknown_table(const Scope *scope, const AstName *table, Error *error) {
    error_record(error, ERROR_GENERAL, "unknown table or alias %s", table->name);
    error_record_hint(error, "Columns have no table name here. Write the column's name alone.");
    Suggestion suggestion = {.typed = table->name};
    for (size_t i = 0; i < scope->count; i++) {
        if (!scope->entries[i].table)
            continue;
        error_record_hint(error, "Name a table of this query's FROM clause, by its alias if it has one.");
        suggestion_offer(&suggestion, scope->entries[i].table);
    }
    suggestion_hint(&suggestion, error);
    return error_at(error, table->position);
}

bool scope_report_unknown(const Scope *scope, AstNames path, Error *error) {
    if (scope->probed && scope_find(scope->probed, path).entry) {
        error_record(error, ERROR_GENERAL,
                     "column %s is on the right of a semi or anti join, so only its ON can use it",
                     path.items[path.count - 1].name);
        error_record_hint(error, "Use JOIN to get the columns of both sides.");
        return error_at(error, path.items[0].position);
    }
    AstNames table = {MIN(path.count - 1, 2), path.items};
    while (table.count > 0 && !scope_has_table(scope, table))
        table.count--;
    if (table.count == 0 && path.count > 1)
        return scope_report_unknown_table(scope, &path.items[0], error);
    const AstName *name = &path.items[table.count];
    if (!report_not_output(scope, table, name, error)) {
        error_record(error, ERROR_GENERAL, "unknown column %s%s%s", table.count ? name[-1].name : "",
                     table.count ? "." : "", name->name);
        hint_columns(scope, table, name->name, error);
    }
    return error_at(error, name->position);
}

bool scope_report_ambiguous(ScopeMatch match, size_t position, Error *error) {
    const char *name = match.entry->name;
    error_record(error, ERROR_GENERAL, "column %s is ambiguous", name);
    if (match.entry->table && match.rival->table && strcmp(match.entry->table, match.rival->table) != 0)
        error_record_hint(error, "Write %s.%s or %s.%s.", match.entry->table, name, match.rival->table, name);
    else
        error_record_hint(error, "Two columns have this name. Give them, or their tables, different aliases.");
    return error_at(error, position);
}
