# The programs that the benchmark drives. They are built on request, by the target `bench`.

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_custom_target(bench)

function(add_bench_program name source)
  add_executable(bench-${name} ${source})
  target_link_libraries(bench-${name} PRIVATE ${ARGN})
  add_dependencies(bench bench-${name})
endfunction()

add_library(driver OBJECT drivers/command.c drivers/generate.c drivers/input.c drivers/main.c)
target_link_libraries(driver PUBLIC io internals)
add_bench_program(antidiag "drivers/antidiag.c;drivers/check.c" driver)
add_bench_program(time time.c)

find_library(PARASAIL parasail)
if(PARASAIL)
  add_bench_program(parasail drivers/parasail.c driver ${PARASAIL})
endif()

find_library(WFA wfa2)
find_path(WFA_HEADERS wavefront/wavefront_align.h PATH_SUFFIXES wfa2lib)
if(WFA AND WFA_HEADERS)
  add_bench_program(wfa drivers/wfa.c driver ${WFA})
  target_include_directories(bench-wfa SYSTEM PRIVATE ${WFA_HEADERS})
endif()

find_library(EDLIB edlib)
if(EDLIB)
  add_bench_program(edlib drivers/edlib.c driver ${EDLIB})
endif()

if(ANTIDIAG_CUDA)
  add_bench_program(companions companions.cu internals)
endif()
