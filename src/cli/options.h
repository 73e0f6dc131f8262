/* The command line of a run of SQL, of `skep profile` and of `skep explore`. */
#pragma once

#include "report/printer.h"

typedef struct Setting {
    const char *key; /* as for skep_set() */
    const char *value;
} Setting;

typedef enum Command { COMMAND_SQL, COMMAND_PROFILE, COMMAND_EXPLORE } Command;

typedef struct Options {
    Command command;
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
    const char *target; /* the table or path to profile or explore */
    const char *where;
    size_t reference_count;
    AstReference *references;
    uint16_t port; /* 0 for any that is free */
    bool is_silent;
    bool is_verbose;
    const char *answer; /* to --help or --version: all there is to do is to print it */
} Options;

/* `arguments` starts with the name of the program or subcommand and ends with NULL. */
bool options_parse(Options *options, Command command, char **arguments, Pool *pool, Error *error);
