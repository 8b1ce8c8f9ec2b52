# The libraries as users link them, what `cmake --install` lays down, and the packages.

include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

add_shared_library(shared internals)
set_target_properties(shared PROPERTIES SOVERSION 2 EXPORT_NAME antidiag)

# Visibility means nothing inside an archive. So all objects and the CUDA runtime become one object,
# in which every name but the API's is made local and cannot clash with a user's.
set(merged ${PROJECT_BINARY_DIR}/antidiag.o)
add_custom_command(OUTPUT ${merged} DEPENDS shared ${library_objects} COMMAND_EXPAND_LISTS VERBATIM
  COMMAND ${CMAKE_LINKER} -r --force-group-allocation -o ${merged} "${library_objects}" ${runtime}
  COMMAND ${CMAKE_OBJCOPY} --wildcard --keep-global-symbol=adiag_* ${merged})
add_library(static STATIC ${merged})
target_link_libraries(static INTERFACE ${system_libraries})
set_target_properties(static PROPERTIES EXPORT_NAME antidiag_static)

set_target_properties(shared static PROPERTIES OUTPUT_NAME antidiag LINKER_LANGUAGE C)
install(TARGETS shared static EXPORT antidiag INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/antidiag TYPE INCLUDE)
# All that `cmake --install` needs, without the tests.
add_custom_target(installable DEPENDS shared static)

set(package_files ${CMAKE_INSTALL_LIBDIR}/cmake/antidiag)
write_basic_package_version_file(antidiag-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT antidiag NAMESPACE antidiag:: FILE antidiag-targets.cmake
        DESTINATION ${package_files})
install(FILES packaging/antidiag-config.cmake ${PROJECT_BINARY_DIR}/antidiag-config-version.cmake
        DESTINATION ${package_files})

# The pkg-config file finds the headers from its own place, so a tarball works wherever it is put.
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR}
     ${CMAKE_INSTALL_FULL_INCLUDEDIR})
set(private_libraries ${system_libraries})
list(TRANSFORM private_libraries REPLACE Threads::Threads pthread)
list(JOIN private_libraries " -l" private_libraries)
configure_file(packaging/antidiag.pc.in antidiag.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/antidiag.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(FILES LICENSE TYPE DOC RENAME copyright)
install(FILES ${runtime_notice} TYPE DOC)
if(TARGET antidiag)
  configure_file(packaging/antidiag.1.in frame.1 @ONLY)
  add_custom_command(OUTPUT antidiag.1 DEPENDS antidiag frame.1 packaging/manual.sh VERBATIM
    COMMAND sh ${PROJECT_SOURCE_DIR}/packaging/manual.sh $<TARGET_FILE:antidiag> frame.1 antidiag.1)
  add_custom_target(manual ALL DEPENDS antidiag.1)
  add_dependencies(installable manual)
  install(TARGETS antidiag)
  install(FILES ${PROJECT_BINARY_DIR}/antidiag.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
  install(FILES packaging/completion.bash RENAME antidiag
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  install(DIRECTORY data/ workflow DESTINATION ${CMAKE_INSTALL_DATADIR}/antidiag
          PATTERN __pycache__ EXCLUDE)
  install(DIRECTORY docs TYPE DOC)
  install(FILES README.md TYPE DOC)
endif()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_FILE_NAME antidiag-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "the antidiag authors")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "Smith-Waterman and Needleman-Wunsch alignment and database search, with one answer
on every engine. The program, the C library and its headers.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
