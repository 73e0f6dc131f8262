add_library(skep_library STATIC)
set_target_properties(skep_library PROPERTIES OUTPUT_NAME skep LINKER_LANGUAGE C)
target_include_directories(skep_library PUBLIC ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(skep_library PUBLIC PkgConfig::GLIB m)

# Compiles the calling folder's sources as the target skep_NAME and adds them to the library.
# The further arguments are the libraries that only this folder sees.
function(skep_folder name)
  file(GLOB sources CONFIGURE_DEPENDS *.c)
  add_library(skep_${name} OBJECT ${sources})
  target_include_directories(skep_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/include)
  target_link_libraries(skep_${name} PRIVATE PkgConfig::GLIB ${ARGN})
  target_sources(skep_library PRIVATE $<TARGET_OBJECTS:skep_${name}>)
  target_link_libraries(skep_library PRIVATE ${ARGN})
endfunction()

# A folder uses only the folders before it.
foreach(folder base column comm partition sketch text store sql function expression learn plan exec profile session
               generate report cli)
  add_subdirectory(${folder})
endforeach()
