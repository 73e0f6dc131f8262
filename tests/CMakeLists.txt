pkg_check_modules(CUNIT REQUIRED IMPORTED_TARGET cunit)

# A test program sees the private headers. The further arguments are its sources.
function(skep_test_program name)
  add_executable(${name} ${ARGN})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(${name} PRIVATE skep_library)
endfunction()

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*_test.c)
foreach(source ${unit_tests})
  get_filename_component(name ${source} NAME_WE)
  skep_test_program(${name} ${source} unit/main.c)
  target_link_libraries(${name} PRIVATE PkgConfig::CUNIT)
  add_test(NAME unit.${name} COMMAND ${name})
endforeach()

skep_test_program(function_reference function_reference.c)
add_test(NAME docs.functions COMMAND function_reference ${PROJECT_SOURCE_DIR}/docs/functions.md)

add_subdirectory(sql)
add_subdirectory(fuzz)

# The distribution's Python comes before others on the PATH, because it is the one that has h5py.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python3 3.10 REQUIRED COMPONENTS Interpreter)

# Each test_NAME.py drives the program from outside. Those under long/ need Slurm, namespaces or a browser.
foreach(kind program long)
  file(GLOB scripts CONFIGURE_DEPENDS ${kind}/test_*.py)
  foreach(script ${scripts})
    get_filename_component(module ${script} NAME_WE)
    string(REGEX REPLACE "^test_" "${kind}." name ${module})
    add_test(NAME ${name} COMMAND Python3::Interpreter -m unittest ${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/${kind})
    set_tests_properties(${name} PROPERTIES LABELS ${kind} TIMEOUT 900
                         ENVIRONMENT "SKEP=${PROJECT_BINARY_DIR}/skep;PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/program")
  endforeach()
endforeach()
