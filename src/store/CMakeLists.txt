# Only writing uses HDF5. Its shared library brings some thirty others, which adds 3 ms to every start.
option(HDF5_USE_STATIC_LIBRARIES "Link HDF5 statically" ON)
find_package(HDF5 1.10.5 REQUIRED COMPONENTS C)
pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET GLOBAL libdeflate)

skep_folder(store ${HDF5_C_LIBRARIES} PkgConfig::DEFLATE rt)
target_include_directories(skep_store SYSTEM PRIVATE ${HDF5_C_INCLUDE_DIRS})
target_link_options(skep_library INTERFACE LINKER:--as-needed)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  set_source_files_properties(checksum_avx2.c PROPERTIES COMPILE_OPTIONS -mavx2)
endif()
