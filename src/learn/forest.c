/* Trees grow a few at a time, in rounds. A round splits all their open nodes, in as few passes as the histograms' size
 * allows, and each pass is one exchange. A tree's draws move down to the new nodes when the next round first reads
 * them, and leave its sample once they reach a leaf. */
#include "learn/forest.h"

#include "base/hash.h"
#include "learn/blocks.h"
#include "learn/splits.h"

enum { GROVE_TREES = 8, CACHED_HISTOGRAM_BYTES = 2 << 20, MOST_HISTOGRAM_BYTES = 256 << 20, BYTES_PER_PATTERN = 16 };

/* Each block lies in pages of its own, where the processor is slow to see that it is read in order. */
enum { PREFETCH_BYTES = 2048 };

#define CLOSED UINT32_MAX

/* A leaf that may yet be split. */
typedef struct OpenNode {
    uint64_t key;  /* fixes the order in which it tries the features */
    uint32_t node; /* in the model */
    uint32_t tried;
    uint16_t tree; /* in the grove */
    uint16_t depth;
} OpenNode;

/* Where an open node's draws go in the next round: to next[whether their bin is greater], an open node or CLOSED. */
typedef struct Route {
    uint32_t feature;
    uint32_t bin;
    uint32_t next[2];
} Route;

/* The open nodes of one round, by tree. */
typedef struct Round {
    size_t count;
    OpenNode *nodes;
    Route *routes;
} Round;

typedef struct Grove {
    const Examples *examples;
    const ModelOptions *options;
    const Patterns *patterns;
    Model *model;
    Histograms histograms;
    size_t pass_nodes;
    uint32_t *shuffled; /* room for the features' numbers */
    size_t first_tree;
    Spool *samples[GROVE_TREES];
    double *gains; /* per tree, per feature */
    Round last, current, next;
} Grove;

static void choose_features(const Grove *grove, const OpenNode *open, Probe *probes) {
    size_t count = grove->model->feature_count, width = grove->histograms.probes_per_node;
    uint32_t *shuffled = grove->shuffled;
    for (uint32_t i = 0; i < count; i++)
        shuffled[i] = i;
    for (size_t i = 0; i < MIN(open->tried + width, count); i++) {
        size_t other = i + hash_word(open->key + i) % (count - i);
        uint32_t chosen = shuffled[other];
        shuffled[other] = shuffled[i];
        shuffled[i] = chosen;
    }
    for (size_t k = 0, at = open->tried; k < width; k++, at++)
        probes[k].feature = shuffled[at < count ? at : at - count];
}

/* The draws at `node_count` nodes from `first_node` on. `out` may be `draws`. */
static size_t keep_draws(const Draw *draws, size_t count, size_t first_node, size_t node_count, Draw *out) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        Draw draw = draws[i];
        out[kept] = draw;
        kept += draw.node - first_node < node_count;
    }
    return kept;
}

static size_t route_draws(const Route *routes, const Draw *draws, size_t count, const uint8_t *block, size_t stride,
                          Draw *restrict out) {
    bool has_closed = false;
    for (size_t i = 0; i < count; i++) {
        Draw draw = draws[i];
        const Route *route = &routes[draw.node];
        __builtin_prefetch(block + draw.row * stride + PREFETCH_BYTES);
        __builtin_prefetch((const char *)(draws + i) + PREFETCH_BYTES / 2);
        draw.node = route->next[block[draw.row * stride + route->feature] > route->bin];
        out[i] = draw;
        has_closed |= draw.node == CLOSED;
    }
    return has_closed ? keep_draws(out, count, 0, CLOSED, out) : count;
}

/* One tree's part in a pass. */
typedef struct Visit {
    size_t first_node; /* of the pass */
    bool is_whole;     /* the pass has all the tree's open nodes */
    Spool *moved;      /* if set, the draws are still at the last round's nodes, and go here once they have moved */
} Visit;

static bool count_block(Grove *grove, Visit visit, Text patterns, Text sample, Error *error) {
    const uint8_t *block = (const uint8_t *)patterns.data;
    const Draw *draws = (const Draw *)sample.data;
    size_t count = sample.length / sizeof *draws, stride = grove->patterns->stride;
    Draw room[BATCH_ROWS];
    if (visit.moved) {
        count = route_draws(grove->last.routes, draws, count, block, stride, room);
        draws = count > 0 ? room : draws;
        if (!blocks_append(visit.moved, draws, count * sizeof *draws, error))
            return false;
    }
    if (!visit.is_whole) {
        count = keep_draws(draws, count, visit.first_node, grove->histograms.node_count, room);
        draws = count > 0 ? room : draws;
    }
    histograms_add(&grove->histograms, (uint32_t)visit.first_node, draws, count, block, stride);
    return true;
}

static bool count_tree(Grove *grove, size_t tree, Visit visit, Error *error) {
    BlockReader patterns = {.reader = spool_reader_create(grove->patterns->blocks)};
    BlockReader samples = {.reader = spool_reader_create(grove->samples[tree])};
    bool ok = true;
    for (uint64_t i = 0; ok && i < spool_rows(grove->patterns->blocks); i++) {
        Text block, sample;
        ok = blocks_next(&patterns, &block, error) && blocks_next(&samples, &sample, error) &&
             count_block(grove, visit, block, sample, error);
    }
    spool_reader_destroy(patterns.reader);
    spool_reader_destroy(samples.reader);
    if (visit.moved) {
        spool_destroy(grove->samples[tree]);
        grove->samples[tree] = visit.moved;
    }
    return ok;
}

static bool count_nodes(Grove *grove, size_t first, size_t count, Error *error) {
    Histograms *histograms = &grove->histograms;
    const OpenNode *nodes = grove->current.nodes;
    if (!runtime_continues(grove->examples->runtime, error) || !histograms_start(histograms, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        choose_features(grove, &nodes[first + i], histograms->probes + i * histograms->probes_per_node);
    bool ok = histograms_lay_out(histograms, error);
    for (size_t i = first; ok && i < first + count; i++) {
        bool starts_tree = i == 0 || nodes[i].tree != nodes[i - 1].tree;
        if (!starts_tree && i > first)
            continue;
        bool runs_on = first + count < grove->current.count && nodes[first + count].tree == nodes[i].tree;
        Visit visit = {first, starts_tree && !runs_on, NULL};
        if (starts_tree && grove->last.count > 0)
            visit.moved = patterns_create_spool(grove->patterns, grove->examples->runtime);
        ok = count_tree(grove, nodes[i].tree, visit, error);
    }
    return ok;
}

static bool add_leaf(Grove *grove, double probability, Error *error) {
    Model *model = grove->model;
    return model_add_node(model, (TreeNode){probability, (uint32_t)model->feature_count, (uint32_t)model->node_count},
                          error);
}

static bool open_node(Grove *grove, OpenNode node, uint32_t *number, Error *error) {
    Round *round = &grove->next;
    if (!memory_reserve(grove->model->memory, &round->nodes, (round->count + 1) * sizeof *round->nodes, error) ||
        !memory_reserve(grove->model->memory, &round->routes, (round->count + 1) * sizeof *round->routes, error))
        return false;
    *number = (uint32_t)round->count;
    round->nodes[round->count++] = node;
    return true;
}

static bool add_children(Grove *grove, OpenNode parent, const Split *split, Route *route, Error *error) {
    Model *model = grove->model;
    uint32_t first = (uint32_t)model->node_count;
    uint16_t depth = (uint16_t)(parent.depth + 1);
    Tree *tree = &model->trees[grove->first_tree + parent.tree];
    tree->depth = MAX(tree->depth, depth);
    double edge = grove->histograms.bins[split->feature].edges[split->bin];
    model->nodes[parent.node] = (TreeNode){edge, split->feature, first};
    grove->gains[parent.tree * model->feature_count + split->feature] += split->gain;
    for (uint32_t side = 0; side < 2; side++) {
        const uint32_t *counts = split->sides[side];
        OpenNode child = {hash_word(~parent.key - side), first + side, 0, parent.tree, depth};
        bool may_split = depth < grove->options->max_depth && counts[0] > 0 && counts[1] > 0 &&
                         (int64_t)counts[0] + counts[1] >= 2 * grove->options->min_samples_leaf;
        if (!add_leaf(grove, examples_positive_share(grove->examples, counts[0], counts[1]), error) ||
            (may_split && !open_node(grove, child, &route->next[side], error)))
            return false;
    }
    return true;
}

static bool apply_split(Grove *grove, OpenNode open, const Split *split, Route *route, Error *error) {
    *route = (Route){split->feature, split->bin, {CLOSED, CLOSED}};
    if (split->outcome == SPLIT_FOUND)
        return add_children(grove, open, split, route, error);
    const uint32_t *counts = split->sides[0];
    if (counts[0] > 0 || counts[1] > 0)
        grove->model->nodes[open.node].value = examples_positive_share(grove->examples, counts[0], counts[1]);
    open.tried += (uint32_t)grove->histograms.probes_per_node;
    route->bin = MAX_BINS;
    return split->outcome == SPLIT_NONE || open.tried >= grove->model->feature_count ||
           open_node(grove, open, &route->next[0], error);
}

static bool plant(Grove *grove, size_t count, Error *error) {
    Model *model = grove->model;
    uint64_t keys[GROVE_TREES];
    grove->first_tree = model->tree_count;
    grove->current.count = 0;
    memset(grove->gains, 0, GROVE_TREES * model->feature_count * sizeof *grove->gains);
    for (size_t i = 0; i < count; i++) {
        keys[i] = hash_word(hash_combine((uint64_t)grove->options->seed, model->tree_count));
        uint32_t root = (uint32_t)model->node_count, number;
        model_add_tree(model, (Tree){root, 0});
        spool_clear(grove->samples[i]);
        if (!add_leaf(grove, examples_prior(grove->examples), error) ||
            !open_node(grove, (OpenNode){hash_word(keys[i]), root, .tree = (uint16_t)i}, &number, error))
            return false;
    }
    return patterns_sample(grove->patterns, keys, grove->samples, count, error);
}

static bool grow_round(Grove *grove, Error *error) {
    Comm *comm = grove->examples->runtime->comm;
    Round spare = grove->last;
    grove->last = grove->current;
    grove->current = grove->next;
    grove->next = (Round){0, spare.nodes, spare.routes};
    const Round *round = &grove->current;
    bool ok = true;
    for (size_t first = 0; first < round->count; first += grove->pass_nodes) {
        size_t count = MIN(round->count - first, grove->pass_nodes);
        if (!comm_agree(comm, ok && count_nodes(grove, first, count, error), error))
            return false;
        histograms_split(&grove->histograms);
        for (size_t i = 0; ok && i < count; i++)
            ok = apply_split(grove, round->nodes[first + i], &grove->histograms.splits[i], &round->routes[first + i],
                             error);
    }
    return comm_agree(comm, ok, error);
}

/* Each tree that gained anything has an equal say in the features' importance. */
static void add_importance(Model *model, const double *gains) {
    double total = 0;
    for (size_t i = 0; i < model->feature_count; i++)
        total += gains[i];
    for (size_t i = 0; total > 0 && i < model->feature_count; i++)
        model->features[i].weight += gains[i] / total;
}

static void normalize_importance(Model *model) {
    double total = 0;
    for (size_t i = 0; i < model->feature_count; i++)
        total += model->features[i].weight;
    for (size_t i = 0; total > 0 && i < model->feature_count; i++)
        model->features[i].weight /= total;
}

static bool grow_trees(Grove *grove, Error *error) {
    Model *model = grove->model;
    Runtime *runtime = grove->examples->runtime;
    size_t wanted = (size_t)grove->options->num_trees;
    while (model->tree_count < wanted) {
        size_t count = MIN(wanted - model->tree_count, GROVE_TREES);
        runtime->fraction_done = (double)model->tree_count / (double)wanted;
        if (!comm_agree(runtime->comm, plant(grove, count, error), error))
            return false;
        while (grove->next.count > 0)
            if (!grow_round(grove, error))
                return false;
        for (size_t i = 0; i < count; i++)
            add_importance(model, grove->gains + i * model->feature_count);
    }
    normalize_importance(model);
    return true;
}

/* Each pass reads its trees' whole samples, so the histograms outgrow the cache only where those are larger still. */
static size_t choose_pass_nodes(const Grove *grove) {
    Runtime *runtime = grove->examples->runtime;
    size_t bins = 0;
    for (size_t i = 0; i < grove->model->feature_count; i++)
        bins += grove->histograms.bins[i].count;
    size_t node_bytes = sizeof(Split) + 2 * sizeof(uint32_t) * bins * grove->histograms.probes_per_node /
                                            MAX(grove->model->feature_count, 1);
    size_t sample_bytes =
        BYTES_PER_PATTERN * comm_sum(runtime->comm, grove->patterns->count) / comm_size(runtime->comm);
    size_t bytes =
        MIN(CLAMP(sample_bytes, CACHED_HISTOGRAM_BYTES, MOST_HISTOGRAM_BYTES), runtime_available(runtime) / 16);
    int64_t nodes = (int64_t)tuning_pick(runtime->tuning, MAX(bytes / node_bytes, 1), 5);
    comm_reduce(runtime->comm, REDUCE_MIN, &nodes, 1);
    return (size_t)nodes;
}

static bool grow_forest(const Examples *examples, const ModelOptions *options, const Bins *bins,
                        const Patterns *patterns, Error *error) {
    Model *model = examples->model;
    Grove grove = {examples,
                   options,
                   patterns,
                   model,
                   {examples, bins, model_options_features_per_node(options, model->feature_count),
                    .least_leaf = (uint32_t)options->min_samples_leaf},
                   .shuffled = pool_array(model->pool, uint32_t, model->feature_count),
                   .gains = pool_array(model->pool, double, GROVE_TREES * model->feature_count)};
    grove.pass_nodes = choose_pass_nodes(&grove);
    for (size_t i = 0; i < GROVE_TREES; i++)
        grove.samples[i] = patterns_create_spool(patterns, examples->runtime);
    bool ok = grow_trees(&grove, error);
    examples->runtime->fraction_done = -1;
    for (size_t i = 0; i < GROVE_TREES; i++)
        spool_destroy(grove.samples[i]);
    const Round rounds[] = {grove.last, grove.current, grove.next};
    for (size_t i = 0; i < G_N_ELEMENTS(rounds); i++) {
        memory_free(rounds[i].nodes);
        memory_free(rounds[i].routes);
    }
    histograms_release(&grove.histograms);
    return ok;
}

bool forest_train(const Host *host, Examples *examples, const ModelOptions *options, Error *error) {
    if (examples->count > FOREST_MAX_ROWS) {
        error_set(error, "a forest trains on at most %d rows", FOREST_MAX_ROWS);
        return error_hint(error, "Take a sample with TABLESAMPLE or hash_fraction().");
    }
    Bins *bins = memory_allocate(host->runtime->memory, examples->model->feature_count * sizeof *bins, error);
    Patterns patterns = {0};
    bool ok = comm_agree(host->runtime->comm, bins != NULL, error) && bins_choose(examples, bins, error) &&
              patterns_collect(&patterns, host, examples, bins, error) &&
              grow_forest(examples, options, bins, &patterns, error);
    patterns_release(&patterns);
    memory_free(bins);
    return ok;
}
