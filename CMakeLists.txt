cmake_minimum_required(VERSION 3.20)
project(skep VERSION 0.1.0 DESCRIPTION "HiveQL on MPI" LANGUAGES C)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
option(SKEP_WERROR "Treat compiler warnings as errors" OFF)
option(SKEP_FUZZ "Build the libFuzzer programs, with Clang. The rest of such a build ignores checksums." OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_definitions(_GNU_SOURCE SKEP_VERSION="${PROJECT_VERSION}")
# Fused multiply-add would make results depend on which variant of a loop the processor runs.
add_compile_options(-Wall -Wextra -Wconversion -ffp-contract=off $<$<BOOL:${SKEP_WERROR}>:-Werror>)
if(SKEP_FUZZ)
  add_compile_definitions(FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
  # An empty Text may have no address, and Clang's check of pointer arithmetic would object to NULL + 0.
  add_compile_options(-fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow)
endif()

find_package(PkgConfig REQUIRED)
pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0>=2.68)
# xxHash is used through its header alone, so that short keys are hashed inline.
pkg_check_modules(XXHASH REQUIRED libxxhash>=0.8)
include_directories(SYSTEM ${XXHASH_INCLUDE_DIRS})

add_subdirectory(src)

include(CTest)
if(BUILD_TESTING)
  add_subdirectory(tests)
endif()

add_subdirectory(src/package)
