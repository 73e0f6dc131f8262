/* The runners of all statements, by the file that holds them. A new statement needs a line here and one in the table
 * of dispatch.c. */
#pragma once

#include "session/task.h"

StatementRunner query_select, query_explain, query_describe;

StatementRunner profile_table;

StatementRunner insert_rows;

StatementRunner load_data;

StatementRunner copy_into;

StatementRunner database_use, database_create, database_alter, database_drop;

StatementRunner create_table, create_view;

StatementRunner drop_table, drop_view, drop_model, drop_partitions, drop_rows;

StatementRunner alter_rename, alter_add_columns, alter_replace_columns, alter_change_column, alter_set_properties,
    alter_unset_properties, alter_set_format, alter_set_location;

StatementRunner partitions_add, partitions_rename, partitions_repair, partitions_concatenate, partitions_analyze;

StatementRunner show_databases, show_tables, show_functions, show_columns, show_partitions, show_files, show_properties;

StatementRunner describe_table, describe_database, describe_function;

StatementRunner show_create;

StatementRunner models_create, models_describe;

StatementRunner command_set, command_reset, command_source, command_quit, command_resource, command_create_function,
    command_drop_function, command_shell;
