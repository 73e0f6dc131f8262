pkg_check_modules(FUNCTION_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libpcre2-8 libdeflate nettle)
skep_folder(function PkgConfig::FUNCTION_LIBRARIES)
