find_package(ZLIB REQUIRED)
skep_folder(session ${ZLIB_LIBRARIES})
target_include_directories(skep_session SYSTEM PRIVATE ${ZLIB_INCLUDE_DIRS})
