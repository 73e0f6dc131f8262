/* The build compiles this file alone with AVX2 switched on. */
#define KERNELS KERNELS_AVX2
#include "text/kernels_template.h"
