find_library(LBFGS_LIBRARY lbfgs REQUIRED)
skep_folder(learn ${LBFGS_LIBRARY})

# Moving draws follows one small index after another, and is slower when those are shuffled through vector registers.
set_source_files_properties(forest.c PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
