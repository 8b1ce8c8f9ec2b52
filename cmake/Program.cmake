# The command line, over the readers and writers.

pkg_check_modules(FORMATS REQUIRED IMPORTED_TARGET htslib zlib liblzma libzstd libpng)
find_package(BZip2 REQUIRED)

glob_sources(sources src/io/*.c src/io/*/*.c)
add_library(io STATIC ${sources})
target_link_libraries(io PUBLIC PkgConfig::FORMATS BZip2::BZip2 Threads::Threads m)

glob_sources(sources src/cli/*.c src/pipeline/*.c)
add_library(cli OBJECT ${sources})
target_link_libraries(cli PUBLIC io)

add_executable(antidiag)
target_link_libraries(antidiag PRIVATE cli io internals)
set_target_properties(antidiag PROPERTIES LINKER_LANGUAGE C)
