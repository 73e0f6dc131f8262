#include "cli/options.h"

#include "base/hash.h"
#include "base/suggest.h"
#include "sql/parse.h"

#include <getopt.h>

static const char HELP[] =
    "Usage: skep [-e SQL | -f FILE] [OPTION...]   run HiveQL; with neither, read it from the prompt\n"
    "       skep profile TABLE|PATH ...           summarise the columns; see skep profile --help\n"
    "       skep explore TABLE|PATH ...           the same as a live page; see skep explore --help\n"
    "       skep generate ...                     write sample data; see skep generate --help\n"
    "\n"
    "  -e SQL                  run these statements\n"
    "  -f FILE                 run this script\n"
    "  -i FILE                 run this script first; may be repeated\n"
    "  -d, --hivevar KEY=VALUE set a variable, for ${KEY}; also --define\n"
    "  --hiveconf KEY=VALUE    as SET KEY=VALUE\n"
    "  --database NAME         start in this database\n"
    "\n"
    "  --format FORMAT         tsv (the default), csv, json, table or xlsx\n"
    "  --output FILE           write the results to FILE, whose extension gives the default format\n"
    "  --report FILE.html      also write them as one web page, with the charts that -- @chart comments ask for\n"
    "  -S, --silent            show no timings and no progress\n"
    "  -v, --verbose           show each statement before it runs\n"
    "\n"
    "  -n RANKS|auto           run on this many ranks of this machine; auto is one per core\n"
    "  --memory SIZE           the limit for each rank, such as 512M or 4G\n"
    "  --temp DIR              where rows spill when memory is short\n"
    "  --warehouse DIR         where tables are stored; default $SKEP_WAREHOUSE, else ./warehouse\n"
    "  --fs-root DIR           resolve absolute and hdfs:// paths under DIR\n"
    "  --resume[=NAME]         skip what earlier attempts at this run committed; NAME defaults to the Slurm job\n"
    "\n"
    "  -h, --help              show this help\n"
    "  --version               show the version\n";

#define TARGET_HELP                                                                                                    \
    "  --where EXPR            take only the rows that meet this condition\n"                                          \
    "  --references COLUMN=TABLE.COLUMN\n"                                                                             \
    "                          find the values of a column that another table lacks; may be repeated\n"
#define COMMON_HELP "\nOptions such as -n, -i, --database, --memory and --warehouse are as in skep --help.\n"

static const char *const HELPS[] = {
    [COMMAND_SQL] = HELP,
    [COMMAND_PROFILE] =
        "Usage: skep profile TABLE|PATH [OPTION...]\n"
        "Summarises every column, and names dominant values, outliers and orphans.\n\n" TARGET_HELP
        "  --format FORMAT         table (the default) or json; or tsv, csv or xlsx for a row per column\n"
        "  --output FILE           write to FILE, whose extension gives the default format\n"
        "  --report FILE.html      also write the profile as one web page\n" COMMON_HELP,
    [COMMAND_EXPLORE] =
        "Usage: skep explore TABLE|PATH [OPTION...]\n"
        "Serves the profile as a page in which a click filters every column. Stop it with Ctrl-C.\n\n" TARGET_HELP
        "  --port PORT             listen on this port of the loopback interface; default: any free one\n" COMMON_HELP,
};

enum {
    HIVECONF = 256,
    WHERE,
    REFERENCES,
    PORT,
    DATABASE,
    FORMAT,
    OUTPUT,
    REPORT,
    MEMORY,
    TEMP,
    WAREHOUSE,
    FS_ROOT,
    RESUME,
    VERSION
};

static const struct option LONG_OPTIONS[] = {
    {"hivevar", required_argument, NULL, 'd'},
    {"define", required_argument, NULL, 'd'},
    {"hiveconf", required_argument, NULL, HIVECONF},
    {"database", required_argument, NULL, DATABASE},
    {"format", required_argument, NULL, FORMAT},
    {"output", required_argument, NULL, OUTPUT},
    {"report", required_argument, NULL, REPORT},
    {"where", required_argument, NULL, WHERE},
    {"references", required_argument, NULL, REFERENCES},
    {"port", required_argument, NULL, PORT},
    {"silent", no_argument, NULL, 'S'},
    {"verbose", no_argument, NULL, 'v'},
    {"memory", required_argument, NULL, MEMORY},
    {"temp", required_argument, NULL, TEMP},
    {"warehouse", required_argument, NULL, WAREHOUSE},
    {"fs-root", required_argument, NULL, FS_ROOT},
    {"resume", optional_argument, NULL, RESUME},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, VERSION},
    {0},
};

static bool parse_memory(const char *text, size_t *bytes, Error *error) {
    static const char UNITS[] = "kmgt";
    char *suffix;
    double size = g_ascii_strtod(text, &suffix);
    const char *unit = *suffix ? strchr(UNITS, g_ascii_tolower(*suffix)) : NULL;
    if (unit) {
        size = ldexp(size, 10 * (int)(unit - UNITS + 1));
        suffix += 1 + (g_ascii_tolower(suffix[1]) == 'i');
    }
    suffix += g_ascii_tolower(*suffix) == 'b';
    if (*suffix || !(size >= 1 << 20 && size < 0x1p62))
        return error_set(error, "--memory needs a size of at least 1M, not '%s'", text) ||
               error_hint(error, "Write it as 512M or 4G.");
    *bytes = (size_t)size;
    return true;
}

static bool add_setting(Options *options, const char *prefix, const char *text, Pool *pool, Error *error) {
    const char *sign = strchr(text, '=');
    if (!sign || sign == text)
        return error_set(error, "'%s' is not KEY=VALUE", text);
    Setting setting = {pool_printf(pool, "%s%.*s", prefix, (int)(sign - text), text), sign + 1};
    pool_append(pool, options->settings, options->setting_count, setting);
    return true;
}

/* An empty path is most often a shell variable that was not set. */
static bool set_name(const char **target, const char *option, const char *value, Error *error) {
    *target = value;
    return (value && *value) || error_set(error, "the value of %s is empty", option);
}

/* A requeued job keeps its id. */
static bool name_after_job(const char **name, Pool *pool, Error *error) {
    const char *job = g_getenv("SLURM_JOB_ID");
    const char *cluster = g_getenv("SLURM_CLUSTER_NAME");
    if (!job)
        return error_set(error, "--resume needs a name outside a Slurm job") ||
               error_hint(error, "Give the same --resume=NAME to the first attempt and to each later one.");
    *name = pool_printf(pool, "%s-%s", cluster ? cluster : "slurm", job);
    return true;
}

/* One job may start skep many times, so what it is asked to run is part of the run's name. */
static void qualify_run(Options *options, Pool *pool) {
    g_autoptr(GString) work = g_string_new(NULL);
    const char *parts[] = {options->sql, options->script, options->database};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_string_append_printf(work, "%s\n", parts[i] ? parts[i] : "");
    for (size_t i = 0; i < options->init_count; i++)
        g_string_append_printf(work, "%s\n", options->init_scripts[i]);
    for (size_t i = 0; i < options->setting_count; i++)
        g_string_append_printf(work, "%s=%s\n", options->settings[i].key, options->settings[i].value);
    options->session.resume =
        pool_printf(pool, "%s/%016" G_GINT64_MODIFIER "x", options->session.resume, hash_bytes(work->str, work->len));
}

static bool add_reference(Options *options, const char *text, Pool *pool, Error *error) {
    const char *sql = pool_printf(pool, "PROFILE t REFERENCES %s", text);
    const AstStatement *syntax = sql_parse(pool, text_of(sql), error);
    if (!syntax)
        return error_set(error, "'%s' is not COLUMN=TABLE.COLUMN", text) ||
               error_hint(error, "Put backticks around a name that needs them in SQL. For a file, make a view of it.");
    for (size_t i = 0; i < syntax->references.count; i++)
        pool_append(pool, options->references, options->reference_count, syntax->references.items[i]);
    return true;
}

static bool parse_port(const char *text, uint16_t *port, Error *error) {
    guint64 number;
    if (!g_ascii_string_to_unsigned(text, 10, 0, UINT16_MAX, &number, NULL))
        return error_set(error, "--port needs a number from 0 to %d, not '%s'", UINT16_MAX, text);
    *port = (uint16_t)number;
    return true;
}

static bool is_offered(Command command, int option) {
    switch (option) {
    case 'e':
    case 'f':
    case RESUME:
        return command == COMMAND_SQL;
    case WHERE:
    case REFERENCES:
        return command != COMMAND_SQL;
    case FORMAT:
    case OUTPUT:
    case REPORT:
        return command != COMMAND_EXPLORE;
    default:
        return option != PORT || command == COMMAND_EXPLORE;
    }
}

static bool apply(Options *options, int option, const char *value, Pool *pool, Error *error) {
    switch (option) {
    case 'e':
    case 'f':
        if (options->sql || options->script)
            return error_set(error, "-e and -f can be given only once, and not together") ||
                   error_hint(error, "Run other scripts first with -i.");
        if (option == 'f')
            return set_name(&options->script, "-f", value, error);
        options->sql = value;
        return true;
    case 'i':
        pool_append(pool, options->init_scripts, options->init_count, value);
        return true;
    case 'd':
    case HIVECONF:
        return add_setting(options, option == 'd' ? "hivevar:" : "", value, pool, error);
    case DATABASE:
        return set_name(&options->database, "--database", value, error);
    case FORMAT:
        options->format = printer_find_format(value, error);
        return options->format != NULL;
    case OUTPUT:
        return set_name(&options->output, "--output", value, error);
    case REPORT:
        return set_name(&options->report, "--report", value, error);
    case WHERE:
        return (!options->where || error_set(error, "--where can be given only once")) &&
               set_name(&options->where, "--where", value, error);
    case REFERENCES:
        return add_reference(options, value, pool, error);
    case PORT:
        return parse_port(value, &options->port, error);
    case MEMORY:
        return parse_memory(value, &options->session.memory, error);
    case TEMP:
        return set_name(&options->session.temp, "--temp", value, error);
    case WAREHOUSE:
        return set_name(&options->session.warehouse, "--warehouse", value, error);
    case FS_ROOT:
        return set_name(&options->session.fs_root, "--fs-root", value, error);
    case RESUME:
        return value ? set_name(&options->session.resume, "--resume", value, error)
                     : name_after_job(&options->session.resume, pool, error);
    case 'S':
    case 'v':
        *(option == 'S' ? &options->is_silent : &options->is_verbose) = true;
        return true;
    default:
        options->answer = option == VERSION ? pool_printf(pool, "skep %s\n", skep_version()) : HELPS[options->command];
        return true;
    }
}

static bool fail_unknown(const char *argument, Error *error) {
    const char *name = argument + strspn(argument, "-");
    g_autofree char *typed = g_strndup(name, strcspn(name, "="));
    Suggestion suggestion = {.typed = typed};
    for (const struct option *option = LONG_OPTIONS; option->name; option++)
        suggestion_offer(&suggestion, option->name);
    error_record(error, ERROR_GENERAL, "unknown option %s", argument);
    return suggestion.best ? error_hint(error, "Did you mean --%s?", suggestion.best)
                           : error_hint(error, "skep --help lists the options.");
}

static bool choose_format_by_extension(Options *options, Error *error) {
    const char *dot = options->output && !options->format ? strrchr(options->output, '.') : NULL;
    g_autofree char *extension = g_ascii_strdown(dot ? dot + 1 : "", -1);
    if (!g_strv_contains((const char *[]){"csv", "json", "xlsx", NULL}, extension))
        return true;
    options->format = printer_find_format(extension, error);
    return options->format != NULL;
}

/* Hive takes its long options with one dash or two, as getopt_long_only() does. */
bool options_parse(Options *options, Command command, char **arguments, Pool *pool, Error *error) {
    *options = (Options){.command = command};
    int count = (int)g_strv_length(arguments);
    for (;;) {
        const char *argument = arguments[optind];
        int option = getopt_long_only(count, arguments, "+:e:f:i:d:SvhH", LONG_OPTIONS, NULL);
        if (option == -1 && optind < count && command != COMMAND_SQL && !options->target) {
            options->target = arguments[optind++];
            continue;
        }
        if (option == -1)
            break;
        if (option == '?')
            return fail_unknown(argument, error);
        if (option == ':')
            return error_set(error, "%s needs a value", argument);
        if (!is_offered(command, option))
            return error_set(error, "%s is not an option of this command", argument) ||
                   error_hint(error, "--help lists those that are.");
        if (!apply(options, option, optarg, pool, error))
            return false;
    }
    if (command != COMMAND_SQL && !options->answer && (optind < count || !options->target || !*options->target))
        return error_set(error, "skep %s needs one table or path", arguments[0]) ||
               error_hint(error, "For several files, name their folder, or put a glob in quotes.");
    if (optind < count && g_strv_contains((const char *[]){"generate", "profile", "explore", NULL}, arguments[optind]))
        return error_set(error, "'%s' must come before the options", arguments[optind]);
    if (optind < count)
        return error_set(error, "unexpected argument '%s'", arguments[optind]) ||
               error_hint(error, "Give a script with -f FILE, or statements with -e and quotes around them.");
    if (options->report && g_strcmp0(options->report, options->output) == 0)
        return error_set(error, "--output and --report name the same file");
    if (options->session.resume)
        qualify_run(options, pool);
    return choose_format_by_extension(options, error);
}
