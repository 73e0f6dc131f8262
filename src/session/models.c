/* CREATE MODEL and DESCRIBE MODEL. A model is a table of its own kind: its rows are what it has learned, and its
 * properties say how it was trained. */
#include "column/format.h"
#include "learn/model_rows.h"
#include "learn/train.h"
#include "session/create.h"
#include "session/lookup.h"
#include "session/model_host.h"
#include "session/resolver.h"
#include "session/result.h"
#include "session/statements.h"
#include "store/table_writer.h"

#include <inttypes.h>

typedef struct Facts {
    Pool *pool;
    size_t count;
    Property *items;
} Facts;

static bool read_options(Task *task, ModelOptions *options, Error *error) {
    AstArguments written = task->syntax->options;
    GivenOption *given = pool_array(task->pool, GivenOption, written.count);
    for (size_t i = 0; i < written.count; i++) {
        const AstArgument *option = &written.items[i];
        given[i] = (GivenOption){option->name, plan_expression(&task->builder, option->value, NULL, 0, error),
                                 option->position};
        if (!given[i].value || (given[i].value->kind != EXPRESSION_CONSTANT &&
                                !error_set(error, "option %s must be a constant", option->name)))
            return error_at(error, option->position);
    }
    return model_options_parse(task->pool, given, written.count, options, error) ||
           error_at(error, task->syntax->name.position);
}

static void add_fact(void *context, const char *name, const char *value) {
    Facts *facts = context;
    pool_append(facts->pool, facts->items, facts->count, ((Property){name, value}));
}

static Properties facts_of(Pool *pool, const ModelOptions *options, const Training *training) {
    Facts facts = {.pool = pool};
    model_options_visit(pool, options, add_fact, &facts);
    add_fact(&facts, "training_rows", pool_printf(pool, "%" PRIu64, training->rows));
    add_fact(&facts, "positive_rows", pool_printf(pool, "%" PRIu64, training->positive_rows));
    if (options->kind == MODEL_FOREST)
        add_fact(&facts, "nodes", pool_printf(pool, "%zu", training->model->node_count));
    else
        add_fact(&facts, "iterations", pool_printf(pool, "%" PRId64, training->iterations));
    return (Properties){facts.count, facts.items};
}

static bool store(Task *task, const Model *model, Properties facts, Error *error) {
    TableDefinition definition = {.kind = TABLE_MODEL,
                                  .database = lookup_home(task, &task->syntax->name),
                                  .name = task->syntax->name.name,
                                  .width = MODEL_ROWS_WIDTH,
                                  .columns = model_rows_columns(model),
                                  .properties = facts};
    Transaction *transaction = task_transaction(task);
    const Table *table = transaction_create_table(transaction, &definition, error);
    TableWriter *writer = table ? table_writer_create(transaction, &(WriteRequest){.table = table}, error) : NULL;
    uint64_t rows;
    bool ok = writer &&
              comm_agree(task->comm, !task_is_root(task) || model_rows_write(model, table_writer_sink(writer), error),
                         error) &&
              table_writer_finish(writer, &rows, error);
    table_writer_destroy(writer);
    return ok;
}

bool models_create(Task *task, Error *error) {
    const AstStatement *syntax = task->syntax;
    const Table *holder;
    ModelOptions options;
    if (!comm_agree(task->comm, read_options(task, &options, error), error) ||
        !create_find_holder(task, &holder, error))
        return false;
    if (holder && !(syntax->is_replace && holder->definition.kind == TABLE_MODEL))
        return syntax->if_not_exists || create_refuse_taken_name(task, holder, error);
    const Plan *plan = resolver_plan(task, syntax->query, NULL, error);
    Training training;
    if (!plan || !train_model(model_host(task), model_feed(task, plan), &options, &training, error))
        return false;
    if (holder)
        transaction_drop_table(task_transaction(task), holder);
    return store(task, training.model, facts_of(task->pool, &options, &training), error);
}

bool models_describe(Task *task, Error *error) {
    const Table *table = model_lookup(task, &task->syntax->name, error);
    const Model *model = table ? model_load(task, table, error) : NULL;
    if (!model)
        return false;
    Listing listing = listing_start(task, "part name value");
    for (size_t i = 0; i < model->feature_count; i++) {
        const Feature *feature = &model->features[i];
        const char *form = pool_printf(task->pool, "categories: %zu", feature_category_count(feature));
        listing_add(&listing, "feature", feature->name, feature->categories ? form : "number");
    }
    for (size_t i = 0; i < G_N_ELEMENTS(model->classes); i++) {
        char *text = g_utf8_make_valid(format_to_pool(task->pool, model->label.type, model->classes[i]), -1);
        listing_add(&listing, "class", i ? "positive" : "negative", pool_adopt(task->pool, text, g_free));
    }
    Properties facts = table->definition.properties;
    for (size_t i = 0; i < facts.count; i++)
        listing_add(&listing, "training", facts.items[i].key, facts.items[i].value);
    return listing_send(&listing, error);
}
