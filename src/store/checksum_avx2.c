/* xxHash picks its loop by the compiler's flags, so the wide one needs a file of its own. */
#include "store/checksum.h"

#ifdef __x86_64__
uint64_t checksum_avx2(const void *bytes, size_t size) {
    return hash_bytes(bytes, size);
}
#endif
