/* The one source of the kernels. Define KERNELS as the name of the table, then include this. */
#pragma once

#include "text/kernels_numbers.h"
#include "text/kernels_scan.h"
#include "text/kernels_strings.h"

const Kernels KERNELS = {scan, integers, reals, check_utf8, arrays};
