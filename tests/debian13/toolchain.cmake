# Debian 13's compiler and libraries, unpacked in CMAKE_SYSROOT. What it links runs with that
# folder's loader and libraries, and so needs no chroot and nothing in its environment.
set(CMAKE_CXX_COMPILER ${CMAKE_SYSROOT}/usr/bin/x86_64-linux-gnu-g++-14)
set(CMAKE_AR /usr/bin/ar)  # The system's own binutils serve
set(CMAKE_RANLIB /usr/bin/ranlib)
set(libraries ${CMAKE_SYSROOT}/usr/lib/x86_64-linux-gnu)
# Unlike the newer kind, the old kind of search path also serves what a driver loads.
set(CMAKE_EXE_LINKER_FLAGS_INIT "-fno-use-linker-plugin -Wl,--disable-new-dtags,-rpath,${libraries}")
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -Wl,--dynamic-linker,${libraries}/ld-linux-x86-64.so.2")
set(CMAKE_MODULE_LINKER_FLAGS_INIT -fno-use-linker-plugin)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_SYSROOT)

set(GLSLANG ${CMAKE_SYSROOT}/usr/bin/glslang CACHE FILEPATH "")
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
