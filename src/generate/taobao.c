/* Tmall's log of the six months up to Double 11, and the repeat-customer labels that go with it. */
#include "generate/dataset.h"
#include "generate/shop.h"

#include <math.h>

enum { ROWS = 54925330, USERS = 424170, ITEMS = 1090390, CATEGORIES = 1658, MERCHANTS = 4995, BRANDS = 8443 };
enum { DAYS = 185, FESTIVAL = DAYS - 1 }; /* from 11 May to 11 November */
enum { VISIT_ROWS = 6 };                  /* a visit is on one day, at two shelves */
enum { UNLABELLED = -1 };

typedef enum Action { ACTION_CLICK, ACTION_CART, ACTION_BUY, ACTION_FOLLOW } Action;

static const char *const provinces[] = {
    "北京市", "天津市", "上海市", "重庆市", "河北", "山西", "内蒙古", "辽宁", "吉林", "黑龙江", "江苏", "浙江",
    "安徽",   "福建",   "江西",   "山东",   "河南", "湖北", "湖南",   "广东", "广西", "海南",   "四川", "贵州",
    "云南",   "西藏",   "陕西",   "甘肃",   "青海", "宁夏", "新疆",   "香港", "澳门", "台湾"};

/* Ids. The brand is 0 where the log leaves it empty. */
typedef struct Shelf {
    uint16_t category, merchant, brand;
} Shelf;

typedef struct Taobao {
    const Recipe *recipe;
    Runs runs;
    uint64_t user_ids;
    Chance users, items, merchants, rows;
    const Curve *popularity, *calendar;
    Shelf shelves[(ITEMS + SHELF_ITEMS - 1) / SHELF_ITEMS];
    char dates[DAYS][sizeof "11,11"];
} Taobao;

typedef struct Event {
    uint64_t item;
    uint64_t day;
    Action action;
} Event;

/* What one user did at one merchant. */
typedef struct Custom {
    uint32_t events, purchases, follows;
    bool bought_at_festival;
} Custom;

static uint64_t draw_shelf(const Taobao *taobao, Chance user, Chance visit) {
    if (chance_hits(&visit, 0.3))
        visit = chance_of(chance_named(user, "favourites"), chance_below(&visit, 4));
    return curve_draw(taobao->popularity, &visit, shelf_count(ITEMS));
}

static Event event_at(const Taobao *taobao, Run run, uint64_t position) {
    Chance user = chance_of(taobao->users, run.user), chance = chance_of(user, 2 * position);
    /* The published set holds only users who bought on the day, so each has one sure purchase. */
    uint64_t sure_purchase = chance_below(&(Chance){user.state}, run.length);
    while (position != sure_purchase && position > 0 && chance_hits(&chance, 0.205)) {
        position -= 1 + chance_below(&chance, MIN(position, 3));
        chance = chance_of(user, 2 * position);
    }
    Chance visit = chance_of(user, 2 * (position / VISIT_ROWS) + 1);
    uint64_t shelf = draw_shelf(taobao, user, chance_of(visit, chance_below(&chance, 2)));
    Event event = {shelf_draw_item(&chance, shelf, ITEMS), FESTIVAL, ACTION_BUY};
    if (position != sure_purchase) {
        static const double usual[] = {0.901, 0.0014, 0.0427}, festival[] = {0.8535, 0.0014, 0.088};
        event.day = curve_draw(taobao->calendar, &visit, DAYS);
        event.action = (Action)chance_share(&chance, event.day == FESTIVAL ? festival : usual, 3);
    }
    return event;
}

static char *put_user(char *out, const Taobao *taobao, uint64_t user) {
    return put_id(out, taobao->recipe, 1 + chance_permute(taobao->users, user, taobao->user_ids), ',');
}

static void write_event(const void *model, uint64_t row, GString *text) {
    const Taobao *taobao = model;
    Run run = runs_of_row(&taobao->runs, row);
    Event event = event_at(taobao, run, row - run.start);
    Shelf shelf = taobao->shelves[event.item / SHELF_ITEMS];
    Chance chance = chance_of(taobao->rows, row);

    char line[LINE_BYTES], *out = put_user(line, taobao, run.user);
    out = put_id(out, taobao->recipe, 1 + chance_permute(taobao->items, event.item, ITEMS), ',');
    out = put_number(out, shelf.category, ',');
    out = put_number(out, shelf.merchant, ',');
    out = shelf.brand ? put_number(out, shelf.brand, ',') : put_text(out, "", ',');
    out = put_text(out, taobao->dates[event.day], ',');
    out = put_number(out, event.action, ',');
    out = put_number(out, chance_below(&chance, 8), ',');
    out = put_number(out, chance_below(&chance, 3), ',');
    out = put_text(out, chance_pick(&chance, provinces), '\n');
    g_string_append_len(text, line, out - line);
}

/* Whether a customer comes back depends on the merchant and on how much interest the customer has shown. */
static int draw_label(const Taobao *taobao, Chance chance, uint16_t merchant, Custom custom) {
    if (!custom.bought_at_festival || !chance_hits(&chance, 0.51))
        return UNLABELLED;
    Chance merchant_chance = chance_of(taobao->merchants, merchant);
    double odds = chance_log_normal(&merchant_chance, 0.0119, 0.6) * pow(custom.events, 0.6) *
                  pow(custom.purchases, 0.7) * (custom.follows ? 1.5 : 1);
    return chance_hits(&chance, odds / (1 + odds));
}

/* A row for each merchant that the user met. `hidden` leaves the labels 0 and 1 empty. */
static void write_customer(const Taobao *taobao, uint64_t user, bool hidden, GString *text) {
    static const double ages[] = {0.219, 0.0001, 0.124, 0.263, 0.189, 0.096, 0.084, 0.0165, 0.0032};
    static const double genders[] = {0.673, 0.287, 0.025};
    Chance chance = chance_named(chance_of(taobao->users, user), "customer");
    if (chance_hits(&chance, 0.5) != hidden)
        return;
    char line[LINE_BYTES], *start = put_user(line, taobao, user);
    size_t age = chance_share(&chance, ages, G_N_ELEMENTS(ages));
    size_t gender = chance_share(&chance, genders, G_N_ELEMENTS(genders));
    start = age < G_N_ELEMENTS(ages) ? put_number(start, age, ',') : put_text(start, "", ',');
    start = gender < G_N_ELEMENTS(genders) ? put_number(start, gender, ',') : put_text(start, "", ',');

    Custom customs[MERCHANTS + 1] = {0};
    uint16_t met[MERCHANTS];
    size_t met_count = 0;
    Run run = runs_of_user(&taobao->runs, user);
    for (uint64_t position = 0; position < run.length; position++) {
        Event event = event_at(taobao, run, position);
        uint16_t merchant = taobao->shelves[event.item / SHELF_ITEMS].merchant;
        Custom *custom = &customs[merchant];
        if (custom->events++ == 0)
            met[met_count++] = merchant;
        custom->purchases += event.action == ACTION_BUY;
        custom->follows += event.action == ACTION_FOLLOW;
        custom->bought_at_festival |= event.action == ACTION_BUY && event.day == FESTIVAL;
    }
    for (size_t i = 0; i < met_count; i++) {
        int label = draw_label(taobao, chance_of(chance, met[i]), met[i], customs[met[i]]);
        if (label == UNLABELLED && taobao->recipe->prepared)
            continue;
        char *out = put_number(start, met[i], ',');
        out = put_text(out, label == UNLABELLED ? "-1" : hidden ? "" : label ? "1" : "0", '\n');
        g_string_append_len(text, line, out - line);
    }
}

static void write_train(const void *model, uint64_t user, GString *text) {
    write_customer(model, user, false, text);
}

static void write_test(const void *model, uint64_t user, GString *text) {
    write_customer(model, user, true, text);
}

static uint16_t owner_id(Chance key, uint64_t shelf, const Curve *popularity, uint64_t count) {
    return (uint16_t)(1 + chance_permute(key, shelf_owner(key, shelf, ITEMS, popularity, count), count));
}

static void stock_shelves(Taobao *taobao) {
    const Recipe *recipe = taobao->recipe;
    const Curve *popularity = curve_skewed(recipe->pool, 0.235, 0.002);
    Chance categories = chance_named(recipe->chance, "categories"), brands = chance_named(recipe->chance, "brands");
    for (uint64_t shelf = 0; shelf < G_N_ELEMENTS(taobao->shelves); shelf++) {
        bool unbranded = shelf % 500 == 499;
        taobao->shelves[shelf] = (Shelf){owner_id(categories, shelf, popularity, CATEGORIES),
                                         owner_id(taobao->merchants, shelf, popularity, MERCHANTS),
                                         unbranded ? 0 : owner_id(brands, shelf, popularity, BRANDS)};
    }
}

/* Traffic builds up through November. */
static void fill_calendar(Taobao *taobao) {
    double weights[DAYS];
    GDate date = {0};
    g_date_set_dmy(&date, 11, G_DATE_MAY, 2015);
    for (size_t day = 0; day < DAYS; day++, g_date_add_days(&date, 1)) {
        g_date_strftime(taobao->dates[day], sizeof taobao->dates[day], "%m,%d", &date);
        size_t left = FESTIVAL - day;
        weights[day] = left == 0 ? 18.4 : left == 1 ? 5.8 : left <= 10 ? 2.1 - 0.13 * (double)left : 0.364;
    }
    taobao->calendar = curve_stepped(taobao->recipe->pool, weights, DAYS);
}

static void describe(const Recipe *recipe, GArray *files) {
    Taobao *taobao = pool_new(recipe->pool, Taobao);
    taobao->recipe = recipe;
    taobao->runs = runs_create(recipe->pool, chance_named(recipe->chance, "runs"), recipe_scaled(recipe, ROWS), 89,
                               (double)ROWS / USERS);
    taobao->user_ids = MAX(taobao->runs.users, USERS);
    taobao->users = chance_named(recipe->chance, "users");
    taobao->items = chance_named(recipe->chance, "items");
    taobao->merchants = chance_named(recipe->chance, "merchants");
    taobao->rows = chance_named(recipe->chance, "rows");
    taobao->popularity = curve_skewed(recipe->pool, 0.235, 0.00002);
    stock_shelves(taobao);
    fill_calendar(taobao);

    const char *log = "user_id,item_id,cat_id,merchant_id,brand_id,month,day,action,age_range,gender,province\n";
    const char *labels = "user_id,age_range,gender,merchant_id,label\n";
    dataset_add(files, (SampleFile){"user_log.csv", log, write_event, taobao, 0, taobao->runs.rows});
    dataset_add(files, (SampleFile){"train.csv", labels, write_train, taobao, 0, taobao->runs.users});
    dataset_add(files, (SampleFile){"test.csv", labels, write_test, taobao, 0, taobao->runs.users});
}

const Dataset taobao_dataset = {"taobao", ROWS, describe};
