#include "unit.h"

#include <CUnit/Basic.h>

int main(int argc, char **argv) {
    CU_SuiteInfo suites[] = {{.pName = argc > 0 ? argv[0] : "unit", .pTests = unit_tests}, CU_SUITE_INFO_NULL};
    if (CU_initialize_registry() != CUE_SUCCESS || CU_register_suites(suites) != CUE_SUCCESS)
        return 1;
    CU_basic_run_tests();
    unsigned failures = CU_get_number_of_failures();
    CU_cleanup_registry();
    return failures > 0;
}
