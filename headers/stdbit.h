#ifndef __LIBC_GPU_STDBIT_H
#define __LIBC_GPU_STDBIT_H

#include <__libc_gpu.h>
#include <stdint.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

unsigned stdc_leading_zeros_uc(unsigned char __value);
unsigned stdc_leading_zeros_us(unsigned short __value);
unsigned stdc_leading_zeros_ui(unsigned __value);
unsigned stdc_leading_zeros_ul(unsigned long __value);
unsigned stdc_leading_zeros_ull(unsigned long long __value);
unsigned stdc_leading_ones_uc(unsigned char __value);
unsigned stdc_leading_ones_us(unsigned short __value);
unsigned stdc_leading_ones_ui(unsigned __value);
unsigned stdc_leading_ones_ul(unsigned long __value);
unsigned stdc_leading_ones_ull(unsigned long long __value);
unsigned stdc_trailing_zeros_uc(unsigned char __value);
unsigned stdc_trailing_zeros_us(unsigned short __value);
unsigned stdc_trailing_zeros_ui(unsigned __value);
unsigned stdc_trailing_zeros_ul(unsigned long __value);
unsigned stdc_trailing_zeros_ull(unsigned long long __value);
unsigned stdc_trailing_ones_uc(unsigned char __value);
unsigned stdc_trailing_ones_us(unsigned short __value);
unsigned stdc_trailing_ones_ui(unsigned __value);
unsigned stdc_trailing_ones_ul(unsigned long __value);
unsigned stdc_trailing_ones_ull(unsigned long long __value);
unsigned stdc_first_leading_zero_uc(unsigned char __value);
unsigned stdc_first_leading_zero_us(unsigned short __value);
unsigned stdc_first_leading_zero_ui(unsigned __value);
unsigned stdc_first_leading_zero_ul(unsigned long __value);
unsigned stdc_first_leading_zero_ull(unsigned long long __value);
unsigned stdc_first_leading_one_uc(unsigned char __value);
unsigned stdc_first_leading_one_us(unsigned short __value);
unsigned stdc_first_leading_one_ui(unsigned __value);
unsigned stdc_first_leading_one_ul(unsigned long __value);
unsigned stdc_first_leading_one_ull(unsigned long long __value);
unsigned stdc_first_trailing_zero_uc(unsigned char __value);
unsigned stdc_first_trailing_zero_us(unsigned short __value);
unsigned stdc_first_trailing_zero_ui(unsigned __value);
unsigned stdc_first_trailing_zero_ul(unsigned long __value);
unsigned stdc_first_trailing_zero_ull(unsigned long long __value);
unsigned stdc_first_trailing_one_uc(unsigned char __value);
unsigned stdc_first_trailing_one_us(unsigned short __value);
unsigned stdc_first_trailing_one_ui(unsigned __value);
unsigned stdc_first_trailing_one_ul(unsigned long __value);
unsigned stdc_first_trailing_one_ull(unsigned long long __value);
unsigned stdc_count_zeros_uc(unsigned char __value);
unsigned stdc_count_zeros_us(unsigned short __value);
unsigned stdc_count_zeros_ui(unsigned __value);
unsigned stdc_count_zeros_ul(unsigned long __value);
unsigned stdc_count_zeros_ull(unsigned long long __value);
unsigned stdc_count_ones_uc(unsigned char __value);
unsigned stdc_count_ones_us(unsigned short __value);
unsigned stdc_count_ones_ui(unsigned __value);
unsigned stdc_count_ones_ul(unsigned long __value);
unsigned stdc_count_ones_ull(unsigned long long __value);
__LIBC_GPU_BOOL stdc_has_single_bit_uc(unsigned char __value);
__LIBC_GPU_BOOL stdc_has_single_bit_us(unsigned short __value);
__LIBC_GPU_BOOL stdc_has_single_bit_ui(unsigned __value);
__LIBC_GPU_BOOL stdc_has_single_bit_ul(unsigned long __value);
__LIBC_GPU_BOOL stdc_has_single_bit_ull(unsigned long long __value);
unsigned stdc_bit_width_uc(unsigned char __value);
unsigned stdc_bit_width_us(unsigned short __value);
unsigned stdc_bit_width_ui(unsigned __value);
unsigned stdc_bit_width_ul(unsigned long __value);
unsigned stdc_bit_width_ull(unsigned long long __value);
unsigned char stdc_bit_floor_uc(unsigned char __value);
unsigned short stdc_bit_floor_us(unsigned short __value);
unsigned stdc_bit_floor_ui(unsigned __value);
unsigned long stdc_bit_floor_ul(unsigned long __value);
unsigned long long stdc_bit_floor_ull(unsigned long long __value);
unsigned char stdc_bit_ceil_uc(unsigned char __value);
unsigned short stdc_bit_ceil_us(unsigned short __value);
unsigned stdc_bit_ceil_ui(unsigned __value);
unsigned long stdc_bit_ceil_ul(unsigned long __value);
unsigned long long stdc_bit_ceil_ull(unsigned long long __value);

__LIBC_GPU_END
/* End of generated declarations. */

#define __STDC_VERSION_STDBIT_H__ 202311L
#define __STDC_ENDIAN_LITTLE__ __ORDER_LITTLE_ENDIAN__
#define __STDC_ENDIAN_BIG__ __ORDER_BIG_ENDIAN__
#define __STDC_ENDIAN_NATIVE__ __BYTE_ORDER__

#define __LIBC_GPU_BITS(name, value)                                                          \
  (__extension__ _Generic((value), unsigned char: name##_uc, unsigned short: name##_us,       \
                          unsigned: name##_ui, unsigned long: name##_ul,                      \
                          unsigned long long: name##_ull)(value))

#define stdc_leading_zeros(value) __LIBC_GPU_BITS(stdc_leading_zeros, value)
#define stdc_leading_ones(value) __LIBC_GPU_BITS(stdc_leading_ones, value)
#define stdc_trailing_zeros(value) __LIBC_GPU_BITS(stdc_trailing_zeros, value)
#define stdc_trailing_ones(value) __LIBC_GPU_BITS(stdc_trailing_ones, value)
#define stdc_first_leading_zero(value) __LIBC_GPU_BITS(stdc_first_leading_zero, value)
#define stdc_first_leading_one(value) __LIBC_GPU_BITS(stdc_first_leading_one, value)
#define stdc_first_trailing_zero(value) __LIBC_GPU_BITS(stdc_first_trailing_zero, value)
#define stdc_first_trailing_one(value) __LIBC_GPU_BITS(stdc_first_trailing_one, value)
#define stdc_count_zeros(value) __LIBC_GPU_BITS(stdc_count_zeros, value)
#define stdc_count_ones(value) __LIBC_GPU_BITS(stdc_count_ones, value)
#define stdc_has_single_bit(value) __LIBC_GPU_BITS(stdc_has_single_bit, value)
#define stdc_bit_width(value) __LIBC_GPU_BITS(stdc_bit_width, value)
#define stdc_bit_floor(value) __LIBC_GPU_BITS(stdc_bit_floor, value)
#define stdc_bit_ceil(value) __LIBC_GPU_BITS(stdc_bit_ceil, value)

#endif
