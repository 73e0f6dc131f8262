find_package(MPI REQUIRED COMPONENTS C)
add_executable(sql_runner runner.c)
target_link_libraries(sql_runner PRIVATE skep_library MPI::MPI_C)

# Open MPI's leave to run as root and on more ranks than cores, and its quickest transport. Other MPIs ignore these.
set(launch_environment OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
                       PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_pml=ob1)

# The further arguments are the runner's.
function(add_sql_test name ranks)
  if(ranks GREATER 1)
    set(launcher ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} ${ranks})
  endif()
  add_test(NAME sql.${name} COMMAND ${launcher} $<TARGET_FILE:sql_runner> ${ARGN})
  set_tests_properties(sql.${name} PROPERTIES LABELS sql TIMEOUT 600 ENVIRONMENT "TZ=UTC;${launch_environment}")
endfunction()

file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(area ${entries})
  file(GLOB files CONFIGURE_DEPENDS ${area}/*.sql)
  if(files)
    add_sql_test(${area}.one_rank 1 ${files})
    add_sql_test(${area}.three_ranks 3 ${files})
    add_sql_test(${area}.tiny.one_rank 1 --tiny ${files})
    add_sql_test(${area}.tiny.two_ranks 2 --tiny ${files})
  endif()
endforeach()

foreach(name allocation_test profile_test)
  add_test(NAME unit.${name}.two_ranks COMMAND ${MPIEXEC_EXECUTABLE} ${MPIEXEC_NUMPROC_FLAG} 2 $<TARGET_FILE:${name}>)
  set_tests_properties(unit.${name}.two_ranks PROPERTIES TIMEOUT 600 ENVIRONMENT "${launch_environment}")
endforeach()
