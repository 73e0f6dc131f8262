#include "learn/splits.h"

enum { MOST_PLACES = MAX_COLUMNS };

static Comm *comm_of(const Histograms *histograms) {
    return histograms->examples->runtime->comm;
}

static size_t nodes_per_rank(const Histograms *histograms) {
    size_t ranks = comm_size(comm_of(histograms));
    return (histograms->node_count + ranks - 1) / ranks;
}

static size_t first_node_of(const Histograms *histograms, size_t rank) {
    return MIN(rank * nodes_per_rank(histograms), histograms->node_count);
}

static size_t first_cell_of(const Histograms *histograms, size_t rank) {
    return histograms->probes[first_node_of(histograms, rank) * histograms->probes_per_node].cell;
}

static size_t cell_count_of(const Histograms *histograms, size_t rank) {
    return first_cell_of(histograms, rank + 1) - first_cell_of(histograms, rank);
}

/* One more probe marks the end of the cells. The splits of all ranks are followed by this rank's own. */
bool histograms_start(Histograms *histograms, size_t node_count, Error *error) {
    Memory *memory = histograms->examples->runtime->memory;
    histograms->node_count = node_count;
    size_t split_count = nodes_per_rank(histograms) * (comm_size(comm_of(histograms)) + 1);
    return memory_reserve(memory, &histograms->probes, (node_count * histograms->probes_per_node + 1) * sizeof(Probe),
                          error) &&
           memory_reserve(memory, &histograms->splits, split_count * sizeof(Split), error);
}

bool histograms_lay_out(Histograms *histograms, Error *error) {
    Memory *memory = histograms->examples->runtime->memory;
    Comm *comm = comm_of(histograms);
    Probe *probe = histograms->probes;
    uint32_t cells = 0;
    for (size_t i = 0; i < histograms->node_count * histograms->probes_per_node; i++, probe++) {
        probe->cell = cells;
        cells += 2 * histograms->bins[probe->feature].count;
    }
    probe->cell = cells;
    size_t received = comm_size(comm) > 1 ? comm_size(comm) * cell_count_of(histograms, comm_rank(comm)) : 0;
    if (!memory_reserve(memory, &histograms->cells, cells * sizeof(uint32_t), error) ||
        !memory_reserve(memory, &histograms->received, (received + 1) * sizeof(uint32_t), error))
        return false;
    memset(histograms->cells, 0, cells * sizeof(uint32_t));
    return true;
}

/* The cells are all found before any is changed, so that no load waits to learn where an earlier store goes. */
TEMPLATE void add_draws(const Histograms *histograms, size_t width, uint32_t first_node, const Draw *draws,
                        size_t count, const uint8_t *block, size_t stride) {
    const Probe *all_probes = histograms->probes;
    uint32_t *cells = histograms->cells, places[MOST_PLACES];
    size_t label = stride - sizeof(PatternTail) - 1, step = MOST_PLACES / width;
    for (size_t first = 0; first < count; first += step) {
        size_t end = MIN(first + step, count);
        uint32_t *place = places;
        for (size_t i = first; i < end; i++) {
            const uint8_t *pattern = block + draws[i].row * stride;
            const Probe *probes = all_probes + (draws[i].node - first_node) * width;
            uint32_t side = pattern[label];
            for (size_t k = 0; k < width; k++)
                *place++ = probes[k].cell + 2U * pattern[probes[k].feature] + side;
        }
        place = places;
        for (size_t i = first; i < end; i++) {
            uint32_t weight = draws[i].weight;
            for (size_t k = 0; k < width; k++)
                cells[*place++] += weight;
        }
    }
}

void histograms_add(const Histograms *histograms, uint32_t first_node, const Draw *draws, size_t count,
                    const uint8_t *block, size_t stride) {
    size_t width = histograms->probes_per_node;
    if (width == 2)
        add_draws(histograms, 2, first_node, draws, count, block, stride);
    else if (width == 3)
        add_draws(histograms, 3, first_node, draws, count, block, stride);
    else if (width == 4)
        add_draws(histograms, 4, first_node, draws, count, block, stride);
    else
        add_draws(histograms, width, first_node, draws, count, block, stride);
}

/* The search in one node. A side's score is its positive weight squared over its whole weight, and the sum of the two
 * scores rises as the Gini impurity falls. */
typedef struct Search {
    const Histograms *histograms;
    uint32_t totals[2];
    double best_score;
    Split split;
} Search;

static void search_feature(Search *search, Probe probe, const uint32_t *cells) {
    const double *weights = search->histograms->examples->class_weights;
    uint32_t bin_count = search->histograms->bins[probe.feature].count, least = search->histograms->least_leaf;
    uint32_t negatives = search->totals[0], positives = search->totals[1], left[2] = {0};
    uint8_t filled[MAX_BINS] = {0};
    size_t count = 0;
    for (size_t bin = 0; bin < bin_count; bin++) {
        filled[count] = (uint8_t)bin;
        count += (cells[2 * bin] | cells[2 * bin + 1]) != 0;
    }
    if (count > 1 && search->split.outcome == SPLIT_CONSTANT)
        search->split.outcome = SPLIT_NONE;
    for (size_t i = 0; i + 1 < count; i++) {
        left[0] += cells[2 * (size_t)filled[i]];
        left[1] += cells[2 * (size_t)filled[i] + 1];
        uint32_t right[] = {negatives - left[0], positives - left[1]};
        double left_positive = weights[1] * left[1], left_all = left_positive + weights[0] * left[0];
        double right_positive = weights[1] * right[1], right_all = right_positive + weights[0] * right[0];
        double numerator = left_positive * left_positive * right_all + right_positive * right_positive * left_all;
        if (LIKELY(numerator <= search->best_score * (left_all * right_all)) || left[0] + left[1] < least ||
            right[0] + right[1] < least)
            continue;
        search->best_score = numerator / (left_all * right_all);
        search->split = (Split){SPLIT_FOUND, probe.feature, (filled[i] + filled[i + 1] - 1U) / 2,
                                .sides = {{left[0], left[1]}, {right[0], right[1]}}};
    }
}

/* `cells` starts at the node's first. */
static Split search_node(const Histograms *histograms, const Probe *probes, const uint32_t *cells) {
    Search search = {histograms, .best_score = -1};
    for (size_t bin = 0; bin < histograms->bins[probes->feature].count; bin++) {
        search.totals[0] += cells[2 * bin];
        search.totals[1] += cells[2 * bin + 1];
    }
    bool is_pure = search.totals[0] == 0 || search.totals[1] == 0;
    search.split = (Split){is_pure ? SPLIT_NONE : SPLIT_CONSTANT, .sides = {{search.totals[0], search.totals[1]}}};
    for (size_t k = 0; !is_pure && k < histograms->probes_per_node; k++)
        search_feature(&search, probes[k], cells + (probes[k].cell - probes->cell));
    if (search.split.outcome == SPLIT_FOUND) {
        const Examples *examples = histograms->examples;
        double share = examples_positive_share(examples, search.totals[0], search.totals[1]);
        search.split.gain = 2 * fmax(search.best_score - share * search.totals[1] * examples->class_weights[1], 0);
    }
    return search.split;
}

VECTORIZED static void add_cells(uint32_t *restrict sums, const uint32_t *cells, size_t count) {
    for (size_t i = 0; i < count; i++)
        sums[i] += cells[i];
}

/* The cells of this rank's share of the nodes, summed over the ranks. */
static const uint32_t *sum_share(const Histograms *histograms) {
    Comm *comm = comm_of(histograms);
    size_t ranks = comm_size(comm), mine = cell_count_of(histograms, comm_rank(comm));
    if (ranks == 1)
        return histograms->cells;
    g_autofree uint64_t *sizes = g_new(uint64_t, 2 * ranks);
    for (size_t rank = 0; rank < ranks; rank++) {
        sizes[rank] = cell_count_of(histograms, rank) * sizeof(uint32_t);
        sizes[ranks + rank] = mine * sizeof(uint32_t);
    }
    comm_exchange(comm, histograms->cells, sizes, histograms->received, sizes + ranks);
    for (size_t rank = 1; rank < ranks; rank++)
        add_cells(histograms->received, histograms->received + rank * mine, mine);
    return histograms->received;
}

void histograms_split(Histograms *histograms) {
    Comm *comm = comm_of(histograms);
    size_t rank = comm_rank(comm), share = nodes_per_rank(histograms), first = first_node_of(histograms, rank);
    const uint32_t *cells = sum_share(histograms);
    Split *mine = memset(histograms->splits + share * comm_size(comm), 0, share * sizeof *mine);
    for (size_t node = first; node < first_node_of(histograms, rank + 1); node++) {
        const Probe *probes = histograms->probes + node * histograms->probes_per_node;
        mine[node - first] = search_node(histograms, probes, cells + (probes->cell - first_cell_of(histograms, rank)));
    }
    comm_gather_all(comm, mine, share * sizeof *mine, histograms->splits);
}

void histograms_release(Histograms *histograms) {
    memory_free(histograms->probes);
    memory_free(histograms->cells);
    memory_free(histograms->received);
    memory_free(histograms->splits);
}
