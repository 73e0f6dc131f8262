/* Building expressions: binding calls, inserting casts and folding constants. */
#include "expression/expression.h"

#include "base/hash.h"
#include "base/suggest.h"
#include "expression/build.h"
#include "expression/evaluator.h"
#include "function/cast.h"
#include "function/coerce.h"

#include <glib.h>

static const Expression *leaf(const Builder *builder, Expression expression, uint64_t hash) {
    expression.hash = hash_combine(hash_combine(expression.kind, expression.type->id), hash);
    expression.depth = expression.size = 1;
    return pool_copy(builder->pool, &expression, sizeof expression);
}

const Expression *expression_column(const Builder *builder, size_t column, const Type *type) {
    return leaf(builder, (Expression){.kind = EXPRESSION_COLUMN, .type = type, .column = column}, column);
}

const Expression *expression_constant(const Builder *builder, const Type *type, Value value) {
    Expression constant = {.kind = EXPRESSION_CONSTANT, .type = type, .value = value_copy(builder->pool, type, value)};
    Text bytes = expression_constant_bytes(&constant);
    return leaf(builder, constant, hash_bytes(bytes.data, bytes.length));
}

static const Expression *fold(const Builder *builder, const Expression *call) {
    CastMode mode = CAST_LENIENT;
    if (cast_mode_of(call->binding, &mode)) {
        const Expression *from = call->arguments[0];
        const Value *value = cast_constant(builder->pool, mode, from->type, from->value, call->type);
        return value ? expression_constant(builder, call->type, *value) : call;
    }
    Evaluator *evaluator = evaluator_create(builder->environment, &call, 1);
    Batch result;
    Error ignored;
    if (evaluator_run(evaluator, &(Batch){.rows = 1}, &result, &ignored))
        call = expression_constant(builder, call->type, vector_get(result.columns, 0));
    evaluator_destroy(evaluator);
    return call;
}

/* A constant that settles an AND or an OR whatever its other operands are. */
static const Expression *decisive_operand(const Expression *call) {
    Form form = call->binding->form;
    for (size_t i = 0; (form == FORM_AND || form == FORM_OR) && i < call->count; i++) {
        const Expression *operand = call->arguments[i];
        if (operand->kind == EXPRESSION_CONSTANT && !operand->value.is_null &&
            operand->value.integer == (form == FORM_OR))
            return operand;
    }
    return NULL;
}

const Expression *expression_assemble(const Builder *builder, const Binding *binding,
                                      const Expression *const *arguments, size_t position) {
    const Function *function = binding->function;
    Expression *call = pool_new(builder->pool, Expression);
    *call = (Expression){.kind = EXPRESSION_CALL,
                         .type = binding->result,
                         .position = position,
                         .binding = binding,
                         .count = binding->count,
                         .arguments = arguments,
                         .hash = hash_bytes(function->name, strlen(function->name)),
                         .depth = 1,
                         .size = 1,
                         .is_volatile = function->flags & FUNCTION_VOLATILE};
    bool is_constant = function->kind == FUNCTION_SCALAR && !call->is_volatile;
    for (size_t i = 0; i < call->count; i++) {
        call->hash = hash_combine(call->hash, arguments[i]->hash);
        call->depth = MAX(call->depth, arguments[i]->depth + 1);
        call->size = MIN(call->size + arguments[i]->size, EXPRESSION_MAX_SIZE);
        call->is_volatile |= arguments[i]->is_volatile;
        is_constant &= arguments[i]->kind == EXPRESSION_CONSTANT;
    }
    const Expression *decisive = decisive_operand(call);
    return decisive ? decisive : is_constant ? fold(builder, call) : call;
}

static const Expression *bind_call(const Builder *builder, Binding *binding, const Expression *const *arguments,
                                   size_t position, Error *error);

static const Expression *convert(const Builder *builder, CastMode mode, const Expression *value, const Type *type,
                                 Error *error) {
    if (type_equal(value->type, type))
        return value;
    Binding *binding = pool_new(builder->pool, Binding);
    *binding = (Binding){.function = &CAST_FUNCTIONS[mode], .count = 1, .result = type};
    return bind_call(builder, binding, &value, value->position, error);
}

static const Expression *convert_implicitly(const Builder *builder, const Expression *value, const Type *type,
                                            Error *error) {
    return convert(builder, cast_implicit_mode(value->type, type), value, type, error);
}

/* `binding` has its function and count. */
static const Expression *bind_call(const Builder *builder, Binding *binding, const Expression *const *arguments,
                                   size_t position, Error *error) {
    Pool *pool = builder->pool;
    size_t count = binding->count;
    const Type **types = pool_array(pool, const Type *, count);
    const Value **constants = pool_array(pool, const Value *, count);
    const Expression **converted = pool_array(pool, const Expression *, count);
    for (size_t i = 0; i < count; i++) {
        types[i] = arguments[i]->type;
        constants[i] = arguments[i]->kind == EXPRESSION_CONSTANT ? &arguments[i]->value : NULL;
    }
    binding->actual_types = types;
    binding->arguments = pool_copy(pool, types, count * sizeof *types);
    binding->constants = constants;
    bool is_bound = binding->function->bind(binding, builder->environment, pool, error);
    for (size_t i = 0; is_bound && i < count; i++) {
        converted[i] = convert_implicitly(builder, arguments[i], binding->arguments[i], error);
        is_bound = converted[i] != NULL;
    }
    if (is_bound)
        return expression_assemble(builder, binding, converted, position);
    error_at(error, position);
    return NULL;
}

static void refuse_count(const Function *function, size_t count, Error *error) {
    bool is_short = count < function->min_arguments;
    size_t bound = is_short ? function->min_arguments : function->max_arguments;
    const char *qualifier = is_short ? "at least " : "at most ";
    error_set(error, "%s takes %s%zu argument%s, not %zu", function->name,
              function->min_arguments == function->max_arguments ? "" : qualifier, bound, bound == 1 ? "" : "s", count);
    error_hint(error, "Usage: %s", function->usage);
}

const Expression *expression_apply(const Builder *builder, const Function *function, const Expression *const *arguments,
                                   size_t count, size_t position, Error *error) {
    if (count < function->min_arguments || count > function->max_arguments) {
        refuse_count(function, count, error);
        error_at(error, position);
        return NULL;
    }
    Binding *binding = pool_new(builder->pool, Binding);
    *binding = (Binding){.function = function, .count = count};
    return bind_call(builder, binding, arguments, position, error);
}

static void refuse_name(const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (const FunctionFamily *const *family = function_families(); *family; family++)
        for (size_t i = 0; i < (*family)->count; i++)
            if (g_ascii_isalpha((*family)->functions[i].name[0]))
                suggestion_offer(&suggestion, (*family)->functions[i].name);
    error_set(error, "unknown function %s", name);
    error_hint(error, "SHOW FUNCTIONS lists them all.");
    suggestion_hint(&suggestion, error);
}

const Expression *expression_call(const Builder *builder, const char *name, const Expression *const *arguments,
                                  size_t count, size_t position, Error *error) {
    const Function *function = function_find(name);
    const Expression *call = function ? expression_apply(builder, function, arguments, count, position, error) : NULL;
    if (call && call->depth <= EXPRESSION_MAX_DEPTH)
        return call;
    if (call)
        error_set(error, "the expression is nested more than %d deep", EXPRESSION_MAX_DEPTH);
    else if (!function)
        refuse_name(name, error);
    error_at(error, position);
    return NULL;
}

const Expression *expression_cast(const Builder *builder, const Expression *value, const Type *type, Error *error) {
    return convert(builder, CAST_LENIENT, value, type, error);
}

const Expression *expression_assign(const Builder *builder, const Expression *value, const Type *type, Error *error) {
    return convert(builder, CAST_STRICT, value, type, error);
}

bool expression_unify_keys(const Builder *builder, const Expression **left, const Expression **right, Error *error) {
    const Type *a = (*left)->type;
    const Type *b = (*right)->type;
    const Type *type = coerce_comparison_type(builder->pool, a, b);
    if (!type)
        return coerce_refuse_comparison(a, b, builder->pool, error);
    /* Rounding would make unequal keys equal, while a key too large for the finer scale can equal no other. */
    if (type->id == TYPE_DECIMAL && type->scale < MAX(a->scale, b->scale))
        type = type_decimal(builder->pool, DECIMAL_MAX_PRECISION, MAX(a->scale, b->scale));
    const Expression *new_left = convert_implicitly(builder, *left, type, error);
    const Expression *new_right = new_left ? convert_implicitly(builder, *right, type, error) : NULL;
    if (!new_right)
        return false;
    *left = new_left;
    *right = new_right;
    return true;
}
