# What `cmake --install` and CPack deliver. Each installed file finds the others from its own place.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)
find_package(MPI REQUIRED COMPONENTS C)

set_target_properties(skep PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS skep)

# The installed library is one object in which only skep_* is global, so no name clashes with a user's program.
add_custom_command(
  OUTPUT libskep.a
  COMMAND ${CMAKE_LINKER} -r -o skep.o --whole-archive $<TARGET_FILE:skep_library>
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=skep_* skep.o
  COMMAND ${CMAKE_AR} rcs libskep.a skep.o
  BYPRODUCTS skep.o
  DEPENDS skep_library
  VERBATIM)
add_custom_target(skep_public_library ALL DEPENDS libskep.a)

# The libraries that it was built against, as files and flags.
get_target_property(linked skep_library LINK_LIBRARIES)
foreach(item ${linked})
  if(TARGET ${item})
    get_target_property(item ${item} INTERFACE_LINK_LIBRARIES)
  endif()
  if(item AND NOT item MATCHES "^::@")
    list(APPEND dependencies ${item})
  endif()
endforeach()
list(TRANSFORM dependencies PREPEND -l REGEX "^[a-z0-9_]+$")
foreach(item ${dependencies})
  get_filename_component(folder ${item} DIRECTORY)
  if(folder AND NOT folder IN_LIST CMAKE_C_IMPLICIT_LINK_DIRECTORIES)
    list(APPEND run_paths -Wl,-rpath,${folder})
  endif()
endforeach()
list(REMOVE_DUPLICATES run_paths)
string(JOIN " " dependency_flags ${dependencies} ${run_paths})

set(cmake_folder ${CMAKE_INSTALL_LIBDIR}/cmake/skep)
set(data_folder ${CMAKE_INSTALL_DATADIR}/skep)
configure_package_config_file(skep-config.cmake.in skep-config.cmake INSTALL_DESTINATION ${cmake_folder}
                              PATH_VARS CMAKE_INSTALL_LIBDIR CMAKE_INSTALL_INCLUDEDIR)
write_basic_package_version_file(skep-config-version.cmake COMPATIBILITY SameMinorVersion)
file(RELATIVE_PATH pkgconfig_to_include ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(skep.pc.in skep.pc @ONLY)
file(RELATIVE_PATH module_to_prefix ${CMAKE_INSTALL_FULL_DATADIR}/modulefiles/skep ${CMAKE_INSTALL_PREFIX})
configure_file(module.in module @ONLY)

set(made ${CMAKE_CURRENT_BINARY_DIR})
install(FILES ${made}/libskep.a TYPE LIB)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/skep TYPE INCLUDE)
install(FILES ${made}/skep-config.cmake ${made}/skep-config-version.cmake DESTINATION ${cmake_folder})
install(FILES ${made}/skep.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)
install(FILES ${made}/module DESTINATION ${CMAKE_INSTALL_DATADIR}/modulefiles/skep RENAME ${PROJECT_VERSION})
install(FILES ${PROJECT_SOURCE_DIR}/docs/skep.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC PATTERN skep.1 EXCLUDE)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/jobs ${PROJECT_SOURCE_DIR}/slurm ${PROJECT_SOURCE_DIR}/data
        DESTINATION ${data_folder} USE_SOURCE_PERMISSIONS PATTERN demo EXCLUDE)

if(BUILD_TESTING)
  add_executable(embed_example ${PROJECT_SOURCE_DIR}/docs/examples/embed/embed.c)
  target_link_libraries(embed_example PRIVATE skep_library MPI::MPI_C)
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The skep maintainers" CACHE STRING "The Maintainer field of the package")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "openmpi-bin, tzdata" CACHE STRING "What the package needs besides shared libraries")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "slurm-client, hdf5-tools")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "A columnar SQL engine that runs Hive scripts on one machine or under Slurm.")
include(CPack)
