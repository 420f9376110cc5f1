# What the two toolchain files have in common.
set(CMAKE_SYSTEM_NAME Generic)

# The programs are in this prefix, unless `cargo install` has put them on PATH.
find_program(LIBC_GPU_CC gpu-cc HINTS "${CMAKE_CURRENT_LIST_DIR}/../../bin" REQUIRED)
find_program(LIBC_GPU_LOADER gpu-loader HINTS "${CMAKE_CURRENT_LIST_DIR}/../../bin" REQUIRED)

set(LIBC_GPU_ARCH "${LIBC_GPU_DEFAULT_ARCH}" CACHE STRING "The GPU to build for")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES LIBC_GPU_ARCH)
# With the compiler, so that a project which replaces CMAKE_C_FLAGS keeps them.
set(CMAKE_C_COMPILER "${LIBC_GPU_CC}" "-mcpu=${LIBC_GPU_ARCH}")
set(CMAKE_CXX_COMPILER "${LIBC_GPU_CC}" "-mcpu=${LIBC_GPU_ARCH}" -fno-exceptions -fno-rtti)

# CMake looks for text in what the compiler writes, and neither bitcode nor PTX spells it out.
foreach(language C CXX)
  set(CMAKE_${language}_COMPILER_ID_TEST_FLAGS_FIRST -S)
  set(CMAKE_${language}_SIZEOF_DATA_PTR 8)
  set(CMAKE_${language}_BYTE_ORDER LITTLE_ENDIAN)
endforeach()

# The objects are LLVM bitcode.
foreach(tool ar ranlib nm)
  string(TOUPPER "${tool}" name)
  if(NOT CMAKE_${name})
    execute_process(COMMAND "${LIBC_GPU_CC}" "-mcpu=${LIBC_GPU_ARCH}" -print-prog-name=llvm-${tool}
                    OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    set(CMAKE_${name} "${path}" CACHE FILEPATH "LLVM's ${tool}")
  endif()
endforeach()

if(NOT DEFINED CMAKE_CROSSCOMPILING_EMULATOR AND NOT DEFINED ENV{CMAKE_CROSSCOMPILING_EMULATOR})
  set(CMAKE_CROSSCOMPILING_EMULATOR "${LIBC_GPU_LOADER}" CACHE STRING "What runs the GPU's programs")
endif()

# The host's headers and libraries are of no use here.
execute_process(COMMAND "${LIBC_GPU_CC}" "-mcpu=${LIBC_GPU_ARCH}" --print-sysroot
                OUTPUT_VARIABLE path OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
list(APPEND CMAKE_FIND_ROOT_PATH "${path}")
set(CMAKE_C_LIBRARY_ARCHITECTURE "${LIBC_GPU_TRIPLE}")
set(CMAKE_LIBRARY_ARCHITECTURE "${LIBC_GPU_TRIPLE}")
set(CMAKE_SYSTEM_PREFIX_PATH /)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
