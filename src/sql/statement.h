/* The syntax tree of a statement. The conventions are those of ast.h. Each kind lists the members that it uses. */
#pragma once

#include "sql/ast.h"

typedef struct AstStatement AstStatement;

/* Both keep their letter case. */
typedef struct AstProperty {
    const char *key;
    const char *value; /* NULL in UNSET TBLPROPERTIES */
    size_t position;
} AstProperty;

typedef struct AstProperties {
    size_t count;
    const AstProperty *items;
} AstProperties;

typedef struct AstColumn {
    AstName name;
    const Type *type; /* NULL in a view, and in the PARTITIONED BY of a CREATE TABLE AS */
    const char *comment;
} AstColumn;

typedef struct AstColumns {
    size_t count;
    const AstColumn *items;
} AstColumns;

typedef struct AstPartitionKey {
    AstName column;
    const char *comparison;     /* = <> < <= > >=, and only = outside DROP PARTITION; NULL with no value */
    const AstExpression *value; /* NULL for a dynamic key */
} AstPartitionKey;

/* PARTITION (key = value, ...). It has no keys where the clause was left out. */
typedef struct AstPartition {
    size_t count;
    const AstPartitionKey *items;
    size_t position;
    const char *location; /* in ADD PARTITION */
} AstPartition;

typedef struct AstPartitions {
    size_t count;
    const AstPartition *items;
} AstPartitions;

/* ROW FORMAT and STORED AS. The clauses of DELIMITED become the properties that Hive keeps for them: field.delim,
 * escape.delim, collection.delim, mapkey.delim, line.delim and serialization.null.format. */
typedef struct AstFormat {
    size_t row_position; /* of ROW FORMAT; 0 if there is none */
    const char *serde;   /* the class; NULL for DELIMITED */
    AstProperties properties;
    AstName stored_as;        /* "textfile", "orc", ...; for INPUTFORMAT and STORED BY only the position is set */
    const char *input_format; /* the class */
    const char *output_format;
    const char *handler; /* the class of STORED BY */
} AstFormat;

typedef struct AstInsert {
    size_t position;
    bool is_overwrite;
    AstName table; /* or else `directory` */
    AstPartition partition;
    bool if_not_exists;
    AstNames columns;
    const char *directory;
    bool is_local;
    AstFormat format; /* of a directory */
    /* Whole: in `WITH ... FROM ... INSERT ... INSERT ...`, each has the same `with` and `from`. */
    const AstQuery *query;
} AstInsert;

typedef struct AstInserts {
    size_t count;
    const AstInsert *items;
} AstInserts;

typedef struct AstReference {
    AstName column;
    AstName table;
    AstName key;
} AstReference;

typedef struct AstReferences {
    size_t count;
    const AstReference *items;
} AstReferences;

typedef enum AstStatementKind {
    AST_QUERY,   /* query */
    AST_INSERT,  /* inserts */
    AST_LOAD,    /* name, path, is_local, is_overwrite, partition */
    AST_COPY,    /* COPY INTO name [partition] FROM path [OPTIONS (options)] */
    AST_EXPLAIN, /* explained, is_analyze */
    AST_PROFILE, /* PROFILE from [WHERE where] [REFERENCES column = table.key, ...] */

    AST_USE,             /* name */
    AST_CREATE_DATABASE, /* name, if_not_exists, comment, location, properties */
    AST_ALTER_DATABASE,  /* name, properties */
    AST_DROP_DATABASE,   /* name, if_exists, is_cascade */

    /* name, if_not_exists, is_external, is_temporary, columns, comment, partition_columns, bucket_columns,
     * bucket_count, format, location, properties, and at most one of like and query */
    AST_CREATE_TABLE,
    /* Also ALTER VIEW AS. name, if_not_exists, is_replace, must_exist, columns, comment, properties, query, text */
    AST_CREATE_VIEW,
    AST_CREATE_MODEL, /* name, if_not_exists, is_replace, options, query */
    AST_DROP_TABLE,   /* name, if_exists */
    AST_DROP_VIEW,    /* name, if_exists */
    AST_DROP_MODEL,   /* name, if_exists */
    AST_TRUNCATE,     /* name, partition */
    AST_REPAIR,       /* MSCK. name, adds_partitions, drops_partitions; with neither it only reports */
    AST_ANALYZE,      /* name, partition */

    /* ALTER TABLE or ALTER VIEW `name`, and: */
    AST_RENAME,           /* new_name */
    AST_ADD_COLUMNS,      /* columns */
    AST_REPLACE_COLUMNS,  /* columns */
    AST_CHANGE_COLUMN,    /* column, its new form in columns, is_first, after */
    AST_SET_PROPERTIES,   /* properties */
    AST_UNSET_PROPERTIES, /* properties, if_exists */
    AST_SET_FORMAT,       /* SET SERDE, SERDEPROPERTIES or FILEFORMAT. partition, format */
    AST_SET_LOCATION,     /* partition, location */
    AST_ADD_PARTITIONS,   /* partitions, if_not_exists */
    AST_DROP_PARTITIONS,  /* partitions, if_exists */
    AST_RENAME_PARTITION, /* partition, its new form in partitions */
    AST_CONCATENATE,      /* partition */

    AST_SHOW_DATABASES,    /* pattern */
    AST_SHOW_TABLES,       /* name.database, pattern */
    AST_SHOW_VIEWS,        /* name.database, pattern */
    AST_SHOW_MODELS,       /* name.database, pattern */
    AST_SHOW_FUNCTIONS,    /* pattern */
    AST_SHOW_COLUMNS,      /* name, pattern */
    AST_SHOW_PARTITIONS,   /* name, partition */
    AST_SHOW_FILES,        /* name, partition */
    AST_SHOW_PROPERTIES,   /* name, key */
    AST_SHOW_CREATE,       /* name */
    AST_DESCRIBE_TABLE,    /* name, partition, column, is_extended (also for FORMATTED) */
    AST_DESCRIBE_QUERY,    /* query; `DESCRIBE 'path'` and `DESCRIBE f(...)` are `SELECT * FROM` that */
    AST_DESCRIBE_DATABASE, /* name, is_extended */
    AST_DESCRIBE_FUNCTION, /* name, is_extended */
    AST_DESCRIBE_MODEL,    /* name */

    AST_SET,             /* key and text, both trimmed. With no text it shows the key; with neither, all keys */
    AST_RESET,           /* key, or none for all */
    AST_SOURCE,          /* path */
    AST_RESOURCE,        /* ADD, LIST or DELETE of a JAR, FILE or ARCHIVE. text: the whole statement */
    AST_CREATE_FUNCTION, /* name, text: the class */
    AST_DROP_FUNCTION,   /* name, if_exists */
    AST_DFS,             /* text: what follows `dfs` */
    AST_SHELL,           /* text: what follows `!` */
    AST_QUIT,            /* QUIT or EXIT */
} AstStatementKind;

struct AstStatement {
    AstStatementKind kind;
    size_t position;
    AstName name;
    AstName new_name;
    AstName like;
    AstName column;
    AstName after;

    const AstQuery *query;
    AstInserts inserts;
    const AstStatement *explained;
    const AstFrom *from;
    const AstExpression *where;
    AstReferences references;
    AstArguments options; /* all are named values */

    AstColumns columns;
    AstColumns partition_columns;
    AstNames bucket_columns;
    uint64_t bucket_count;
    AstFormat format;
    AstProperties properties;
    AstPartition partition;
    AstPartitions partitions;

    const char *comment;
    const char *location;
    const char *path;
    size_t path_position; /* of `path` or `location` */
    const char *pattern;
    const char *key;
    const char *text; /* of a view: its query as written, which sql_parse() reads as an AST_QUERY */

    bool if_exists;
    bool if_not_exists;
    bool is_replace;
    bool must_exist;
    bool is_external;
    bool is_temporary;
    bool is_local;
    bool is_overwrite;
    bool is_cascade;
    bool is_extended;
    bool is_analyze;
    bool is_first;
    bool adds_partitions;
    bool drops_partitions;
};
