# The tests of vector and threaded code, without Criterion.

glob_sources(sources tests/support/*.c)
add_library(support STATIC runner.c ${sources})
target_include_directories(support PUBLIC . ..)
target_compile_definitions(support PUBLIC ANTIDIAG_SOURCE="${PROJECT_SOURCE_DIR}")

function(add_suite name)
  glob_sources(sources ${ARGN})
  if(NOT sources)
    return()
  endif()
  add_executable(test-${name} ${sources})
  target_link_libraries(test-${name} PRIVATE support internals)
  add_test(NAME ${name} COMMAND test-${name})
endfunction()

add_suite(conformance tests/conformance/*.c)
add_suite(cpu tests/cpu/*.c)
add_suite(companions tests/companions/*.c)
add_suite(hits tests/hits/*.c)
add_suite(shortcuts tests/shortcuts/*.c)
add_suite(threads tests/api/contexts.c tests/core/workers.c)
