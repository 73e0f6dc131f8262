/* HiveQL as in Hive 3.1. SET and the other free-form statements are in command.c.
 *
 * A keyword is of one of four kinds:
 *   - those in `soft_keyword` serve as any name;
 *   - those in `name` serve as any name but an alias with no AS before it;
 *   - those in token.c's context_of() arrive as a NAME unless the right word follows;
 *   - the rest are reserved. */

%require "3.6"
%expect 0
%define api.pure full
%define api.prefix {sql_yy}
%define api.token.prefix {TOKEN_}
%define api.value.type union
%define api.location.type {Span}
%define parse.error custom
%define parse.lac full
%locations
%param {Parser *parser}

%code requires {
#include "sql/build.h"
}

%code {
#define YYLLOC_DEFAULT(result, symbols, count)                                                                         \
    ((result) = (Span){(count) ? YYRHSLOC(symbols, 1).start : YYRHSLOC(symbols, 0).end, YYRHSLOC(symbols, count).end})

/* A level of the tree holds at most this many symbols on the stack. */
#define YYMAXDEPTH (12 * AST_MAX_DEPTH)

#define STATEMENT (parser->statement)
#define APPEND(list, ...) parser_append(parser, list, __VA_ARGS__)
#define START(list, ...) ((list).count = 0, (list).items = NULL, APPEND(list, __VA_ARGS__))
#define OPERATOR(span, ...) build_operator(parser, span, __VA_ARGS__)

static int yylex(UNUSED YYSTYPE *value, Span *span, Parser *parser) {
    return token_next(parser, span);
}

/* Syntax errors go to yyreport_syntax_error(), so this is called only when the stack is full. */
static void yyerror(const Span *span, Parser *parser, UNUSED const char *message) {
    parser_fail_nesting(parser, span_position(*span));
}
}

%token GOAL_STATEMENT GOAL_EXPRESSION GOAL_TYPE
%token NAME "a name" STRING "a string" INTEGER "an integer" NUMBER "a number" AMOUNT "an amount"
%token COMPARISON "a comparison" ARROW "=>" CONCAT "||"
%token LATE_IGNORE LATE_RESPECT /* before NULLS OVER */

/* In alphabetical order, for token.c's search. */
%token ADD AFTER ALL ALTER ANALYZE AND ANTI AS ASC BETWEEN BUCKET BUCKETS BY CASCADE CASE CAST CHANGE CLUSTER CLUSTERED
%token COLLECTION COLUMN COLUMNS COMMENT COMPACT COMPUTE CONCATENATE CONSTRAINT COPY CREATE CROSS CUBE CURRENT DATA
%token DATABASE DATABASES DATE DBPROPERTIES DEFINED DELIMITED DESC DESCRIBE DIRECTORY DISABLE DISTINCT DISTRIBUTE DIV
%token DROP ELSE ENABLE END ENFORCED ESCAPED EXCEPT EXISTS EXIT EXPLAIN EXTENDED EXTERNAL FALSE FIELDS FILEFORMAT FILES
%token FILTER FIRST FOLLOWING FOR FOREIGN FORMAT FORMATTED FROM FULL FUNCTION FUNCTIONS GROUP GROUPING HAVING IF IGNORE
%token IN INNER INPATH INPUTFORMAT INSERT INTERSECT INTERVAL INTO IS ITEMS JOIN KEY KEYS LAST LATERAL LEFT LIKE LIMIT
%token LINES LOAD LOCAL LOCATION MAP MINUS MODEL MODELS MSCK NATURAL NORELY NOSCAN NOT NOVALIDATE NULL NULLS OF OFFSET
%token ON OPTIONS OR ORDER OUT OUTER OUTPUTFORMAT OVER OVERWRITE PARTITION PARTITIONED PARTITIONS PERCENT PRECEDING
%token PRECISION PRIMARY PROFILE PURGE QUIT RANGE REFERENCES REGEXP RELY RENAME REPAIR REPEATABLE REPLACE RESPECT
%token RESTRICT RIGHT RLIKE ROLLUP ROW ROWS SCHEMA SCHEMAS SELECT SEMI SERDE SERDEPROPERTIES SET SETS SHOW SKEWED SORT
%token SORTED STATISTICS STORED SYNC TABLE TABLES TABLESAMPLE TBLPROPERTIES TEMPORARY TERMINATED THEN TIMESTAMP TO TRUE
%token TRUNCATE UNBOUNDED UNION UNIQUE UNSET USE USING VALIDATE VALUES VIEW VIEWS WHEN WHERE WINDOW WITH

/* Where one of these could belong to the inner construct or to the outer, the inner takes it. */
%precedence OUTERMOST
%precedence ',' ')' TO WITH
%left OR
%left AND
%precedence NOT
%left '|'
%left '&'
%left CONCAT
%left '+' '-'
%left '*' '/' '%' DIV
%left '^'
%precedence UNARY

%type <bool> not distinct is_descending null_treatment outer set_quantifier
%type <const char *> string comment comparator
%type <AstName> name bare_name table_name function_name
%type <AstNames> names name_list column_names lateral_names
%type <AstExpression *> expression comparison test value primary literal interval call plain_call star argument whens
%type <AstExpression *> where having filter offset truth
%type <AstExpressions> expressions arguments some_arguments window_partition bucket_keys grouping_set
%type <AstExpressionLists> grouping_sets
%type <AstSortKey> sort_key
%type <AstSortKeys> sort_keys window_order
%type <AstBound> bound
%type <AstWindow *> over window window_clauses frame frame_unit
%type <AstWindows> windows window_definitions
%type <AstQuery *> query bare_query nested_query ordered_query operand compound select select_list values insert_select
%type <AstQueryKind> set_operator
%type <AstNamedQueries> with
%type <AstNamedQuery> named_query
%type <AstSelectItem> select_item
%type <AstGrouping> grouping
%type <QueryTail> tail ordering
%type <AstLimit> limit
%type <AstFrom *> from from_clause joined aliased from_item source unnamed_source laterals lateral join join_condition
%type <Alias> alias_clause lateral_alias
%type <AstJoinKind> join_kind
%type <AstSample *> sample sample_size
%type <AstArgument> table_argument
%type <AstArguments> table_arguments
%type <AstInsert *> insert_target insert_head
%type <AstPartition> partition some_partition partition_keys
%type <AstPartitionKey> partition_key
%type <AstProperties> properties property_list property_keys
%type <AstProperty> property
%type <AstColumn> column member loose_column
%type <AstColumns> columns members loose_columns
%type <const Type *> type

%%

goal
    : GOAL_STATEMENT statement semicolon { STATEMENT->position = span_position(@2); }
    | GOAL_EXPRESSION expression         { parser->expression = $2; }
    | GOAL_TYPE type                     { parser->type = $2; }
    ;

semicolon: %empty | ';' ;

statement
    : explainable
    | EXPLAIN explain_level explainable { STATEMENT->position = span_position(@3); build_explain(parser, false); }
    | EXPLAIN ANALYZE explainable       { STATEMENT->position = span_position(@3); build_explain(parser, true); }
    | LOAD DATA local INPATH path overwrite INTO TABLE subject subject_partition { STATEMENT->kind = AST_LOAD; }
    | COPY INTO table subject subject_partition FROM path options                { STATEMENT->kind = AST_COPY; }
    | PROFILE table source where references
        { STATEMENT->kind = AST_PROFILE; STATEMENT->from = $source; STATEMENT->where = $where; }
    | USE name                                 { STATEMENT->kind = AST_USE; STATEMENT->name = $2; }
    | TRUNCATE table subject subject_partition { STATEMENT->kind = AST_TRUNCATE; }
    | MSCK TABLE subject                       { STATEMENT->kind = AST_REPAIR; }
    | MSCK REPAIR TABLE subject repairs        { STATEMENT->kind = AST_REPAIR; }
    | ANALYZE TABLE subject subject_partition COMPUTE STATISTICS statistics { STATEMENT->kind = AST_ANALYZE; }
    | create
    | DROP drop
    | ALTER alter
    | SHOW show
    | describe described
    | QUIT { STATEMENT->kind = AST_QUIT; }
    | EXIT { STATEMENT->kind = AST_QUIT; }
    ;

explainable
    : query                   { STATEMENT->kind = AST_QUERY; STATEMENT->query = $1; }
    | insert                  { build_inserts(parser, (AstNamedQueries){0}, NULL); }
    | with insert             { build_inserts(parser, $1, NULL); }
    | FROM from inserts       { build_inserts(parser, (AstNamedQueries){0}, $2); }
    | with FROM from inserts  { build_inserts(parser, $1, $3); }
    | create_table
    ;

explain_level: %empty | EXTENDED | FORMATTED ;
statistics: %empty | NOSCAN | FOR COLUMNS | FOR COLUMNS names ;

repairs
    : %empty          { STATEMENT->adds_partitions = true; }
    | ADD PARTITIONS  { STATEMENT->adds_partitions = true; }
    | DROP PARTITIONS { STATEMENT->drops_partitions = true; }
    | SYNC PARTITIONS { STATEMENT->adds_partitions = STATEMENT->drops_partitions = true; }
    ;

references: %empty | REFERENCES reference_list ;
reference_list: reference | reference_list ',' reference ;
reference
    : name '=' name '.' name { APPEND(STATEMENT->references, {$1, $3, $5}); }
    | name '=' name '.' name '.' name { APPEND(STATEMENT->references, {$1, {$3.name, $5.name, $3.position}, $7}); }
    ;

/* Clauses that several statements share. */

table: %empty | TABLE ;
database: DATABASE | SCHEMA ;
subject: table_name { STATEMENT->name = $1; } ;
subject_partition: partition { STATEMENT->partition = $1; } ;
if_exists: %empty | IF EXISTS { STATEMENT->if_exists = true; } ;
if_not_exists: %empty | IF NOT EXISTS { STATEMENT->if_not_exists = true; } ;
local: %empty | LOCAL { STATEMENT->is_local = true; } ;
overwrite: %empty | OVERWRITE { STATEMENT->is_overwrite = true; } ;
cascade: %empty | RESTRICT | CASCADE { STATEMENT->is_cascade = true; } ;
purge: %empty | PURGE ;
path: STRING { build_path(parser, &STATEMENT->path, @1); } ;
location: LOCATION STRING { build_path(parser, &STATEMENT->location, @2); } ;
options: %empty | OPTIONS '(' table_arguments ')' { build_check_options(parser, $3); STATEMENT->options = $3; } ;
comment: %empty { $$ = NULL; } | COMMENT string { $$ = $2; } ;

properties: '(' property_list ')' { $$ = $2; } | '(' ')' { $$ = (AstProperties){0}; } ;
property_list: property { START($$, $1); } | property_list ',' property { $$ = $1; APPEND($$, $3); } ;
property: string '=' string { $$ = (AstProperty){$1, $3, span_position(@1)}; } ;
property_keys
    : string                   { START($$, {$1, NULL, span_position(@1)}); }
    | property_keys ',' string { $$ = $1; APPEND($$, {$3, NULL, span_position(@3)}); }
    ;
subject_properties: properties { for (size_t i = 0; i < $1.count; i++) APPEND(STATEMENT->properties, $1.items[i]); } ;

partition: %empty { $$ = (AstPartition){0}; } | some_partition ;
some_partition: PARTITION '(' partition_keys ')' { $$ = $3; $$.position = span_position(@1); } ;
partition_keys
    : partition_key                    { $$ = (AstPartition){0}; APPEND($$, $1); }
    | partition_keys ',' partition_key { $$ = $1; APPEND($$, $3); }
    ;
partition_key
    : name           { $$ = (AstPartitionKey){.column = $1}; }
    | name '=' value { $$ = (AstPartitionKey){$1, "=", $3}; }
    ;

/* INSERT */

insert
    : insert_head query           { $1->query = $2; APPEND(STATEMENT->inserts, *$1); }
    | insert_head name_list query { $1->columns = $2; $1->query = $3; APPEND(STATEMENT->inserts, *$1); }
    ;

inserts: fed_insert | inserts fed_insert ;
fed_insert
    : insert_head column_names insert_select { $1->columns = $2; $1->query = $3; APPEND(STATEMENT->inserts, *$1); }
    ;

insert_select
    : select_list laterals where grouping having windows tail
        { $$ = $1; $$->from = $2; $$->where = $3; $$->grouping = $4; $$->having = $5; $$->windows = $6;
          $$ = build_tail(parser, $$, &$7); }
    ;

insert_head: INSERT insert_target { $$ = $2; $$->position = span_position(@1); } ;
insert_target
    : INTO table table_name partition
        { $$ = pool_new(parser->pool, AstInsert); $$->table = $3; $$->partition = $4; }
    | OVERWRITE TABLE table_name partition
        { $$ = pool_new(parser->pool, AstInsert); $$->is_overwrite = true; $$->table = $3; $$->partition = $4; }
    | OVERWRITE TABLE table_name partition IF NOT EXISTS
        { $$ = pool_new(parser->pool, AstInsert); $$->is_overwrite = $$->if_not_exists = true;
          $$->table = $3; $$->partition = $4; }
    | OVERWRITE local DIRECTORY string directory_format
        { $$ = pool_new(parser->pool, AstInsert); $$->is_overwrite = true; $$->directory = $4;
          $$->is_local = STATEMENT->is_local; STATEMENT->is_local = false; $$->format = build_take_format(parser); }
    ;

directory_format: %empty | row_format | stored_as | row_format stored_as ;

/* CREATE */

create
    : CREATE database if_not_exists name database_clauses
        { STATEMENT->kind = AST_CREATE_DATABASE; STATEMENT->name = $name; }
    | CREATE or_replace VIEW if_not_exists subject view_columns comment view_properties view_query
        { STATEMENT->comment = $comment; }
    | CREATE or_replace MODEL if_not_exists subject options AS query
        { STATEMENT->kind = AST_CREATE_MODEL; STATEMENT->query = $query; }
    | CREATE temporary FUNCTION subject AS string function_resources
        { STATEMENT->kind = AST_CREATE_FUNCTION; STATEMENT->text = $string; }
    ;

or_replace: %empty | OR REPLACE { STATEMENT->is_replace = true; } ;
temporary: %empty | TEMPORARY { STATEMENT->is_temporary = true; } ;
external: %empty | EXTERNAL { STATEMENT->is_external = true; } ;
function_resources: %empty | USING NAME STRING | function_resources ',' NAME STRING ;

database_clauses
    : %empty
    | database_clauses COMMENT string { STATEMENT->comment = $3; }
    | database_clauses location
    | database_clauses WITH DBPROPERTIES subject_properties
    ;

view_columns: %empty | '(' loose_columns ')' { STATEMENT->columns = $2; } ;
view_properties: %empty | TBLPROPERTIES subject_properties ;
view_query
    : AS query
        { STATEMENT->kind = AST_CREATE_VIEW; STATEMENT->query = $2;
          STATEMENT->text = pool_copy(parser->pool, parser_text(parser, @2).data, parser_text(parser, @2).length); }
    ;

create_table
    : CREATE temporary external TABLE if_not_exists subject table_shape table_clauses table_query
        { STATEMENT->kind = AST_CREATE_TABLE; STATEMENT->format = build_take_format(parser);
          STATEMENT->position = span_position(@1); build_check_table(parser); }
    ;

table_shape: %empty | '(' columns ')' { STATEMENT->columns = $2; } | LIKE table_name { STATEMENT->like = $2; } ;
table_query: %empty | AS query { STATEMENT->query = $2; } ;
table_clauses: %empty | table_clauses table_clause ;
table_clause
    : COMMENT string                       { STATEMENT->comment = $2; }
    | PARTITIONED BY '(' loose_columns ')' { STATEMENT->partition_columns = $4; }
    | CLUSTERED BY name_list sorted_by INTO INTEGER BUCKETS
        { STATEMENT->bucket_columns = $3; STATEMENT->bucket_count = literal_count(parser, @6); }
    | SKEWED BY name_list ON '(' expressions ')'
    | row_format
    | stored_as
    | location
    | TBLPROPERTIES subject_properties
    ;
sorted_by: %empty | SORTED BY '(' sort_keys ')' ;

row_format
    : ROW FORMAT DELIMITED delimiters { parser->format.row_position = span_position(@1); }
    | ROW FORMAT serde                { parser->format.row_position = span_position(@1); }
    ;
serde: SERDE string serde_properties { parser->format.serde = $2; } ;
serde_properties: %empty %prec OUTERMOST | WITH SERDEPROPERTIES properties { parser->format.properties = $3; } ;
delimiters
    : %empty
    | delimiters FIELDS TERMINATED BY STRING           { build_delimiter(parser, "field.delim", @5); }
    | delimiters ESCAPED BY STRING                     { build_delimiter(parser, "escape.delim", @4); }
    | delimiters COLLECTION ITEMS TERMINATED BY STRING { build_delimiter(parser, "collection.delim", @6); }
    | delimiters MAP KEYS TERMINATED BY STRING         { build_delimiter(parser, "mapkey.delim", @6); }
    | delimiters LINES TERMINATED BY STRING            { build_delimiter(parser, "line.delim", @5); }
    | delimiters NULL DEFINED AS STRING                { build_delimiter(parser, "serialization.null.format", @5); }
    ;

stored_as
    : STORED AS file_format
    | STORED BY string serde_properties
        { parser->format.handler = $3; parser->format.stored_as.position = span_position(@3); }
    ;
file_format
    : NAME
        { AstName format = literal_name(parser, @1);
          /* STORED AS DIRECTORIES ends a SKEWED BY clause, and names no format. */
          if (strcmp(format.name, "directories") != 0) parser->format.stored_as = format; }
    | INPUTFORMAT string OUTPUTFORMAT string
        { parser->format.input_format = $2; parser->format.output_format = $4;
          parser->format.stored_as.position = span_position(@1); }
    ;

columns
    : column                       { START($$, $1); }
    | columns ',' column           { $$ = $1; build_add_column(parser, &$$, $3); }
    | columns ',' table_constraint { $$ = $1; }
    ;
column: name type column_constraints comment { $$ = (AstColumn){$1, $2, $4}; } ;

loose_columns
    : loose_column                   { START($$, $1); }
    | loose_columns ',' loose_column { $$ = $1; build_add_column(parser, &$$, $3); }
    ;
loose_column: column | name comment { $$ = (AstColumn){$1, NULL, $2}; } ;

/* Constraints are read and dropped. */
column_constraints: %empty | column_constraints constraint_name column_constraint constraint_state ;
column_constraint: NOT NULL | PRIMARY KEY | REFERENCES table_name name_list ;
table_constraint: constraint_name key_constraint constraint_state ;
key_constraint: PRIMARY KEY name_list | UNIQUE name_list | FOREIGN KEY name_list REFERENCES table_name name_list ;
constraint_name: %empty | CONSTRAINT name ;
constraint_state: %empty | constraint_state constraint_word ;
constraint_word: ENABLE | DISABLE | VALIDATE | NOVALIDATE | RELY | NORELY | ENFORCED ;

type
    : NAME                             { $$ = build_type(parser, literal_name(parser, @1), NULL, 0); }
    | NAME PRECISION                   { $$ = build_type(parser, literal_name(parser, @1), NULL, 0); }
    | NAME '(' INTEGER ')'             { $$ = build_type(parser, literal_name(parser, @1), (Span[]){@3}, 1); }
    | NAME '(' INTEGER ',' INTEGER ')' { $$ = build_type(parser, literal_name(parser, @1), (Span[]){@3, @5}, 2); }
    | NAME open_type members '>'       { $$ = build_nested_type(parser, literal_name(parser, @1), $3); }
    | MAP open_type members '>'        { $$ = build_nested_type(parser, literal_name(parser, @1), $3); }
    ;
open_type: '<' { build_enter_type(parser, @1); } ;
members: member { START($$, $1); } | members ',' member { $$ = $1; build_add_column(parser, &$$, $3); } ;
member
    : type                  { $$ = (AstColumn){.name.position = span_position(@1), .type = $1}; }
    | name ':' type comment { $$ = (AstColumn){$1, $3, $4}; }
    ;

/* DROP and ALTER */

drop
    : database if_exists name cascade      { STATEMENT->kind = AST_DROP_DATABASE; STATEMENT->name = $3; }
    | TABLE if_exists subject purge        { STATEMENT->kind = AST_DROP_TABLE; }
    | VIEW if_exists subject               { STATEMENT->kind = AST_DROP_VIEW; }
    | MODEL if_exists subject              { STATEMENT->kind = AST_DROP_MODEL; }
    | temporary FUNCTION if_exists subject { STATEMENT->kind = AST_DROP_FUNCTION; }
    ;

alter
    : database name SET DBPROPERTIES subject_properties { STATEMENT->kind = AST_ALTER_DATABASE; STATEMENT->name = $2; }
    | VIEW subject view_query                           { STATEMENT->is_replace = STATEMENT->must_exist = true; }
    | VIEW subject alter_relation
    | TABLE subject alter_relation
    | TABLE subject alter_table
    | TABLE subject alter_storage                       { STATEMENT->format = build_take_format(parser); }
    | TABLE subject some_partition alter_storage
        { STATEMENT->partition = $3; STATEMENT->format = build_take_format(parser); }
    | TABLE subject some_partition RENAME TO some_partition
        { STATEMENT->kind = AST_RENAME_PARTITION; STATEMENT->partition = $3; APPEND(STATEMENT->partitions, $6); }
    ;

alter_relation
    : RENAME TO table_name                 { STATEMENT->kind = AST_RENAME; STATEMENT->new_name = $3; }
    | SET TBLPROPERTIES subject_properties { STATEMENT->kind = AST_SET_PROPERTIES; }
    | UNSET TBLPROPERTIES if_exists '(' property_keys ')'
        { STATEMENT->kind = AST_UNSET_PROPERTIES; STATEMENT->properties = $5; }
    ;

alter_table
    : ADD COLUMNS '(' columns ')' cascade     { STATEMENT->kind = AST_ADD_COLUMNS; STATEMENT->columns = $4; }
    | REPLACE COLUMNS '(' columns ')' cascade { STATEMENT->kind = AST_REPLACE_COLUMNS; STATEMENT->columns = $4; }
    | CHANGE changed_column column column_place cascade
        { STATEMENT->kind = AST_CHANGE_COLUMN; APPEND(STATEMENT->columns, $column); }
    | ADD if_not_exists added_partitions      { STATEMENT->kind = AST_ADD_PARTITIONS; }
    | DROP if_exists dropped_partitions purge { STATEMENT->kind = AST_DROP_PARTITIONS; }
    ;

alter_storage
    : SET serde                      { STATEMENT->kind = AST_SET_FORMAT; }
    | SET SERDEPROPERTIES properties { STATEMENT->kind = AST_SET_FORMAT; parser->format.properties = $3; }
    | SET FILEFORMAT file_format     { STATEMENT->kind = AST_SET_FORMAT; }
    | SET location                   { STATEMENT->kind = AST_SET_LOCATION; }
    | CONCATENATE                    { STATEMENT->kind = AST_CONCATENATE; }
    | COMPACT STRING                 { STATEMENT->kind = AST_CONCATENATE; }
    ;

changed_column: bare_name { STATEMENT->column = $1; } | COLUMN name { STATEMENT->column = $2; } ;
column_place: %empty | FIRST { STATEMENT->is_first = true; } | AFTER name { STATEMENT->after = $2; } ;

added_partitions: added_partition | added_partitions added_partition | added_partitions ',' added_partition ;
added_partition
    : some_partition                 { APPEND(STATEMENT->partitions, $1); }
    | some_partition LOCATION string { $1.location = $3; APPEND(STATEMENT->partitions, $1); }
    ;

dropped_partitions: dropped_partition | dropped_partitions ',' dropped_partition ;
dropped_partition
    : PARTITION '(' partition_tests ')'
        { STATEMENT->partition.position = span_position(@1); APPEND(STATEMENT->partitions, STATEMENT->partition);
          STATEMENT->partition = (AstPartition){0}; }
    ;
partition_tests: partition_test | partition_tests ',' partition_test ;
partition_test: name comparator value { APPEND(STATEMENT->partition, {$1, $2, $3}); } ;

/* SHOW and DESCRIBE */

show
    : DATABASES pattern                    { STATEMENT->kind = AST_SHOW_DATABASES; }
    | SCHEMAS pattern                      { STATEMENT->kind = AST_SHOW_DATABASES; }
    | TABLES in_database pattern           { STATEMENT->kind = AST_SHOW_TABLES; }
    | VIEWS in_database pattern            { STATEMENT->kind = AST_SHOW_VIEWS; }
    | MODELS in_database pattern           { STATEMENT->kind = AST_SHOW_MODELS; }
    | FUNCTIONS pattern                    { STATEMENT->kind = AST_SHOW_FUNCTIONS; }
    | COLUMNS in subject in_database pattern { STATEMENT->kind = AST_SHOW_COLUMNS; }
    | PARTITIONS subject subject_partition { STATEMENT->kind = AST_SHOW_PARTITIONS; }
    | FILES subject subject_partition      { STATEMENT->kind = AST_SHOW_FILES; }
    | FILES in subject subject_partition   { STATEMENT->kind = AST_SHOW_FILES; }
    | TBLPROPERTIES subject                { STATEMENT->kind = AST_SHOW_PROPERTIES; }
    | TBLPROPERTIES subject '(' string ')' { STATEMENT->kind = AST_SHOW_PROPERTIES; STATEMENT->key = $4; }
    | CREATE TABLE subject                 { STATEMENT->kind = AST_SHOW_CREATE; }
    | CREATE VIEW subject                  { STATEMENT->kind = AST_SHOW_CREATE; }
    ;

in: IN | FROM ;
in_database
    : %empty
    | in name { STATEMENT->name.database = $2.name; if (!STATEMENT->name.name) STATEMENT->name.position = $2.position; }
    ;
pattern
    : %empty
    | string      { STATEMENT->pattern = $1; }
    | LIKE string { STATEMENT->pattern = $2; }
    | LIKE name   { STATEMENT->pattern = $2.name; }
    ;

describe: DESCRIBE | DESC ;
described
    : described_table
    | extended described_table
    | NAME name
        { STATEMENT->kind = AST_DESCRIBE_TABLE; STATEMENT->name = literal_name(parser, @1); STATEMENT->column = $2; }
    | name '.' name name
        { STATEMENT->kind = AST_DESCRIBE_TABLE; STATEMENT->name = (AstName){$1.name, $3.name, $1.position};
          STATEMENT->column = $4; }
    | extended described_table name   { STATEMENT->column = $3; }
    | unnamed_source  { STATEMENT->kind = AST_DESCRIBE_QUERY; STATEMENT->query = build_select_all(parser, $1); }
    | query           { STATEMENT->kind = AST_DESCRIBE_QUERY; STATEMENT->query = $1; }
    | database name                   { STATEMENT->kind = AST_DESCRIBE_DATABASE; STATEMENT->name = $2; }
    | database extended name          { STATEMENT->kind = AST_DESCRIBE_DATABASE; STATEMENT->name = $3; }
    | FUNCTION function_name          { STATEMENT->kind = AST_DESCRIBE_FUNCTION; STATEMENT->name = $2; }
    | FUNCTION extended function_name { STATEMENT->kind = AST_DESCRIBE_FUNCTION; STATEMENT->name = $3; }
    | MODEL subject                   { STATEMENT->kind = AST_DESCRIBE_MODEL; }
    ;
described_table: subject subject_partition { STATEMENT->kind = AST_DESCRIBE_TABLE; } ;
extended: EXTENDED { STATEMENT->is_extended = true; } | FORMATTED { STATEMENT->is_extended = true; } ;

function_name
    : name
    | string   { $$ = (AstName){.name = $1, .position = span_position(@1)}; }
    | operator { $$ = literal_name(parser, @1); }
    ;
operator
    : '+' | '-' | '*' | '/' | '%' | '&' | '|' | '^' | '~' | '=' | '<' | '>' | COMPARISON | AND | OR | NOT | IN | CASE
    | DIV | LIKE | RLIKE | REGEXP
    ;

/* Queries. As in Hive, the set operators all have the same precedence. */

query: bare_query | nested_query ;
nested_query: '(' bare_query ')' { $$ = $2; } | '(' nested_query ')' { $$ = $2; } ;
bare_query
    : ordered_query
    | with ordered_query { $$ = build_with(parser, $1, $2); }
    | with nested_query  { $$ = build_with(parser, $1, $2); }
    ;

ordered_query
    : compound tail               { $$ = build_tail(parser, $1, &$2); }
    | nested_query ordering       { $$ = build_tail(parser, $1, &$2); }
    | nested_query ordering limit { $2.limit = $3; $$ = build_tail(parser, $1, &$2); }
    | nested_query limit          { $$ = build_tail(parser, $1, &(QueryTail){.limit = $2}); }
    ;

compound
    : select
    | values
    | compound set_operator set_quantifier operand     { $$ = build_set_operation(parser, @2, $2, $3, $1, $4); }
    | nested_query set_operator set_quantifier operand { $$ = build_set_operation(parser, @2, $2, $3, $1, $4); }
    ;
operand: select | values | nested_query ;
set_operator
    : UNION { $$ = AST_UNION; } | INTERSECT { $$ = AST_INTERSECT; } | EXCEPT { $$ = AST_EXCEPT; }
    | MINUS { $$ = AST_EXCEPT; }
    ;
set_quantifier: %empty { $$ = true; } | DISTINCT { $$ = true; } | ALL { $$ = false; } ;

with: WITH named_query { START($$, $2); } | with ',' named_query { $$ = $1; APPEND($$, $3); } ;
named_query: name column_names AS nested_query { $$ = (AstNamedQuery){$1, $2, $4}; } ;

values
    : VALUES '(' expressions ')'     { $$ = build_values_row(parser, build_query(parser, AST_VALUES, @1), @2, $3); }
    | values ',' '(' expressions ')' { $$ = build_values_row(parser, $1, @3, $4); }
    ;

select
    : select_list from_clause where grouping having windows
        { $$ = $1; $$->from = $2; $$->where = $3; $$->grouping = $4; $$->having = $5; $$->windows = $6;
          build_select(parser, $$); }
    | FROM from select_list laterals where grouping having windows
        { $$ = $3; $$->from = build_laterals(parser, $2, $4); $$->where = $5; $$->grouping = $6; $$->having = $7;
          $$->windows = $8; build_select(parser, $$); }
    ;

select_list
    : SELECT distinct select_item
        { $$ = build_query(parser, AST_SELECT, @1); $$->is_distinct = $2; APPEND($$->items, $3); }
    | select_list ',' select_item { $$ = $1; APPEND($$->items, $3); }
    ;
distinct: %empty { $$ = false; } | ALL { $$ = false; } | DISTINCT { $$ = true; } ;
select_item
    : argument                { $$ = (AstSelectItem){.expression = $1}; }
    | expression bare_name    { $$.expression = $1; START($$.aliases, $2); }
    | expression AS name      { $$.expression = $1; START($$.aliases, $3); }
    | expression AS name_list { $$ = (AstSelectItem){$1, $3}; }
    ;

from_clause: %empty { $$ = NULL; } | FROM from { $$ = $2; } ;
where: %empty { $$ = NULL; } | WHERE expression { $$ = $2; } ;
having: %empty { $$ = NULL; } | HAVING expression { $$ = $2; } ;

grouping
    : %empty                           { $$ = (AstGrouping){0}; }
    | GROUP BY '(' ')'                 { $$ = build_grouping(parser, @1, (AstExpressions){0}, AST_GROUPING_PLAIN); }
    | GROUP BY expressions             { $$ = build_grouping(parser, @1, $3, AST_GROUPING_PLAIN); }
    | GROUP BY expressions WITH ROLLUP { $$ = build_grouping(parser, @1, $3, AST_GROUPING_ROLLUP); }
    | GROUP BY expressions WITH CUBE   { $$ = build_grouping(parser, @1, $3, AST_GROUPING_CUBE); }
    | GROUP BY expressions GROUPING SETS '(' grouping_sets ')'
        { $$ = build_grouping(parser, @1, $3, AST_GROUPING_SETS); $$.sets = $grouping_sets; }
    | GROUP BY GROUPING SETS '(' grouping_sets ')'
        { $$ = build_grouping(parser, @1, (AstExpressions){0}, AST_GROUPING_SETS); $$.sets = $grouping_sets; }
    ;
grouping_sets: grouping_set { START($$, $1); } | grouping_sets ',' grouping_set { $$ = $1; APPEND($$, $3); } ;
grouping_set: '(' ')' { $$ = (AstExpressions){0}; } | expression { $$ = build_untuple(parser, $1); } ;

tail
    : %empty         { $$ = (QueryTail){0}; }
    | limit          { $$ = (QueryTail){.limit = $1}; }
    | ordering
    | ordering limit { $$ = $1; $$.limit = $2; }
    ;
ordering
    : order_by sort_keys                           { $$ = (QueryTail){.order = $2}; }
    | DISTRIBUTE BY expressions                    { $$ = (QueryTail){.distribute = $3}; }
    | DISTRIBUTE BY expressions order_by sort_keys { $$ = (QueryTail){.distribute = $3, .order = $5}; }
    | CLUSTER BY expressions { $$ = (QueryTail){.distribute = $3, .order = build_ascending(parser, $3)}; }
    ;
order_by: ORDER BY | SORT BY ;
limit
    : LIMIT INTEGER                { $$ = (AstLimit){true, 0, literal_count(parser, @2)}; }
    | LIMIT INTEGER ',' INTEGER    { $$ = (AstLimit){true, literal_count(parser, @2), literal_count(parser, @4)}; }
    | LIMIT INTEGER OFFSET INTEGER { $$ = (AstLimit){true, literal_count(parser, @4), literal_count(parser, @2)}; }
    ;

sort_keys: sort_key { START($$, $1); } | sort_keys ',' sort_key { $$ = $1; APPEND($$, $3); } ;
sort_key
    : expression is_descending             { $$ = (AstSortKey){$1, $2, !$2}; }
    | expression is_descending NULLS FIRST { $$ = (AstSortKey){$1, $2, true}; }
    | expression is_descending NULLS LAST  { $$ = (AstSortKey){$1, $2, false}; }
    ;
is_descending: %empty { $$ = false; } | ASC { $$ = false; } | DESC { $$ = true; } ;

/* FROM. As in Hive, a comma has the precedence of JOIN. */

from: from_item | joined ;
joined
    : from ',' from_item  { $$ = build_join(parser, build_from(parser, AST_FROM_JOIN, @2), $1, $3); }
    | from join from_item { $$ = build_join(parser, $2, $1, $3); }
    | from join from_item join_condition laterals
        { $2->condition = $4->condition; $2->using_columns = $4->using_columns;
          $$ = build_laterals(parser, build_join(parser, $2, $1, $3), $5); }
    ;
join
    : join_kind JOIN         { $$ = build_from(parser, AST_FROM_JOIN, @2); $$->join = $1; }
    | NATURAL join_kind JOIN { $$ = build_from(parser, AST_FROM_JOIN, @1); $$->join = $2; $$->is_natural = true; }
    ;
join_kind
    : %empty      { $$ = AST_JOIN_INNER; }
    | INNER       { $$ = AST_JOIN_INNER; }
    | CROSS       { $$ = AST_JOIN_INNER; }
    | LEFT outer  { $$ = AST_JOIN_LEFT; }
    | RIGHT outer { $$ = AST_JOIN_RIGHT; }
    | FULL outer  { $$ = AST_JOIN_FULL; }
    | left SEMI   { $$ = AST_JOIN_SEMI; }
    | left ANTI   { $$ = AST_JOIN_ANTI; }
    ;
left: %empty | LEFT ;
outer: %empty { $$ = false; } | OUTER { $$ = true; } ;
join_condition
    : ON expression   { $$ = build_from(parser, AST_FROM_JOIN, @1); $$->condition = $2; }
    | USING name_list { $$ = build_from(parser, AST_FROM_JOIN, @1); $$->using_columns = $2; }
    ;

from_item
    : aliased laterals              { $$ = build_laterals(parser, $1, $2); }
    | nested_query %prec OUTERMOST  { $$ = build_from_query(parser, $1); }
    | nested_query lateral laterals
        { $$ = build_laterals(parser, build_laterals(parser, build_from_query(parser, $1), $2), $3); }
    ;

aliased
    : source
    | source sample              { $$ = build_sampled(parser, $1, $2); }
    | source alias_clause        { $$ = build_aliased($1, $2); }
    | source sample alias_clause { $$ = build_aliased(build_sampled(parser, $1, $2), $3); }
    | source alias_clause sample { $$ = build_aliased(build_sampled(parser, $1, $3), $2); }
    | nested_query alias_clause  { $$ = build_aliased(build_from_query(parser, $1), $2); }
    | values alias_clause        { $$ = build_aliased(build_from_query(parser, $1), $2); }
    | '(' joined ')'             { $$ = $2; }
    | '(' aliased ')'            { $$ = $2; }
    ;

alias_clause: bare_name column_names { $$ = (Alias){$1, $2}; } | AS name column_names { $$ = (Alias){$2, $3}; } ;

source: table_name { $$ = build_from(parser, AST_FROM_TABLE, @1); $$->name = $1; } | unnamed_source ;
unnamed_source
    : string                             { $$ = build_from(parser, AST_FROM_FILE, @1); $$->path = $1; }
    | table_name '(' ')'                 { $$ = build_from_call(parser, @1, $1, (AstArguments){0}); }
    | table_name '(' table_arguments ')' { $$ = build_from_call(parser, @1, $1, $3); }
    ;

table_arguments: table_argument { START($$, $1); } | table_arguments ',' table_argument { $$ = $1; APPEND($$, $3); } ;
table_argument
    : expression            { $$ = build_argument(parser, @1, NULL, $1); }
    | name ARROW expression { $$ = build_argument(parser, @1, $1.name, $3); }
    | MODEL table_name      { $$ = (AstArgument){AST_ARGUMENT_MODEL, span_position(@1), .model = $2}; }
    | TABLE source          { $$ = (AstArgument){AST_ARGUMENT_ROWS, span_position(@1), .rows = $2}; }
    ;

laterals: %empty { $$ = NULL; } | laterals lateral { $$ = build_laterals(parser, $1, $2); } ;
lateral
    : LATERAL VIEW plain_call lateral_alias
        { $$ = build_aliased(build_from(parser, AST_FROM_LATERAL, @1), $4); $$->call = $3; }
    | LATERAL VIEW OUTER plain_call lateral_alias
        { $$ = build_aliased(build_from(parser, AST_FROM_LATERAL, @1), $5); $$->call = $4; $$->is_outer = true; }
    ;
lateral_alias
    : bare_name               { $$ = (Alias){.alias = $1}; }
    | bare_name lateral_names { $$ = (Alias){$1, $2}; }
    | lateral_names           { $$ = (Alias){.columns = $1}; }
    ;
lateral_names: AS names %prec OUTERMOST { $$ = $2; } | AS name_list { $$ = $2; } ;

sample
    : TABLESAMPLE '(' sample_size ')' { $$ = $3; }
    | TABLESAMPLE '(' sample_size ')' REPEATABLE '(' INTEGER ')'
        { $$ = $3; $$->has_seed = true; $$->seed = literal_count(parser, @7); }
    ;
sample_size
    : number PERCENT                            { $$ = build_sample(parser, AST_SAMPLE_PERCENT, @1); }
    | INTEGER ROWS                              { $$ = build_sample(parser, AST_SAMPLE_ROWS, @1); }
    | NAME                                      { $$ = build_sample(parser, AST_SAMPLE_BYTES, @1); }
    | BUCKET INTEGER OUT OF INTEGER bucket_keys { $$ = build_bucket_sample(parser, @2, @5, $6); }
    ;
bucket_keys: %empty { $$ = (AstExpressions){0}; } | ON expressions { $$ = $2; } ;

/* Windows */

windows: %empty { $$ = (AstWindows){0}; } | WINDOW window_definitions { $$ = $2; } ;
window_definitions
    : name AS window                        { $3->name = $1; START($$, *$3); }
    | window_definitions ',' name AS window { $$ = $1; $5->name = $3; APPEND($$, *$5); }
    ;

over: %empty { $$ = NULL; } | OVER window { $$ = $2; } ;
window
    : name { $$ = pool_new(parser->pool, AstWindow); $$->base = $1; $$->position = $1.position; }
    | '(' window_clauses ')'      { $$ = $2; $$->position = span_position(@1); }
    | '(' NAME window_clauses ')' { $$ = $3; $$->position = span_position(@1); $$->base = literal_name(parser, @2); }
    ;
window_clauses
    : window_partition window_order frame { $$ = $3; $$->partition = $1; $$->order = $2; }
    | CLUSTER BY expressions frame        { $$ = $4; $$->partition = $3; $$->order = build_ascending(parser, $3); }
    ;
window_partition
    : %empty                    { $$ = (AstExpressions){0}; }
    | PARTITION BY expressions  { $$ = $3.count == 1 ? build_untuple(parser, $3.items[0]) : $3; }
    | DISTRIBUTE BY expressions { $$ = $3; }
    ;
window_order: %empty { $$ = (AstSortKeys){0}; } | order_by sort_keys { $$ = $2; } ;

frame
    : %empty { $$ = pool_new(parser->pool, AstWindow); }
    | frame_unit bound { $$ = $1; $$->start = $2; $$->end = (AstBound){AST_BOUND_CURRENT, NULL, $2.position}; }
    | frame_unit BETWEEN bound AND bound { $$ = $1; $$->start = $3; $$->end = $5; }
    ;
frame_unit
    : ROWS  { $$ = pool_new(parser->pool, AstWindow); $$->frame = AST_FRAME_ROWS; }
    | RANGE { $$ = pool_new(parser->pool, AstWindow); $$->frame = AST_FRAME_RANGE; }
    ;
bound
    : offset PRECEDING { $$ = (AstBound){AST_BOUND_PRECEDING, $1, span_position(@1)}; }
    | CURRENT ROW      { $$ = (AstBound){AST_BOUND_CURRENT, NULL, span_position(@1)}; }
    | offset FOLLOWING { $$ = (AstBound){AST_BOUND_FOLLOWING, $1, span_position(@1)}; }
    ;
offset: UNBOUNDED { $$ = NULL; } | number { $$ = literal_number(parser, @1); } | interval ;

/* Expressions, from the loosest binding to the tightest. */

expressions: expression { START($$, $1); } | expressions ',' expression { $$ = $1; APPEND($$, $3); } ;

expression
    : comparison
    | expression OR expression  { $$ = build_chain(parser, @2, "or", $1, $3); }
    | expression AND expression { $$ = build_chain(parser, @2, "and", $1, $3); }
    | NOT expression            { $$ = OPERATOR(@1, "not", $2); }
    ;

comparison: test | comparison comparator test { $$ = OPERATOR(@2, $2, $1, $3); } ;
comparator
    : '=' { $$ = "="; } | '<' { $$ = "<"; } | '>' { $$ = ">"; } | COMPARISON { $$ = build_comparison_name(parser, @1); }
    ;

test
    : value
    | test IS not NULL                 { $$ = OPERATOR(@2, $3 ? "isnotnull" : "isnull", $1); }
    | test IS not truth                { $$ = build_not(parser, $3, @2, OPERATOR(@2, "<=>", $1, $4)); }
    | test IS not DISTINCT FROM value  { $$ = build_not(parser, !$3, @2, OPERATOR(@2, "<=>", $1, $6)); }
    | test not LIKE value              { $$ = build_like(parser, @3, @$, $1, $2, $4); }
    | test not LIKE ALL '(' expressions ')' { $$ = build_like_each(parser, @3, @$, $1, $2, "and", $6); }
    | test not rlike value             { $$ = build_not(parser, $2, @3, OPERATOR(@3, "rlike", $1, $4)); }
    | test not BETWEEN value AND value { $$ = build_not(parser, $2, @3, OPERATOR(@3, "between", $1, $4, $6)); }
    | test not IN '(' expressions ')'
        { $$ = build_not(parser, $2, @3, build_add_arguments(parser, OPERATOR(@3, "in", $1), $5)); }
    | test not IN nested_query { $$ = build_not(parser, $2, @3, build_subquery(parser, AST_IN_QUERY, @3, $1, $4)); }
    ;
not: %empty { $$ = false; } | NOT { $$ = true; } ;
rlike: RLIKE | REGEXP ;

value
    : primary
    | value '|' value        { $$ = OPERATOR(@2, "|", $1, $3); }
    | value '&' value        { $$ = OPERATOR(@2, "&", $1, $3); }
    | value CONCAT value     { $$ = build_chain(parser, @2, "concat", $1, $3); }
    | value '+' value        { $$ = OPERATOR(@2, "+", $1, $3); }
    | value '-' value        { $$ = OPERATOR(@2, "-", $1, $3); }
    | value '*' value        { $$ = OPERATOR(@2, "*", $1, $3); }
    | value '/' value        { $$ = OPERATOR(@2, "/", $1, $3); }
    | value '%' value        { $$ = OPERATOR(@2, "%", $1, $3); }
    | value DIV value        { $$ = OPERATOR(@2, "div", $1, $3); }
    | value '^' value        { $$ = OPERATOR(@2, "^", $1, $3); }
    | '+' value %prec UNARY  { $$ = $2; }
    | '-' value %prec UNARY  { $$ = build_negative(parser, @1, $2); }
    | '~' value %prec UNARY  { $$ = OPERATOR(@1, "~", $2); }
    ;

primary
    : literal
    | interval
    | call
    | name                             { $$ = build_column(parser, $1); }
    | primary '.' name                 { $$ = build_member(parser, $1, $3); }
    | primary '[' expression ']'       { $$ = OPERATOR(@2, "index", $1, $3); }
    | '(' expressions ')'              { $$ = build_parentheses(parser, @1, $2); }
    | '[' arguments ']'                { $$ = build_call(parser, @1, "array", $2); }
    | nested_query %prec OUTERMOST     { $$ = build_subquery(parser, AST_SUBQUERY, @1, NULL, $1); }
    | EXISTS nested_query              { $$ = build_subquery(parser, AST_EXISTS, @1, NULL, $2); }
    | CAST '(' expression AS type ')'  { $$ = build_cast(parser, @1, $3, $5); }
    | whens END
    | whens ELSE expression END        { $$ = build_add_argument(parser, $1, $3); }
    ;

whens
    : CASE WHEN expression THEN expression            { $$ = OPERATOR(@1, "case", $3, $5); }
    | CASE expression WHEN expression THEN expression { $$ = OPERATOR(@1, "case_of", $2, $4, $6); }
    | whens WHEN expression THEN expression { $$ = build_add_argument(parser, build_add_argument(parser, $1, $3), $5); }
    ;

call
    : plain_call filter over                { $$ = build_suffix(parser, $1, (CallSuffix){false, $2, $3}); }
    | plain_call LATE_IGNORE NULLS over     { $$ = build_suffix(parser, $1, (CallSuffix){true, NULL, $4}); }
    | plain_call LATE_RESPECT NULLS over    { $$ = build_suffix(parser, $1, (CallSuffix){false, NULL, $4}); }
    | name '(' expression TO NAME ')'       { $$ = build_floor(parser, $1, $3, literal_name(parser, @5)); }
    | name '(' expression FROM expression ')'                { $$ = build_from_function(parser, $1, $3, $5, NULL); }
    | name '(' expression FROM expression FOR expression ')' { $$ = build_from_function(parser, $1, $3, $5, $7); }
    | LIKE '(' arguments ')'                { $$ = build_call(parser, @1, "like", $3); }
    | rlike '(' arguments ')'               { $$ = build_call(parser, @1, "rlike", $3); }
    ;
plain_call
    : name '(' ')'                         { $$ = build_function(parser, $1, false, (AstExpressions){0}); }
    | name '(' some_arguments null_treatment ')'
        { $$ = build_suffix(parser, build_function(parser, $1, false, $3), (CallSuffix){.ignores_nulls = $4}); }
    | name '(' ALL some_arguments ')'      { $$ = build_function(parser, $1, false, $4); }
    | name '(' DISTINCT some_arguments ')' { $$ = build_function(parser, $1, true, $4); }
    ;
null_treatment: %empty { $$ = false; } | RESPECT NULLS { $$ = false; } | IGNORE NULLS { $$ = true; } ;
filter: %empty { $$ = NULL; } | FILTER '(' WHERE expression ')' { $$ = $4; } ;

arguments: %empty { $$ = (AstExpressions){0}; } | some_arguments ;
some_arguments: argument { START($$, $1); } | some_arguments ',' argument { $$ = $1; APPEND($$, $3); } ;
argument: expression | star ;
star: '*' { $$ = build_star(parser, @1, NULL); } | primary '.' '*' { $$ = build_star(parser, @1, $1); } ;

literal
    : number           { $$ = literal_number(parser, @1); }
    | strings
        { $$ = literal_constant(parser, @1, type_of(TYPE_STRING), (Value){.text = literal_text(parser, @1)}); }
    | NULL             { $$ = literal_constant(parser, @1, type_of(TYPE_VOID), VALUE_NULL); }
    | truth
    | DATE STRING      { $$ = literal_moment(parser, @1, TYPE_DATE, @2); }
    | TIMESTAMP STRING { $$ = literal_moment(parser, @1, TYPE_TIMESTAMP, @2); }
    ;
truth
    : TRUE  { $$ = literal_constant(parser, @1, type_of(TYPE_BOOLEAN), (Value){.integer = 1}); }
    | FALSE { $$ = literal_constant(parser, @1, type_of(TYPE_BOOLEAN), (Value){.integer = 0}); }
    ;
number: INTEGER | NUMBER ;
strings: STRING | strings STRING ;
string: STRING { $$ = literal_string(parser, @1); } ;

interval
    : INTERVAL amount NAME         { $$ = literal_interval(parser, @1, @2, @3, (Span){0}); }
    | INTERVAL STRING NAME TO NAME { $$ = literal_interval(parser, @1, @2, @3, @5); }
    | INTERVAL STRING NAME %prec OUTERMOST { $$ = literal_interval(parser, @1, @2, @3, (Span){0}); }
    | AMOUNT NAME %prec OUTERMOST  { $$ = literal_interval(parser, @1, @1, @2, (Span){0}); }
    | AMOUNT NAME TO NAME          { $$ = literal_interval(parser, @1, @1, @2, @4); }
    | INTERVAL '(' expression ')' NAME
        { $$ = OPERATOR(@1, "*", literal_unit(parser, @5), build_cast(parser, @2, $3, type_of(TYPE_BIGINT))); }
    ;
amount: number | '-' number | '+' number ;

/* Names */

table_name: name | name '.' name { $$ = (AstName){$1.name, $3.name, $1.position}; } ;
column_names: %empty { $$ = (AstNames){0}; } | name_list ;
name_list: '(' names ')' { $$ = $2; } ;
names: name { START($$, $1); } | names ',' name { $$ = $1; APPEND($$, $3); } ;

name: bare_name | clause_keyword { $$ = literal_name(parser, @1); } ;
bare_name: NAME { $$ = literal_name(parser, @1); } | soft_keyword { $$ = literal_name(parser, @1); } ;

clause_keyword: COLUMN | EXCEPT | FILTER | INTERSECT | LIMIT | MINUS | OVER | REPEATABLE | TO | USING | WINDOW ;

soft_keyword
    : ADD | AFTER | ALTER | ANALYZE | ASC | BUCKET | BUCKETS | CASCADE | CHANGE | CLUSTERED | COLLECTION | COLUMNS
    | COMMENT | COMPACT | COMPUTE | CONCATENATE | COPY | CREATE | CUBE | CURRENT | DATA | DATABASE | DATABASES
    | DBPROPERTIES | DEFINED | DELIMITED | DESC | DESCRIBE | DIRECTORY | DISABLE | DROP | ENABLE | END | ENFORCED
    | ESCAPED | EXIT | EXPLAIN | EXTENDED | EXTERNAL | FIELDS | FILEFORMAT | FILES | FIRST | FOLLOWING | FOR | FORMAT
    | FORMATTED | FUNCTION | FUNCTIONS | INPATH | INPUTFORMAT | ITEMS | KEY | KEYS | LAST | LINES | LOAD | LOCAL
    | LOCATION | MAP | MODEL | MODELS | MSCK | NORELY | NOSCAN | NOVALIDATE | NULLS | OF | OFFSET | OPTIONS | OUT
    | OUTER | OUTPUTFORMAT | OVERWRITE | PARTITIONED | PARTITIONS | PERCENT | PRECEDING | PRECISION | PROFILE | PURGE
    | QUIT | RANGE | REFERENCES | RELY | RENAME | REPAIR | REPLACE | RESTRICT | ROLLUP | ROW | ROWS | SCHEMA | SCHEMAS
    | SERDE | SERDEPROPERTIES | SET | SETS | SHOW | SKEWED | SORTED | STATISTICS | STORED | SYNC | TABLES
    | TBLPROPERTIES | TEMPORARY | TERMINATED | TRUNCATE | UNBOUNDED | UNSET | USE | VALIDATE | VIEW | VIEWS
    ;

%%

const char *grammar_token_name(int token) {
    return yysymbol_name(YYTRANSLATE(token));
}

static int yyreport_syntax_error(const yypcontext_t *context, Parser *parser) {
    yysymbol_kind_t symbols[YYNTOKENS];
    int count = yypcontext_expected_tokens(context, symbols, YYNTOKENS);
    if (parser->has_failed)
        return 0;
    parser->expected = pool_array(parser->pool, const char *, YYNTOKENS);
    for (int i = 0; i < count; i++)
        parser->expected[parser->expected_count++] = yysymbol_name(symbols[i]);
    return 0;
}
