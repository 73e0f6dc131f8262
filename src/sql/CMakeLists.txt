find_package(BISON 3.6 REQUIRED)
find_package(FLEX 2.6 REQUIRED)
bison_target(grammar grammar.y ${CMAKE_CURRENT_BINARY_DIR}/grammar.c DEFINES_FILE ${CMAKE_CURRENT_BINARY_DIR}/grammar.h
             COMPILE_FLAGS -Wall)
flex_target(scanner scanner.l ${CMAKE_CURRENT_BINARY_DIR}/scanner.c)
set_source_files_properties(${BISON_grammar_OUTPUT_SOURCE} ${FLEX_scanner_OUTPUTS}
                            PROPERTIES COMPILE_OPTIONS "-Wno-conversion;-Wno-sign-compare;-Wno-unused-parameter")

skep_folder(sql)
target_sources(skep_sql PRIVATE ${BISON_grammar_OUTPUTS} ${FLEX_scanner_OUTPUTS})
target_include_directories(skep_sql SYSTEM PRIVATE ${PROJECT_BINARY_DIR}/src)
