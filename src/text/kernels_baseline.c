#define KERNELS KERNELS_BASELINE
#include "text/kernels_template.h"

const Kernels *kernels_choose(UNUSED size_t builds) {
#ifdef __x86_64__
    if (builds > 2 && __builtin_cpu_supports("avx512vbmi2") && __builtin_cpu_supports("avx512vl"))
        return &KERNELS_AVX512;
    if (builds > 1 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
        __builtin_cpu_supports("pclmul"))
        return &KERNELS_AVX2;
#endif
    return &KERNELS_BASELINE;
}
