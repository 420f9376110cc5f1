# An ordinary project. Nothing in it knows of a GPU, but for the launch shape of one test.
cmake_minimum_required(VERSION 3.21)
project(checksum C CXX)
enable_testing()

add_executable(make_table make_table.c)
add_custom_command(OUTPUT table.h COMMAND make_table table.h DEPENDS make_table)

add_library(crc STATIC crc.c table.h)
target_include_directories(crc PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")

add_executable(crc_test crc_test.cpp)
target_compile_features(crc_test PRIVATE cxx_std_20)
target_link_libraries(crc_test crc)
add_test(NAME one_thread COMMAND crc_test)
add_test(NAME many_threads COMMAND crc_test)
set_tests_properties(many_threads PROPERTIES ENVIRONMENT "GPU_LOADER_BLOCKS=2;GPU_LOADER_THREADS=32")
