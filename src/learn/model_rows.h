/* A model as the rows of a table, which is how the warehouse keeps it. Local throughout.
 *
 *   part       name          label     value          weight        first     second
 *   model      its type                slope          intercept
 *   class      label's name  the class
 *   number     the feature             stand-in       weight
 *   string     the feature             stand-in       weight
 *   category   its text                its number                                       (of the last string feature)
 *   tree                                                            root      depth
 *   node                               value                        feature   child
 */
#pragma once

#include "column/stream.h"
#include "learn/model.h"

enum { MODEL_ROWS_WIDTH = 7 };

/* The table's columns, in the model's pool. */
const Field *model_rows_columns(const Model *model);

bool model_rows_write(const Model *model, Sink *sink, Error *error);

/* Fills an empty model from all the rows of a table with these columns. */
bool model_rows_read(Model *model, const Field *columns, size_t width, Source *source, Error *error);
