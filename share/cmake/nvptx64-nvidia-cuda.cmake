# Builds a project for NVIDIA GPUs with libc-gpu: cmake --toolchain THIS-FILE [-DLIBC_GPU_ARCH=sm_70]
set(CMAKE_SYSTEM_PROCESSOR nvptx64)
set(LIBC_GPU_TRIPLE nvptx64-nvidia-cuda)
set(LIBC_GPU_DEFAULT_ARCH sm_70)
include("${CMAKE_CURRENT_LIST_DIR}/libc-gpu.cmake")
