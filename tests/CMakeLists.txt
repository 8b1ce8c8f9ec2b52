# Each folder of C files is one Criterion program, and each folder of test_*.py one pytest run.
# Those that use a GPU also run on the emulator, which executes the real kernels on the host.

pkg_check_modules(CRITERION IMPORTED_TARGET criterion)
find_path(RANDOM123 Random123/philox.h)
if(NOT CRITERION_FOUND OR NOT RANDOM123)
  message(STATUS "Criterion or Random123 is not installed: the tests are left out")
  return()
endif()
option(ANTIDIAG_EMULATOR "Also run the GPU tests on the host, through the emulator" ON)
option(ANTIDIAG_FUZZ "Build the libFuzzer targets; needs clang" OFF)
set(ANTIDIAG_FUZZ_SECONDS 5 CACHE STRING "How long CTest runs each fuzzer")
# The distribution's Python comes first, since its packages hold Biopython and numpy.
find_program(ANTIDIAG_PYTHON python3 HINTS /usr/bin REQUIRED)
find_library(PARASAIL parasail)

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(emulated_suites api companions conformance faults gpu hits shortcuts)
include_directories(.)
add_compile_definitions(ANTIDIAG_SOURCE="${PROJECT_SOURCE_DIR}")

# Sets `result` to the names of the folders here that hold a file matching the pattern.
function(folders_with result pattern)
  glob_sources(files tests/*/${pattern})
  list(TRANSFORM files REPLACE ".*/([^/]+)/[^/]+$" "\\1")
  list(REMOVE_DUPLICATES files)
  set(${result} ${files} PARENT_SCOPE)
endfunction()

function(add_emulator)
  glob_sources(emulator_sources tests/emulator/*.cpp)
  glob_sources(kernels cuda/*.cu)
  list(FILTER kernels EXCLUDE REGEX "/runtime\\.cu$")
  set_source_files_properties(${kernels} PROPERTIES LANGUAGE CXX)
  add_library(emulator OBJECT ${emulator_sources} ${kernels})
  target_include_directories(emulator BEFORE PRIVATE emulator ${PROJECT_SOURCE_DIR}/cuda)
  target_compile_definitions(emulator PRIVATE $<$<BOOL:${ANTIDIAG_JITTER}>:ANTIDIAG_JITTER>)
  target_compile_options(emulator PRIVATE -O1 -fno-strict-aliasing -Wno-unknown-pragmas)
  add_library(emulated INTERFACE)
  target_sources(emulated INTERFACE $<TARGET_OBJECTS:emulator> ${host_objects})
  target_link_libraries(emulated INTERFACE ${system_libraries})
  add_executable(antidiag-emulated)
  target_link_libraries(antidiag-emulated PRIVATE cli io emulated)
  if(TARGET python-package)
    add_python_package(python-emulated emulated)
  endif()
endfunction()

function(add_criterion_program name suite library)
  add_executable(test-${name})
  target_link_libraries(test-${name} PRIVATE suite-${suite} support io ${library})
  if(suite STREQUAL faults)
    target_link_options(test-${name} PRIVATE
                        LINKER:--wrap=posix_memalign,--wrap=free,--wrap=pthread_create)
  endif()
  add_test(NAME ${name} COMMAND test-${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
endfunction()

function(add_criterion_suite suite)
  glob_sources(sources tests/${suite}/*.c)
  add_library(suite-${suite} OBJECT ${sources})
  target_link_libraries(suite-${suite} PUBLIC support)
  add_criterion_program(${suite} ${suite} internals)
  set_target_properties(test-${suite} PROPERTIES LINKER_LANGUAGE C)
  if(TARGET emulated AND suite IN_LIST emulated_suites)
    add_criterion_program(${suite}-emulated ${suite} emulated)
    set_tests_properties(${suite}-emulated PROPERTIES ENVIRONMENT ANTIDIAG_REQUIRE_GPU=1
                                                      LABELS emulated)
  endif()
endfunction()

# Sets `result` to the variables with which Python finds and loads the package of this build.
function(package_environment result)
  set(variables PYTHONPATH=${PROJECT_BINARY_DIR}/python)
  if(TARGET emulated)
    list(APPEND variables ANTIDIAG_EMULATED_PACKAGE=${PROJECT_BINARY_DIR}/python-emulated)
  endif()
  # AddressSanitizer must be loaded first. Python itself leaks, so a test watches the memory.
  if(ANTIDIAG_SANITIZE MATCHES address)
    execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                    OUTPUT_VARIABLE sanitizer OUTPUT_STRIP_TRAILING_WHITESPACE)
    list(APPEND variables LD_PRELOAD=${sanitizer} ASAN_OPTIONS=detect_leaks=0 PYTHONMALLOC=malloc)
  endif()
  set(${result} ${variables} PARENT_SCOPE)
endfunction()

function(add_pytest_suite suite)
  set(environment ANTIDIAG=${PROJECT_BINARY_DIR}/antidiag ANTIDIAG_BUILD=${PROJECT_BINARY_DIR}
                  ANTIDIAG_SANITIZE=${ANTIDIAG_SANITIZE})
  if(TARGET emulated)
    list(APPEND environment ANTIDIAG_EMULATED=${PROJECT_BINARY_DIR}/antidiag-emulated)
  endif()
  if(suite STREQUAL python)
    package_environment(variables)
    list(APPEND environment ${variables})
  endif()
  add_test(NAME ${suite}-python WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
           COMMAND ${ANTIDIAG_PYTHON} -B -m pytest -q -rs -p no:cacheprovider --capture=sys
                   tests/${suite})
  set_tests_properties(${suite}-python PROPERTIES ENVIRONMENT "${environment}" LABELS python)
endfunction()

# A fuzzer starts from tests/fuzz/seeds/NAME, if there is one, and keeps what it finds in the
# build folder. Without libFuzzer it is only compiled.
function(add_fuzzer source)
  cmake_path(GET source STEM name)
  if(NOT ANTIDIAG_FUZZ)
    add_library(fuzz-${name} OBJECT ${source})
    target_link_libraries(fuzz-${name} PRIVATE io)
    return()
  endif()
  add_executable(fuzz-${name} ${source})
  target_link_libraries(fuzz-${name} PRIVATE io internals -fsanitize=fuzzer)
  add_dependencies(fuzzers fuzz-${name})
  glob_sources(seeds tests/fuzz/seeds/${name})
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/corpus/${name})
  add_test(NAME fuzz-${name}
           COMMAND fuzz-${name} -max_total_time=${ANTIDIAG_FUZZ_SECONDS} corpus/${name} ${seeds})
  set_tests_properties(fuzz-${name} PROPERTIES LABELS fuzz)
endfunction()

if(ANTIDIAG_EMULATOR)
  enable_language(CXX)
  add_emulator()
endif()

# The program over each library as it is shipped, which links only if the public API is enough.
foreach(library shared static)
  add_executable(antidiag-${library})
  target_link_libraries(antidiag-${library} PRIVATE cli io base ${library})
  set_target_properties(antidiag-${library} PROPERTIES LINKER_LANGUAGE C)
endforeach()

# The program with one dumped cell made wrong, which `matrix --verify` must find.
add_executable(antidiag-planted matrix/planted/plant.c)
target_link_libraries(antidiag-planted PRIVATE cli io internals -Wl,--wrap=adiag_dump)
set_target_properties(antidiag-planted PROPERTIES LINKER_LANGUAGE C)

# tests/release compiles these itself; here they meet the warnings and clang-tidy.
glob_sources(sources tests/release/callers/*.c)
add_library(release-callers OBJECT ${sources})

glob_sources(sources tests/support/*.c)
add_library(support STATIC ${sources})
target_link_libraries(support INTERFACE PkgConfig::CRITERION io $<$<BOOL:${PARASAIL}>:${PARASAIL}>)

folders_with(suites *.c)
list(REMOVE_ITEM suites support fuzz emulator runner)
foreach(suite IN LISTS suites)
  add_criterion_suite(${suite})
endforeach()

folders_with(suites test_*.py)
if(NOT TARGET python-package)
  message(STATUS "Python's headers are not installed: the tests of the module are left out")
  list(REMOVE_ITEM suites python)
endif()
foreach(suite IN LISTS suites)
  add_pytest_suite(${suite})
endforeach()

add_custom_target(fuzzers)
glob_sources(sources tests/fuzz/*.c)
foreach(source IN LISTS sources)
  add_fuzzer(${source})
endforeach()
