# Builds a project for AMD GPUs with libc-gpu: cmake --toolchain THIS-FILE [-DLIBC_GPU_ARCH=gfx90a]
set(CMAKE_SYSTEM_PROCESSOR amdgcn)
set(LIBC_GPU_TRIPLE amdgcn-amd-amdhsa)
set(LIBC_GPU_DEFAULT_ARCH gfx90a)
include("${CMAKE_CURRENT_LIST_DIR}/libc-gpu.cmake")
