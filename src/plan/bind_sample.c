/* TABLESAMPLE. A row is chosen by its values or by its number in the table, which are the same at any rank count. */
#include "plan/bind.h"

#include "base/hash.h"
#include "function/kernel.h"
#include "plan/subquery.h"

/* A number from 0 up to 1 for each row number and seed, from the top 53 bits of their hash. */
MAP_KERNEL(draw, reals,
           (double)(hash_word(hash_combine((uint64_t)arguments[1].integers[row],
                                           (uint64_t)arguments[0].integers[row])) >>
                    11) *
               0x1p-53)

static const Function DRAW = {"draw", FUNCTION_SCALAR, 0, 2, 2, CHEAP_SIGNATURE("i", TYPE_DOUBLE, draw), "", ""};

static const Expression *number_rows(Planner *planner, From *from) {
    size_t number = 0;
    from->node = node_number_rows(planner, from->node, (ColumnList){0}, (SortKeys){0}, &number);
    return term_column(planner, number);
}

static const Expression *in_share(Planner *planner, const AstSample *sample, From *from) {
    const Expression *arguments[] = {number_rows(planner, from), term_bigint(planner, (int64_t)sample->seed)};
    const Expression *call = expression_apply(planner->builder, &DRAW, arguments, 2, 0, planner->error);
    if (!call)
        return NULL;
    return TERM_CALL(planner, "<", call,
                     expression_constant(planner->builder, call->type, (Value){.real = sample->percent / 100}));
}

/* Hive's rule: the hash without its sign bit, modulo the number of buckets. With no ON, rows are dealt out in turn. */
static const Expression *in_bucket(Binder *binder, Context context, const AstSample *sample, From *from) {
    Planner *planner = binder->planner;
    Clause clause = bind_plain_clause(binder, context, "TABLESAMPLE", from->scope);
    Terms keys = {0};
    if (!bind_expressions(&clause, sample->on, &keys))
        return NULL;
    const Expression *number =
        keys.count ? TERM_CALL(planner, "&", term_call(planner, "hash", keys), term_bigint(planner, INT32_MAX))
                   : TERM_CALL(planner, "-", number_rows(planner, from), term_bigint(planner, 1));
    const Expression *bucket = TERM_CALL(planner, "%", number, term_bigint(planner, (int64_t)sample->out_of));
    return TERM_CALL(planner, "=", bucket, term_bigint(planner, (int64_t)sample->count - 1));
}

bool bind_sample(Binder *binder, Context context, const AstSample *sample, From *from) {
    enum { BYTES_PER_VALUE = 8 };
    Planner *planner = binder->planner;
    if (sample->kind == AST_SAMPLE_ROWS || sample->kind == AST_SAMPLE_BYTES) {
        size_t width = 0;
        for (size_t i = 0; i < from->scope->count; i++)
            width += !from->scope->entries[i].is_hidden;
        uint64_t per_row = sample->kind == AST_SAMPLE_ROWS ? 1 : BYTES_PER_VALUE * MAX(width, 1);
        from->node = node_limit(planner, from->node, 0, sample->count / per_row + (sample->count % per_row > 0));
        return true;
    }
    const Expression *condition =
        sample->kind == AST_SAMPLE_PERCENT ? in_share(planner, sample, from) : in_bucket(binder, context, sample, from);
    if (condition)
        from->node = subquery_filter(planner, from->node, TERMS(condition));
    return condition;
}
