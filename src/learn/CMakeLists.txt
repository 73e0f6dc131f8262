find_library(LBFGS_LIBRARY lbfgs REQUIRED)
skep_folder(learn ${LBFGS_LIBRARY})
