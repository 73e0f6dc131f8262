#include "generate/generate.h"

#include "base/suggest.h"
#include "generate/output.h"

#include <stdio.h>

/* The limits keep a file's size within 63 bits. */
enum { LARGEST_SCALE = 1000000, MOST_DAYS = 10000 };

static const Dataset *const datasets[] = {&taobao_dataset, &behavior_dataset, &video_dataset, &weblog_dataset};

static const char summary[] = "Writes seeded sample data. A SET is one of these; the default is all four.\n"
                              "  taobao     user_log.csv, train.csv, test.csv\n"
                              "  behavior   UserBehavior.csv\n"
                              "  video      crawl/*.txt, video_user.txt\n"
                              "  weblog     weblog/*.log, weblog_users.csv";

typedef struct Request {
    char *output;
    double scale;
    gint64 rows, seed;
    int days;
    gboolean prepared, sparse_ids, shuffle, phantom, silent, help;
    bool wanted[G_N_ELEMENTS(datasets)];
} Request;

static bool want_dataset(Request *request, const char *name, Error *error) {
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < G_N_ELEMENTS(datasets); i++) {
        if (g_str_equal(name, datasets[i]->name)) {
            request->wanted[i] = true;
            return true;
        }
        suggestion_offer(&suggestion, datasets[i]->name);
    }
    error_set(error, "unknown data set %s", name);
    error_hint(error, "skep generate --help lists them.");
    return suggestion_hint(&suggestion, error);
}

static bool check_request(Request *request, char **names, Error *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(datasets); i++)
        request->wanted[i] = !*names;
    for (; *names; names++)
        if (!want_dataset(request, *names, error))
            return false;
    if (!request->output || !*request->output) {
        error_set(error, "no folder to write to");
        return error_hint(error, "Name one with --output.");
    }
    if (!(request->scale > 0 && request->scale <= LARGEST_SCALE))
        return error_set(error, "--scale must be above 0 and at most %d", LARGEST_SCALE);
    gint64 most_rows = (gint64)LARGEST_SCALE * 100000;
    if (request->rows != G_MININT64 && (request->rows < 1 || request->rows > most_rows))
        return error_set(error, "--rows must be from 1 to %" G_GINT64_FORMAT, most_rows);
    if (request->days < 1 || request->days > MOST_DAYS)
        return error_set(error, "--days must be from 1 to %d", MOST_DAYS);
    return true;
}

static bool parse_request(Comm *comm, char *const *arguments, Request *request, Error *error) {
    *request = (Request){.scale = 0.01, .rows = G_MININT64, .seed = 1, .days = 10, .phantom = TRUE};
    const GOptionEntry options[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &request->output, "The folder to write to", "DIR"},
        {"scale", 0, 0, G_OPTION_ARG_DOUBLE, &request->scale, "The size, where 1 is the published one (0.01)", "X"},
        {"rows", 0, 0, G_OPTION_ARG_INT64, &request->rows, "The rows of each main table, in place of a scale", "N"},
        {"seed", 0, 0, G_OPTION_ARG_INT64, &request->seed, "The same seed gives the same bytes (1)", "N"},
        {"days", 0, 0, G_OPTION_ARG_INT, &request->days, "The days of the web log (10)", "N"},
        {"prepared", 0, 0, G_OPTION_ARG_NONE, &request->prepared, "One clean file per table, with no header", NULL},
        {"sparse-ids", 0, 0, G_OPTION_ARG_NONE, &request->sparse_ids, "Spread user and item ids over 63 bits", NULL},
        {"shuffle", 0, 0, G_OPTION_ARG_NONE, &request->shuffle, "Write the same rows in a random order", NULL},
        {"no-phantom", 0, G_OPTION_FLAG_REVERSE, G_OPTION_ARG_NONE, &request->phantom,
         "Leave the robot out of the web log", NULL},
        {"silent", 'S', 0, G_OPTION_ARG_NONE, &request->silent, "Do not list the files written", NULL},
        {"help", 'h', 0, G_OPTION_ARG_NONE, &request->help, "Show this help", NULL},
        {0},
    };
    g_autoptr(GOptionContext) context = g_option_context_new("generate [SET...] --output DIR");
    g_option_context_set_summary(context, summary);
    /* GLib's own --help would print on every rank and exit behind MPI's back. */
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, options, NULL);
    if (!g_get_prgname())
        g_set_prgname("skep");

    g_auto(GStrv) words = g_strdupv((char **)arguments);
    g_autoptr(GError) failure = NULL;
    if (!g_option_context_parse_strv(context, &words, &failure)) {
        error_set(error, "%c%s", g_ascii_tolower(failure->message[0]), failure->message + 1);
        return error_hint(error, "skep generate --help lists the options.");
    }
    if (request->help && comm_rank(comm) == 0) {
        g_autofree char *help = g_option_context_get_help(context, TRUE, NULL);
        fputs(help, stdout);
    }
    return request->help || check_request(request, words + 1, error);
}

static void describe_files(const Request *request, Pool *pool, GArray *files) {
    for (size_t i = 0; i < G_N_ELEMENTS(datasets); i++) {
        Recipe *recipe = pool_new(pool, Recipe);
        *recipe = (Recipe){
            .pool = pool,
            .chance = chance_named((Chance){(uint64_t)request->seed}, datasets[i]->name),
            .scale = request->rows > 0 ? (double)request->rows / (double)datasets[i]->full_rows : request->scale,
            .days = (size_t)request->days,
            .prepared = request->prepared,
            .sparse_ids = request->sparse_ids,
            .phantom = request->phantom,
        };
        if (request->wanted[i])
            datasets[i]->describe(recipe, files);
    }
}

static bool write_files(Comm *comm, const Request *request, const GArray *files, Error *error) {
    bool leads = comm_rank(comm) == 0, ok = true;
    for (guint i = 0; leads && ok && i < files->len; i++) {
        g_autofree char *path = g_build_filename(request->output, g_array_index(files, SampleFile, i).name, NULL);
        ok = output_check_free(path, error);
    }
    if (!comm_agree(comm, ok, error))
        return false;
    for (guint i = 0; i < files->len; i++) {
        SampleFile file = g_array_index(files, SampleFile, i);
        if (request->prepared)
            file.header = NULL;
        g_autofree char *path = g_build_filename(request->output, file.name, NULL);
        Chance order = chance_named((Chance){(uint64_t)request->seed}, file.name);
        uint64_t bytes;
        if (!output_write(comm, &file, path, request->shuffle ? &order : NULL, &bytes, error))
            return false;
        if (leads && !request->silent)
            fprintf(stderr, "Wrote %s (%.1f MB)\n", path, (double)bytes / 1e6);
    }
    return true;
}

int generate_command(Comm *comm, char *const *arguments, Error *error) {
    Request request;
    int status = parse_request(comm, arguments, &request, error) ? 0 : 2;
    if (status == 0 && !request.help) {
        Pool *pool = pool_create();
        g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(SampleFile));
        describe_files(&request, pool, files);
        status = write_files(comm, &request, files, error) ? 0 : 1;
        pool_destroy(pool);
    }
    g_free(request.output);
    return status;
}
