# The tests of vector and threaded code, without Criterion.

glob_sources(sources tests/support/*.c)
add_library(support STATIC runner.c ${sources})
target_include_directories(support PUBLIC . ..)
target_compile_definitions(support PUBLIC ANTIDIAG_SOURCE="${PROJECT_SOURCE_DIR}")

# The oracles run on one thread, and watching them would take most of the time.
if(ANTIDIAG_SANITIZE STREQUAL thread)
  glob_sources(oracles tests/support/reference.c tests/support/oracle.c tests/hits/recursion.c)
  set_source_files_properties(${oracles} PROPERTIES COMPILE_OPTIONS -fno-sanitize=thread)
endif()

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
