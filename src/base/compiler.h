/* What skep asks of the compiler beyond C11. */
#pragma once

#include <stdint.h> /* defines __GLIBC__ */

/* Compiles a function for the baseline, AVX2 and AVX-512; the loader picks one. For loops over a whole vector. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && __GNUC__ >= 12
#define VECTORIZED __attribute__((target_clones("arch=x86-64-v4", "arch=x86-64-v3", "default")))
#else
#define VECTORIZED
#endif

/* Marks a loop that callers specialise by passing constants: C's form of a template. */
#define TEMPLATE static inline __attribute__((always_inline))

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define UNUSED __attribute__((unused))
#define PRINTF(format_at, arguments_at) __attribute__((format(printf, format_at, arguments_at)))
