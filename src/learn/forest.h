/* Random forests on binned features. The same rows and options give the same trees on any number of ranks. */
#pragma once

#include "learn/examples.h"

/* Collective. Completes the examples' model, and uses their rows up. Fails on all ranks alike. */
bool forest_train(const Host *host, Examples *examples, const ModelOptions *options, Error *error);
