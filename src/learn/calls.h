/* The table functions ML.*, which apply a model or describe it. */
#pragma once

#include "learn/inputs.h"

typedef struct ModelCall {
    const Host *host;
    const char *name; /* the model's, for messages */
    const Model *model;
    const Feed *feed; /* if the function takes rows */
    double threshold; /* a greater probability predicts the positive class; NaN if the function takes none */
    /* Set by bind(). */
    Inputs inputs;
    size_t width;
    Field *columns;
} ModelCall;

typedef struct ModelFunction {
    const char *name;
    bool takes_rows;
    bool takes_threshold;
    bool keeps_rows; /* gives about as many as it takes */
    /* Local. Checks the call, and gives it its columns. */
    bool (*bind)(ModelCall *call, Error *error);
    /* Collective. Pushes the result into each rank's sink. The caller ends the last stage, and agrees on the outcome.
     */
    bool (*run)(const ModelCall *call, Sink *sink, Error *error);
} ModelFunction;

/* Ends with a function that has no name. */
const ModelFunction *model_functions(void);
