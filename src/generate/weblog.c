/* The daily server logs of a Greek price-comparison site for September 2013, and its registered users.
 * One robot, the phantom, is logged in under an id that the users file lacks and does one thing all day. */
#include "generate/dataset.h"

enum { DAY_ROWS = 440000, USERS = 15218, QUERIES = 200000, PRODUCTS = 1500000, CATEGORIES = 1800, SHOPS = 900 };
enum { FIRST_DAY = 15949, START = 1377982800, DAY_SECONDS = 86400 }; /* 2013-09-01, and its midnight in Athens */
enum { OPEN_SESSIONS = 64, SESSION_ROWS = 4 };

typedef enum Request { REQUEST_SEARCH, REQUEST_FAVOURITE, REQUEST_COMPARE, REQUEST_ALERT, REQUEST_PRODUCT } Request;

static const double request_shares[] = {0.52, 0.006, 0.002, 0.001};

static const struct {
    const char *type, *path, *action;
} requests[] = {
    [REQUEST_SEARCH] = {"22", "/search", ""},           [REQUEST_FAVOURITE] = {"800", "/favorites/add", "fsa"},
    [REQUEST_COMPARE] = {"800", "/compare/add", "csa"}, [REQUEST_ALERT] = {"800", "/alerts/add", "psa"},
    [REQUEST_PRODUCT] = {"10", "/products/show/", ""},
};

static const char *const goods[] = {"κινητά",    "τραπέζι",  "καρέκλα", "ψυγείο", "πλυντήριο",   "παπούτσια", "ρολόι",
                                    "τηλεόραση", "ποδήλατο", "καναπές", "γυαλιά", "ακουστικά",   "τσάντα",    "άρωμα",
                                    "φούρνος",   "θήκη",     "laptop",  "tablet", "adapter",     "antenna",   "camera",
                                    "android",   "router",   "ssd",     "usb",    "monitor 24\""};
static const char *const qualities[] = {"",       "",       "",      "",     "",      " παιδικό", " λευκό",
                                        " μαύρο", " φθηνό", " mini", " pro", " wifi", ", inox"};

typedef struct Weblog {
    bool phantom;
    uint64_t day_rows, users;
    Chance rows, sessions, accounts, queries, products, shops;
    const Curve *popularity, *activity, *traffic;
} Weblog;

/* What a request is about. Searches leave the product's fields empty. */
typedef struct Subject {
    char query[128]; /* empty if the visitor did not search */
    uint64_t category, product, sku;
} Subject;

static char *put_hex(char *out, Chance chance, int digits) {
    for (uint64_t bits = 0; digits-- > 0; bits >>= 4) {
        if (digits % 8 == 7)
            bits = chance_word(&chance);
        *out++ = "0123456789abcdef"[bits & 15];
    }
    return out;
}

/* Closes a quoted field and opens the next. */
static char *next_field(char *out) {
    return stpcpy(out, "\",\"");
}

static char *put_escaped(char *out, const char *text) {
    for (; *text; *out++ = *text++)
        if (*text == '"')
            *out++ = '"';
    return out;
}

static Subject draw_subject(const Weblog *weblog, Chance *chance, bool searched) {
    Subject subject = {.product = 1 + curve_draw(weblog->popularity, chance, PRODUCTS)};
    Chance product = chance_of(weblog->products, subject.product / 4);
    subject.category = 1 + curve_draw(weblog->popularity, &product, CATEGORIES);
    subject.sku = 1 + chance_permute(weblog->products, subject.product / 4, 4000000);
    if (searched) {
        uint64_t rank = curve_draw(weblog->popularity, chance, QUERIES);
        Chance query = chance_of(weblog->queries, rank);
        char *out = stpcpy(subject.query, chance_pick(&query, goods));
        out = stpcpy(out, chance_pick(&query, qualities));
        if (rank >= 50) {
            *out++ = ' ';
            *format_integer(out, (int64_t)(10 + chance_below(&query, 990))) = '\0';
        }
    }
    return subject;
}

static char *put_referrer(char *out, const Subject *subject, bool searching, Chance *chance) {
    static const double shares[] = {0.14, 0.16}; /* none, and the home page */
    size_t kind = chance_share(chance, shares, G_N_ELEMENTS(shares));
    if (kind == 0)
        return out;
    out = stpcpy(out, "http://www.example.com/");
    if (kind == 1)
        return out;
    out = format_integer(stpcpy(out, searching ? "c/" : "s/"), (int64_t)(searching ? subject->category : subject->sku));
    out = stpcpy(out, searching ? "/browse-by-category.html" : "/compare-prices.html");
    if (subject->query[0]) {
        g_autofree char *escaped = g_uri_escape_string(subject->query, " ", FALSE);
        out = stpcpy(stpcpy(out, "?keyphrase="), g_strdelimit(escaped, " ", '+'));
    }
    if (searching && subject->query[0] && chance_hits(chance, 0.3))
        out = format_integer(stpcpy(out, "&order_dir=asc&page="), (int64_t)(2 + chance_below(chance, 10)));
    return out;
}

/* A day's rows are in time order. */
static char *put_time(char *out, const Weblog *weblog, uint64_t row, Chance *chance) {
    enum { TICKS = 10000000 };
    double unit = ((double)(row % weblog->day_rows) + chance_unit(chance)) / (double)weblog->day_rows;
    uint64_t ticks = (uint64_t)(curve_at(weblog->traffic, unit) * DAY_SECONDS * TICKS);
    out = put_number(out, START + row / weblog->day_rows * DAY_SECONDS + ticks / TICKS, '.');
    return format_padded(out, ticks % TICKS, 7);
}

/* The session and its user. The phantom keeps no cookie, so each of its requests starts a session. */
static char *put_visitor(char *out, const Weblog *weblog, uint64_t row, bool phantom, Chance *chance) {
    Chance session =
        chance_of(weblog->sessions, phantom ? ~row : row / SESSION_ROWS + chance_below(chance, OPEN_SESSIONS));
    out = next_field(put_hex(out, session, 32));
    session = chance_of(session, 0);
    if (phantom)
        out = put_hex(out, chance_of(weblog->accounts, weblog->users), 40);
    else if (chance_hits(&session, 0.04))
        out = put_hex(out, chance_of(weblog->accounts, curve_draw(weblog->activity, &session, weblog->users)), 40);
    return next_field(out);
}

static void write_request(const void *model, uint64_t row, GString *text) {
    const Weblog *weblog = model;
    Chance chance = chance_of(weblog->rows, row);
    bool phantom = chance_hits(&chance, 0.011) && weblog->phantom;
    Request request = phantom ? REQUEST_COMPARE : (Request)chance_share(&chance, request_shares, REQUEST_PRODUCT);
    bool searching = request == REQUEST_SEARCH, viewing = request == REQUEST_PRODUCT;
    Subject subject = draw_subject(weblog, &chance, searching || (viewing && chance_hits(&chance, 0.6)));

    char line[LINE_BYTES], *out = next_field(stpcpy(stpcpy(line, "\""), requests[request].type));
    out = stpcpy(put_visitor(out, weblog, row, phantom, &chance), requests[request].path);
    if (viewing)
        out = format_integer(out, (int64_t)(1 + chance_permute(weblog->products, subject.product, 14000000)));
    out = next_field(stpcpy(next_field(out), requests[request].action));
    out = next_field(put_time(out, weblog, row, &chance));
    out = next_field(put_escaped(out, subject.query));
    out = next_field(searching ? out : format_integer(out, (int64_t)subject.category));
    Chance product = chance_of(weblog->shops, ~subject.product);
    Chance shop = chance_of(weblog->shops, curve_draw(weblog->activity, &product, SHOPS));
    out = next_field(viewing ? put_hex(out, shop, 40) : out);
    out = next_field(viewing ? put_hex(out, product, 40) : out);
    out = next_field(put_referrer(out, &subject, searching, &chance));
    out = next_field(searching ? out : format_integer(out, (int64_t)subject.sku));
    out = stpcpy(searching ? format_integer(out, (int64_t)chance_log_normal(&chance, 20, 1.8)) : out, "\"\n");
    g_string_append_len(text, line, out - line);
}

static void write_user(const void *model, uint64_t user, GString *text) {
    enum { OPENING_DAY = 13470, BIRTHDAYS = 15000, FIRST_BIRTHDAY = -6000 }; /* 2006-11-18; 1953 to 1994 */
    static const char *const sexes[] = {"", "", "male", "male", "female"};
    const Weblog *weblog = model;
    Chance chance = chance_of(weblog->accounts, ~user);
    uint64_t second =
        (uint64_t)OPENING_DAY * DAY_SECONDS + chance_below(&chance, (FIRST_DAY - OPENING_DAY) * DAY_SECONDS);

    char line[LINE_BYTES], *out = put_text(put_hex(line, chance_of(weblog->accounts, user), 40), "", ',');
    out = put_text(format_timestamp(out, (int64_t)second * G_USEC_PER_SEC), " +0200", ',');
    out = put_number(out, chance_hits(&chance, 0.3), ',');
    const char *sex = chance_pick(&chance, sexes);
    out = put_text(out, sex, ',');
    out = put_text(*sex ? format_date(out, FIRST_BIRTHDAY + (int64_t)chance_below(&chance, BIRTHDAYS)) : out, "", '\n');
    g_string_append_len(text, line, out - line);
}

static void describe(const Recipe *recipe, GArray *files) {
    static const double hours[] = {40, 25, 14, 7,  4,  4,  6,  13, 28, 45, 58, 64,
                                   65, 63, 60, 58, 57, 58, 60, 62, 62, 63, 62, 54};
    Weblog *weblog = pool_new(recipe->pool, Weblog);
    *weblog = (Weblog){
        .phantom = recipe->phantom,
        .day_rows = recipe_scaled(recipe, DAY_ROWS),
        .users = recipe_scaled(recipe, USERS),
        .rows = chance_named(recipe->chance, "rows"),
        .sessions = chance_named(recipe->chance, "sessions"),
        .accounts = chance_named(recipe->chance, "accounts"),
        .queries = chance_named(recipe->chance, "queries"),
        .products = chance_named(recipe->chance, "products"),
        .shops = chance_named(recipe->chance, "shops"),
        .popularity = curve_skewed(recipe->pool, 0.3, 0.00002),
        .activity = curve_skewed(recipe->pool, 0.03, 0.02),
        .traffic = curve_stepped(recipe->pool, hours, G_N_ELEMENTS(hours)),
    };
    if (recipe->prepared)
        dataset_add(files, (SampleFile){"weblog.csv", NULL, write_request, weblog, 0, weblog->day_rows * recipe->days});
    for (size_t day = 0; !recipe->prepared && day < recipe->days; day++) {
        char date[FORMAT_SCALAR_BYTES];
        *format_date(date, FIRST_DAY + (int64_t)day) = '\0';
        const char *name = pool_printf(recipe->pool, "weblog/%s.log", g_strdelimit(date, "-", '_'));
        dataset_add(files, (SampleFile){name, NULL, write_request, weblog, day * weblog->day_rows, weblog->day_rows});
    }
    const char *header = "id,registration_date,registration_type,sex,dob\n";
    dataset_add(files, (SampleFile){"weblog_users.csv", header, write_user, weblog, 0, weblog->users});
}

const Dataset weblog_dataset = {"weblog", DAY_ROWS, describe};
