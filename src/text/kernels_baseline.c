#define KERNELS KERNELS_BASELINE
#include "text/kernels_template.h"

const Kernels *kernels_choose(void) {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("pclmul"))
        return &KERNELS_AVX2;
#endif
    return &KERNELS_BASELINE;
}
