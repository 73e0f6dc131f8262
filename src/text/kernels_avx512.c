/* The build compiles this file alone with AVX-512 switched on. */
#define KERNELS KERNELS_AVX512
#include "text/kernels_template.h"
