/* Taobao's UserBehavior log: nine days of views, carts, favourites and purchases, each user's in time order. */
#include "generate/dataset.h"
#include "generate/shop.h"

enum { ROWS = 100150807, USERS = 987994, ITEMS = 4162024, CATEGORIES = 9439 };
enum { ITEM_IDS = 5163070, CATEGORY_IDS = 5162429 };
enum { DAYS = 9, DAY_SECONDS = 86400, START = 1511539200 }; /* 2017-11-25 00:00 in Beijing */
enum { RECALL = 24 };                                       /* how many rows back a user may return to an item */

typedef enum Kind { KIND_CART, KIND_FAVOURITE, KIND_BUY, KIND_VIEW } Kind;

typedef struct Behavior {
    const Recipe *recipe;
    Runs runs;
    uint64_t user_ids;
    Chance users, items, categories;
    const Curve *item_popularity, *category_popularity, *traffic;
} Behavior;

typedef struct Shopper {
    Chance events, sessions, interests;
    double shares[KIND_VIEW];
    uint64_t session_rows, session_count;
    double lateness; /* leans the user's visits towards the first or the last days */
} Shopper;

/* One hidden appetite drives both the cart and the purchases, so that the first predicts the second. */
static Shopper shopper_of(const Behavior *behavior, Run run) {
    Chance chance = chance_of(behavior->users, run.user);
    Shopper shopper = {
        .events = chance_of(chance, 0), .sessions = chance_of(chance, 1), .interests = chance_of(chance, 2)};
    double unit = chance_unit(&chance), appetite = 3 * unit * unit;
    shopper.shares[KIND_CART] = 0.055 * (0.25 + 0.75 * appetite) * (0.5 + chance_unit(&chance));
    shopper.shares[KIND_FAVOURITE] = chance_hits(&chance, 0.45) ? 0.029 / 0.45 * (0.6 + 0.4 * appetite) : 0;
    shopper.shares[KIND_BUY] = 0.02 * (0.15 + 0.85 * appetite);
    shopper.session_rows = 4 + chance_below(&chance, 6);
    shopper.session_count = (run.length + shopper.session_rows - 1) / shopper.session_rows;
    shopper.lateness = 0.8 * chance_unit(&chance) - 0.4;
    return shopper;
}

static Kind kind_at(const Shopper *shopper, uint64_t position) {
    Chance chance = chance_of(shopper->events, 2 * position);
    return (Kind)chance_share(&chance, shopper->shares, KIND_VIEW);
}

/* The earlier row whose item this one returns to, or the row itself. Some purchases take up the latest cart. */
static uint64_t recalled(const Shopper *shopper, uint64_t position, Chance *chance) {
    uint64_t reach = MIN(position, RECALL);
    if (kind_at(shopper, position) == KIND_BUY && chance_hits(chance, 0.2))
        for (uint64_t back = 1; back <= reach; back++)
            if (kind_at(shopper, position - back) == KIND_CART)
                return position - back;
    return reach && chance_hits(chance, 0.16) ? position - 1 - chance_below(chance, reach) : position;
}

static uint64_t item_at(const Behavior *behavior, const Shopper *shopper, uint64_t position) {
    Chance chance = chance_of(shopper->events, 2 * position + 1);
    for (uint64_t earlier; (earlier = recalled(shopper, position, &chance)) != position; position = earlier)
        chance = chance_of(shopper->events, 2 * earlier + 1);
    Chance interest = chance_of(shopper->interests, position / shopper->session_rows * 2 + chance_below(&chance, 2));
    return shelf_draw_item(&chance, curve_draw(behavior->item_popularity, &interest, shelf_count(ITEMS)), ITEMS);
}

/* In seconds after START. Each session begins somewhere in its own share of the traffic, which keeps them in order. */
static double session_start(const Behavior *behavior, const Shopper *shopper, uint64_t session) {
    Chance chance = chance_of(shopper->sessions, session);
    double unit = MIN(((double)session + chance_unit(&chance)) / (double)shopper->session_count, 1);
    return curve_at(behavior->traffic, unit + shopper->lateness * unit * (1 - unit)) * DAYS * DAY_SECONDS;
}

/* Most wrong clocks are a few days behind. The others say anything that fits 32 bits. */
static int64_t stray_time(Chance *chance) {
    if (chance_hits(chance, 0.9))
        return START - 1 - (int64_t)chance_log_normal(chance, DAY_SECONDS / 2.0, 1.2);
    return (int64_t)chance_below(chance, UINT32_MAX) - INT32_MAX;
}

static int64_t time_at(const Behavior *behavior, const Shopper *shopper, uint64_t position) {
    Chance chance = chance_of(shopper->sessions, ~position);
    if (chance_hits(&chance, 0.0005))
        return stray_time(&chance);
    uint64_t session = position / shopper->session_rows, step = position % shopper->session_rows;
    double start = session_start(behavior, shopper, session);
    double room = (session_start(behavior, shopper, session + 1) - start) / (double)shopper->session_rows;
    return START + (int64_t)(start + MIN(room, 70) * ((double)step + chance_unit(&chance)));
}

static void write_event(const void *model, uint64_t row, GString *text) {
    static const char *const kinds[] = {
        [KIND_CART] = "cart", [KIND_FAVOURITE] = "fav", [KIND_BUY] = "buy", [KIND_VIEW] = "pv"};
    const Behavior *behavior = model;
    const Recipe *recipe = behavior->recipe;
    Run run = runs_of_row(&behavior->runs, row);
    Shopper shopper = shopper_of(behavior, run);
    uint64_t position = row - run.start, item = item_at(behavior, &shopper, position);
    uint64_t category =
        shelf_owner(behavior->categories, item / SHELF_ITEMS, ITEMS, behavior->category_popularity, CATEGORIES);

    char line[LINE_BYTES];
    char *out = put_id(line, recipe, 1 + chance_permute(behavior->users, run.user, behavior->user_ids), ',');
    out = put_id(out, recipe, 1 + chance_permute(behavior->items, item, ITEM_IDS), ',');
    out = put_number(out, 1 + chance_permute(behavior->categories, category, CATEGORY_IDS), ',');
    out = put_text(out, kinds[kind_at(&shopper, position)], ',');
    out = format_integer(out, time_at(behavior, &shopper, position));
    *out++ = '\n';
    g_string_append_len(text, line, out - line);
}

static const Curve *traffic_curve(Pool *pool) {
    static const double days[DAYS] = {10.4, 10.7, 10.1, 9.9, 10.3, 10.5, 10.9, 13.9, 13.7};
    static const double hours[24] = {34, 16, 8,  5,  4,  6,  14, 25, 34, 41, 48, 47,
                                     47, 52, 52, 53, 51, 47, 48, 60, 73, 84, 83, 62};
    double weights[DAYS * 24];
    for (size_t hour = 0; hour < G_N_ELEMENTS(weights); hour++)
        weights[hour] = days[hour / 24] * hours[hour % 24];
    return curve_stepped(pool, weights, G_N_ELEMENTS(weights));
}

static void describe(const Recipe *recipe, GArray *files) {
    Behavior *behavior = pool_new(recipe->pool, Behavior);
    Runs runs = runs_create(recipe->pool, chance_named(recipe->chance, "runs"), recipe_scaled(recipe, ROWS), 75,
                            (double)ROWS / USERS);
    *behavior = (Behavior){
        .recipe = recipe,
        .runs = runs,
        .user_ids = MAX(runs.users, USERS) * 103 / 100,
        .users = chance_named(recipe->chance, "users"),
        .items = chance_named(recipe->chance, "items"),
        .categories = chance_named(recipe->chance, "categories"),
        .item_popularity = curve_skewed(recipe->pool, 0.25, 0.0001),
        .category_popularity = curve_skewed(recipe->pool, 0.58, 0.0004),
        .traffic = traffic_curve(recipe->pool),
    };
    const char *name = recipe->prepared ? "behavior.csv" : "UserBehavior.csv";
    dataset_add(files, (SampleFile){name, NULL, write_event, behavior, 0, runs.rows});
}

const Dataset behavior_dataset = {"behavior", ROWS, describe};
