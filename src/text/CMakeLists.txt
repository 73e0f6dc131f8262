find_library(CSV_LIBRARY csv REQUIRED)
find_path(SIMDE_INCLUDE_DIR simde/x86/avx2.h REQUIRED)
pkg_check_modules(TEXT_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL zlib libpcre2-8)
skep_folder(text ${CSV_LIBRARY} PkgConfig::TEXT_LIBRARIES)
target_include_directories(skep_text SYSTEM PRIVATE ${SIMDE_INCLUDE_DIR})

# No vector crosses a call between files, so the note that their calling convention differs says nothing.
target_compile_options(skep_text PRIVATE -Wno-psabi)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set(avx2 -mavx2 -mbmi -mbmi2 -mpopcnt -mpclmul)
  set_source_files_properties(kernels_avx2.c PROPERTIES COMPILE_OPTIONS "${avx2}")
  set_source_files_properties(kernels_avx512.c PROPERTIES COMPILE_OPTIONS "${avx2};-mavx512bw;-mavx512vl;-mavx512vbmi2")
endif()
