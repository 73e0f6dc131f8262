/* Each NAME_test.c is a program of its own. It defines `unit_tests`, which main.c runs. */
#pragma once

#include <CUnit/CUnit.h>

/* Ends with CU_TEST_INFO_NULL. */
extern CU_TestInfo unit_tests[];

#define UNIT_TEST(function)                                                                                            \
    { #function, function }
