# The Python package. scikit-build-core installs its binaries into a wheel. A build with the tests
# lays it out in build/python, if Python's headers are there.

if(SKBUILD)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
elseif(ANTIDIAG_TESTS AND ANTIDIAG_PROGRAM)
  # The distribution's Python comes first, since its packages hold Biopython and numpy.
  find_program(Python_EXECUTABLE python3 HINTS /usr/bin)
  find_package(Python 3.10 QUIET COMPONENTS Interpreter Development.Module)
endif()
if(NOT Python_FOUND)
  return()
endif()

glob_sources(sources python/extension/*.c)
add_library(extension OBJECT ${sources})
target_include_directories(extension SYSTEM PRIVATE ${Python_INCLUDE_DIRS})
# A free-threaded Python lacks the stable ABI, and turns its GIL on for this module.
if(SKBUILD_SABI_COMPONENT OR NOT SKBUILD)
  target_compile_definitions(extension PRIVATE Py_LIMITED_API=0x030A0000)
endif()
# Python's slots hold functions as `void *`, which POSIX allows and ISO C does not.
target_compile_options(extension PRIVATE -Wno-pedantic)

# Adds the target NAME-package, which lays out the package over these parts of the library in
# build/NAME. The module and the program share that library, so the GPU code is there only once.
function(add_python_package name parts)
  set(folder ${PROJECT_BINARY_DIR}/${name}/antidiag)
  add_shared_library(${name}-library ${parts})
  add_library(${name}-module MODULE $<TARGET_OBJECTS:extension>)
  target_link_libraries(${name}-module PRIVATE base ${name}-library Threads::Threads m)
  set_target_properties(${name}-library PROPERTIES OUTPUT_NAME antidiag-python)
  set_target_properties(${name}-module PROPERTIES OUTPUT_NAME _native PREFIX "" SUFFIX .abi3.so
                                                  INSTALL_RPATH $ORIGIN)
  set_target_properties(${name}-library ${name}-module PROPERTIES
                        LIBRARY_OUTPUT_DIRECTORY ${folder})
  add_custom_target(${name}-package DEPENDS ${name}-module)

  file(MAKE_DIRECTORY ${folder})
  glob_sources(files python/antidiag/*.py python/antidiag/*.pyi python/antidiag/py.typed)
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME file_name)
    file(CREATE_LINK ${file} ${folder}/${file_name} SYMBOLIC COPY_ON_ERROR)
  endforeach()
endfunction()

add_python_package(python internals)
set_target_properties(python-library PROPERTIES LINKER_LANGUAGE C)
if(SKBUILD)
  set_target_properties(python-module PROPERTIES SUFFIX .${SKBUILD_SOABI}.so)
  install(TARGETS python-library python-module DESTINATION antidiag)
  install(FILES ${runtime_notice} DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
endif()

if(SKBUILD AND ANTIDIAG_PROGRAM)
  add_executable(python-program)
  target_link_libraries(python-program PRIVATE cli io base python-library)
  set_target_properties(python-program PROPERTIES OUTPUT_NAME antidiag LINKER_LANGUAGE C
                        INSTALL_RPATH $ORIGIN/.. RUNTIME_OUTPUT_DIRECTORY program)
  add_dependencies(python-package python-program)
  install(TARGETS python-program DESTINATION antidiag/bin)
  install(PROGRAMS launcher.py DESTINATION ${SKBUILD_SCRIPTS_DIR} RENAME antidiag)
endif()
if(ANTIDIAG_NOTICES) # a folder with those of the libraries that are linked in
  install(DIRECTORY ${ANTIDIAG_NOTICES}/ DESTINATION ${SKBUILD_METADATA_DIR}/licenses)
endif()
