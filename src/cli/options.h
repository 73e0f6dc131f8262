/* The command line of a run of SQL. */
#pragma once

#include "report/printer.h"

typedef struct Setting {
    const char *key; /* as for skep_set() */
    const char *value;
} Setting;

typedef struct Options {
    SkepOptions session;
    const char *sql;
    const char *script;
    size_t init_count;
    const char **init_scripts;
    size_t setting_count;
    Setting *settings;
    const char *database;
    const PrinterFormat *format; /* NULL if the choice is left open */
    const char *output;
    const char *report;
    bool is_silent;
    bool is_verbose;
    const char *answer; /* to --help or --version: all there is to do is to print it */
} Options;

/* `arguments` starts with the program's name and ends with NULL. */
bool options_parse(Options *options, char **arguments, Pool *pool, Error *error);
