# The toolchain file of `./dev wheel`: conda-forge's compilers in $WHEEL_TOOLS, whose system root
# has glibc 2.28 and the static libraries that ./dev copied there.
set(CMAKE_SYSROOT $ENV{WHEEL_TOOLS}/x86_64-conda-linux-gnu/sysroot)
set(CMAKE_C_COMPILER $ENV{WHEEL_TOOLS}/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CUDA_HOST_COMPILER $ENV{WHEEL_TOOLS}/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_LIBRARY_ARCHITECTURE x86_64-linux-gnu)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_SYSROOT})
set(PKG_CONFIG_ARGN --static)
set(CMAKE_C_STANDARD_LIBRARIES -ldl) # for htslib, whose pkg-config file assumes a newer glibc
