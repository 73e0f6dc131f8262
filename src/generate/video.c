/* A 2007 crawl of YouTube: videos with their related videos, and the uploaders. */
#include "generate/dataset.h"

#include <math.h>

enum { ROWS = 3000000, UPLOADERS = 2000000, MOST_UPLOADS = 86228, MOST_VIEWS = 42500000 };
enum { MOST_RELATED = 20, CRAWL_FILES = 4 };

typedef struct Category {
    const char *raw, *clean;
} Category;

static const Category categories[] = {
    {"Music", "Music"},
    {"Entertainment", "Entertainment"},
    {"Comedy", "Comedy"},
    {"Film & Animation", "Film&Animation"},
    {"People & Blogs", "People&Blogs"},
    {"Sports", "Sports"},
    {"News & Politics", "News&Politics"},
    {"Gadgets & Games", "Gadgets&Games"},
    {"Howto & DIY", "Howto&DIY"},
    {"Autos & Vehicles", "Autos&Vehicles"},
    {"Pets & Animals", "Pets&Animals"},
    {"Travel & Places", "Travel&Places"},
    {" UNA ", "UNA"},
};
static const double category_shares[] = {0.21, 0.18, 0.16, 0.11, 0.08, 0.075, 0.06, 0.055, 0.02, 0.015, 0.014, 0.012};

typedef struct Crawl {
    bool clean;
    uint64_t videos, uploaders;
    Chance ids, rows, names, accounts;
    const Curve *linking, *uploading;
} Crawl;

/* 64 bits in the URL-safe Base64. Numbers from `videos` up are videos that the crawl did not reach. */
static char *put_video(char *out, const Crawl *crawl, uint64_t video, char separator) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";
    uint64_t bits = chance_of(crawl->ids, video).state;
    for (int i = 0; i < 11; i++, bits <<= 6)
        *out++ = digits[bits >> 58];
    *out = separator;
    return out + 1;
}

/* Uploaders are numbered from the busiest down. The number is spelt in syllables, so no two share a name. */
static char *put_uploader(char *out, const Crawl *crawl, uint64_t uploader) {
    static const char *const endings[] = {"", "", "", "", "", "TV", "fan", "films", "Music", "07", "1988", "4ever"};
    static const char consonants[] = "bcdhjklmnprstvwz", vowels[] = "aeiou";
    for (uint64_t number = 80 + chance_permute(crawl->names, uploader, crawl->uploaders * 8); number; number /= 80) {
        *out++ = consonants[number % 16];
        *out++ = vowels[number / 16 % 5];
    }
    Chance chance = chance_of(crawl->names, uploader);
    return put_text(out, chance_pick(&chance, endings), '\t');
}

/* Up to two decimals, without trailing zeros. */
static char *put_rate(char *out, uint64_t hundredths) {
    if (hundredths % 100 == 0)
        return put_number(out, hundredths / 100, '\t');
    out = put_number(out, hundredths / 100, '.');
    out = hundredths % 10 ? format_padded(out, hundredths % 100, 2) : format_padded(out, hundredths / 10 % 10, 1);
    return put_text(out, "", '\t');
}

static char *put_audience(char *out, Chance *chance) {
    double drawn = chance_log_normal(chance, 3000, 1.91), views = MIN(drawn, MOST_VIEWS);
    uint64_t ratings = (uint64_t)(views * chance_log_normal(chance, 0.003, 0.9));
    int64_t comments = (int64_t)((double)ratings * (0.2 + chance_unit(chance)));
    double dislike = chance_unit(chance) * chance_unit(chance) * chance_unit(chance);
    out = put_number(out, (uint64_t)views, '\t');
    out = put_rate(out, ratings ? 500 - (uint64_t)(400 * dislike) : 0);
    out = put_number(out, ratings, '\t');
    /* The site itself reported a few negative counts. */
    out = format_integer(out, chance_hits(chance, 0.001) ? -1 - (int64_t)chance_below(chance, 40) : comments);
    return put_text(out, "", '\t');
}

static char *put_related(char *out, const Crawl *crawl, Chance *chance) {
    static const double shares[] = {0.022, 0.035}; /* none, and fewer than the most */
    size_t kind = chance_share(chance, shares, G_N_ELEMENTS(shares));
    uint64_t count = kind == 0 ? 0 : kind == 1 ? 1 + chance_below(chance, MOST_RELATED - 1) : MOST_RELATED;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t video =
            chance_hits(chance, 0.4)
                ? chance_permute(crawl->ids, curve_draw(crawl->linking, chance, crawl->videos), crawl->videos)
                : crawl->videos + curve_draw(crawl->linking, chance, crawl->videos * 4);
        out = put_video(out, crawl, video, crawl->clean ? '&' : '\t');
    }
    /* The raw crawl ends such a row after the comments; the clean one has an empty last field. */
    return count == 0 && crawl->clean ? out + 1 : out;
}

static void write_video(const void *model, uint64_t video, GString *text) {
    const Crawl *crawl = model;
    Chance chance = chance_of(crawl->rows, video);
    const Category *category = &categories[chance_share(&chance, category_shares, G_N_ELEMENTS(category_shares))];

    char line[LINE_BYTES], *out = put_video(line, crawl, video, '\t');
    out = put_uploader(out, crawl, curve_draw(crawl->uploading, &chance, crawl->uploaders));
    out = put_number(out, 742 - (uint64_t)(600 * chance_unit(&chance) * chance_unit(&chance)), '\t');
    out = put_text(out, crawl->clean ? category->clean : category->raw, '\t');
    out = put_number(out, 1 + (uint64_t)chance_log_normal(&chance, 170, 0.8), '\t');
    out = put_audience(out, &chance);
    out = put_related(out, crawl, &chance);
    out[-1] = '\n';
    /* A video that was gone when the crawler came for it leaves only its id. */
    if (!crawl->clean && chance_hits(&chance, 1.0 / 99))
        out = put_video(out, crawl, crawl->videos + video, '\n');
    g_string_append_len(text, line, out - line);
}

static void write_uploader(const void *model, uint64_t row, GString *text) {
    const Crawl *crawl = model;
    uint64_t uploader = chance_permute(crawl->accounts, row, crawl->uploaders);
    Chance chance = chance_of(crawl->accounts, uploader);
    char line[LINE_BYTES], *out = put_uploader(line, crawl, uploader);
    out = put_number(out, 1 + (uint64_t)((MOST_UPLOADS - 1) * pow((double)uploader + 1, -0.72)), '\t');
    out = put_number(out, (uint64_t)chance_log_normal(&chance, 3, 2), '\n');
    g_string_append_len(text, line, out - line);
}

static void describe(const Recipe *recipe, GArray *files) {
    Crawl *crawl = pool_new(recipe->pool, Crawl);
    *crawl = (Crawl){
        .clean = recipe->prepared,
        .videos = recipe_scaled(recipe, ROWS),
        .uploaders = recipe_scaled(recipe, UPLOADERS),
        .ids = chance_named(recipe->chance, "ids"),
        .rows = chance_named(recipe->chance, "rows"),
        .names = chance_named(recipe->chance, "names"),
        .accounts = chance_named(recipe->chance, "accounts"),
        .linking = curve_skewed(recipe->pool, 0.1, 0.00001),
        .uploading = curve_skewed(recipe->pool, 0.2, 0.000001),
    };
    uint64_t count = crawl->clean ? 1 : CRAWL_FILES;
    for (uint64_t i = 0; i < count; i++) {
        uint64_t first = crawl->videos * i / count, end = crawl->videos * (i + 1) / count;
        const char *name = crawl->clean ? "video.txt" : pool_printf(recipe->pool, "crawl/%" G_GUINT64_FORMAT ".txt", i);
        dataset_add(files, (SampleFile){name, NULL, write_video, crawl, first, end - first});
    }
    dataset_add(files, (SampleFile){"video_user.txt", NULL, write_uploader, crawl, 0, crawl->uploaders});
}

const Dataset video_dataset = {"video", ROWS, describe};
