# libantidiag. Its parts are object libraries, so that tests can reach their insides:
#   base     what the front ends use too; it has no state, so a second copy is harmless
#   host     everything else in C
#   backend  the CUDA kernels and runtime, or the stand-in that reports their absence

# Writes a {"NAME", "text"} row for each built-in matrix.
function(embed_matrices output)
  glob_sources(files data/matrices/*)
  list(FILTER files EXCLUDE REGEX "\\.md$")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  set(rows "")
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME name)
    file(READ ${file} text)
    string(REGEX REPLACE "([\\\"?])" "\\\\\\1" text "${text}")
    string(REPLACE "\n" "\\n\"\n \"" text "${text}")
    string(APPEND rows "{\"${name}\",\n \"${text}\"},\n")
  endforeach()
  file(CONFIGURE OUTPUT ${output} CONTENT "@rows@" @ONLY)
endfunction()

# Compiles the vector kernels for one instruction set.
function(add_instruction_set name)
  glob_sources(sources src/cpu/kernels/*.c)
  string(TOUPPER ${name} macro)
  add_library(${name} OBJECT ${sources})
  target_compile_definitions(${name} PRIVATE SIMD_${macro})
  target_compile_options(${name} PRIVATE ${ARGN})
  if(ANTIDIAG_FUZZ) # no fuzzer aligns
    target_compile_options(${name} PRIVATE -O0 -fno-sanitize=all)
  endif()
  set(host_objects ${host_objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

# Links `parts` into a shared library that exports the public API alone.
function(add_shared_library name parts)
  set(exports ${PROJECT_SOURCE_DIR}/packaging/exports.map)
  add_library(${name} SHARED)
  target_link_libraries(${name} PRIVATE ${parts})
  target_link_options(${name} PRIVATE LINKER:--version-script=${exports} LINKER:-z,noexecstack)
  set_target_properties(${name} PROPERTIES LINK_DEPENDS ${exports})
endfunction()

embed_matrices(${PROJECT_BINARY_DIR}/generated/matrices.inc)
glob_sources(sources src/base/*.c)
add_library(base OBJECT ${sources})
glob_sources(sources src/core/*.c src/cpu/*.c src/device/*.c src/gpu/*.c
             src/compute/*.c src/shortcuts/*.c src/runtime/*.c src/pairs/*.c
             src/seeds/*.c src/search/*.c src/hits/*.c src/variants/*.c src/api/*.c)
add_library(host OBJECT ${sources})
target_include_directories(host PRIVATE ${PROJECT_BINARY_DIR}/generated)
add_compile_definitions(ANTIDIAG_VERSION="${PROJECT_VERSION}")
set(host_objects $<TARGET_OBJECTS:base> $<TARGET_OBJECTS:host>)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_instruction_set(sse41 -msse4.1)
  add_instruction_set(avx2 -mavx2)
  add_instruction_set(avx512 -mavx512f -mavx512bw -mavx512vl)
  add_instruction_set(avx512_intel -mavx512f -mavx512bw -mavx512vl)
elseif(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  add_instruction_set(neon)
endif()

set(system_libraries Threads::Threads m)
if(ANTIDIAG_CUDA)
  glob_sources(sources cuda/*.cu)
  set(runtime ${CUDART})
  set(runtime_notice ${PROJECT_SOURCE_DIR}/packaging/cudart.txt)
  list(APPEND system_libraries stdc++ ${CMAKE_DL_LIBS} rt)
else()
  glob_sources(sources src/device/absent/*.c)
  set(runtime "")
endif()
add_library(backend OBJECT ${sources})
target_include_directories(backend PRIVATE cuda)
target_compile_definitions(backend PRIVATE $<$<BOOL:${ANTIDIAG_JITTER}>:ANTIDIAG_JITTER>)
set(library_objects ${host_objects} $<TARGET_OBJECTS:backend>)

# Objects rather than an archive, from which the linker would silently take one of two namesakes.
add_library(internals INTERFACE)
target_sources(internals INTERFACE ${library_objects})
target_link_libraries(internals INTERFACE ${runtime} ${system_libraries})
