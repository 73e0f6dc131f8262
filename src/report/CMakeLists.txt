option(SKEP_XLSX "Write --format xlsx, if libxlsxwriter is found" ON)
if(SKEP_XLSX)
  pkg_check_modules(XLSXWRITER IMPORTED_TARGET GLOBAL xlsxwriter)
endif()

if(SKEP_XLSX AND XLSXWRITER_FOUND)
  skep_folder(report PkgConfig::XLSXWRITER)
  target_compile_definitions(skep_report PRIVATE HAVE_XLSXWRITER)
else()
  skep_folder(report)
  message(STATUS "Building without libxlsxwriter: --format xlsx is off")
endif()

file(GLOB page_files CONFIGURE_DEPENDS pages/*.html pages/*.css pages/*.js)
find_file(SKEP_CHART_JS chart.min.js PATHS /usr/share/javascript/chart.js DOC "Chart.js 3, for the charts of --report")
if(SKEP_CHART_JS)
  list(APPEND page_files ${SKEP_CHART_JS})
else()
  message(STATUS "Building without Chart.js: the charts of --report are off")
endif()
add_custom_command(
  OUTPUT page_files.c
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=page_files.c -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake
  DEPENDS embed.cmake ${page_files}
  VERBATIM)
target_sources(skep_report PRIVATE page_files.c)

# Only its header is used here. The library brings GnuTLS, which would slow every start, so `explore` loads it itself.
option(SKEP_EXPLORE "Serve skep explore, if libmicrohttpd is found" ON)
if(SKEP_EXPLORE)
  pkg_check_modules(MICROHTTPD libmicrohttpd>=0.9.73)
endif()
if(SKEP_EXPLORE AND MICROHTTPD_FOUND)
  target_include_directories(skep_report SYSTEM PRIVATE ${MICROHTTPD_INCLUDE_DIRS})
  target_compile_definitions(skep_report PRIVATE HAVE_MICROHTTPD MICROHTTPD_FOLDER="${MICROHTTPD_LIBDIR}")
  target_link_libraries(skep_library PRIVATE ${CMAKE_DL_LIBS})
else()
  message(STATUS "Building without libmicrohttpd: skep explore is off")
endif()
