#ifndef __LIBC_GPU_INTTYPES_H
#define __LIBC_GPU_INTTYPES_H

#include <__libc_gpu.h>
#include <stdint.h>

/* From here to the end mark, `cargo xtask headers` writes. */
__LIBC_GPU_BEGIN

#ifndef __LIBC_GPU_HAS_imaxdiv_t
#define __LIBC_GPU_HAS_imaxdiv_t
typedef struct {
  __INTMAX_TYPE__ quot;
  __INTMAX_TYPE__ rem;
} imaxdiv_t;
#endif
__INTMAX_TYPE__ imaxabs(__INTMAX_TYPE__ __value);
imaxdiv_t imaxdiv(__INTMAX_TYPE__ __dividend, __INTMAX_TYPE__ __divisor);
__INTMAX_TYPE__ strtoimax(const char *__text, char **__end, int __base);
__UINTMAX_TYPE__ strtoumax(const char *__text, char **__end, int __base);
__INTMAX_TYPE__ wcstoimax(const wchar_t *__text, wchar_t **__end, int __base);
__UINTMAX_TYPE__ wcstoumax(const wchar_t *__text, wchar_t **__end, int __base);

__LIBC_GPU_END
/* End of generated declarations. */

#if __LIBC_GPU_BINARY_PREFIX
#pragma redefine_extname strtoimax __isoc23_strtoimax
#pragma redefine_extname strtoumax __isoc23_strtoumax
#pragma redefine_extname wcstoimax __isoc23_wcstoimax
#pragma redefine_extname wcstoumax __isoc23_wcstoumax
#endif

#define PRId8 __INT8_FMTd__
#define SCNd8 PRId8
#define PRIi8 __INT8_FMTi__
#define SCNi8 PRIi8
#define PRIo8 __UINT8_FMTo__
#define SCNo8 PRIo8
#define PRIu8 __UINT8_FMTu__
#define SCNu8 PRIu8
#define PRIx8 __UINT8_FMTx__
#define SCNx8 PRIx8
#define PRIX8 __UINT8_FMTX__
#define PRId16 __INT16_FMTd__
#define SCNd16 PRId16
#define PRIi16 __INT16_FMTi__
#define SCNi16 PRIi16
#define PRIo16 __UINT16_FMTo__
#define SCNo16 PRIo16
#define PRIu16 __UINT16_FMTu__
#define SCNu16 PRIu16
#define PRIx16 __UINT16_FMTx__
#define SCNx16 PRIx16
#define PRIX16 __UINT16_FMTX__
#define PRId32 __INT32_FMTd__
#define SCNd32 PRId32
#define PRIi32 __INT32_FMTi__
#define SCNi32 PRIi32
#define PRIo32 __UINT32_FMTo__
#define SCNo32 PRIo32
#define PRIu32 __UINT32_FMTu__
#define SCNu32 PRIu32
#define PRIx32 __UINT32_FMTx__
#define SCNx32 PRIx32
#define PRIX32 __UINT32_FMTX__
#define PRId64 "ld"
#define SCNd64 PRId64
#define PRIi64 "li"
#define SCNi64 PRIi64
#define PRIo64 "lo"
#define SCNo64 PRIo64
#define PRIu64 "lu"
#define SCNu64 PRIu64
#define PRIx64 "lx"
#define SCNx64 PRIx64
#define PRIX64 "lX"
#define PRIdLEAST8 __INT_LEAST8_FMTd__
#define SCNdLEAST8 PRIdLEAST8
#define PRIiLEAST8 __INT_LEAST8_FMTi__
#define SCNiLEAST8 PRIiLEAST8
#define PRIoLEAST8 __UINT_LEAST8_FMTo__
#define SCNoLEAST8 PRIoLEAST8
#define PRIuLEAST8 __UINT_LEAST8_FMTu__
#define SCNuLEAST8 PRIuLEAST8
#define PRIxLEAST8 __UINT_LEAST8_FMTx__
#define SCNxLEAST8 PRIxLEAST8
#define PRIXLEAST8 __UINT_LEAST8_FMTX__
#define PRIdLEAST16 __INT_LEAST16_FMTd__
#define SCNdLEAST16 PRIdLEAST16
#define PRIiLEAST16 __INT_LEAST16_FMTi__
#define SCNiLEAST16 PRIiLEAST16
#define PRIoLEAST16 __UINT_LEAST16_FMTo__
#define SCNoLEAST16 PRIoLEAST16
#define PRIuLEAST16 __UINT_LEAST16_FMTu__
#define SCNuLEAST16 PRIuLEAST16
#define PRIxLEAST16 __UINT_LEAST16_FMTx__
#define SCNxLEAST16 PRIxLEAST16
#define PRIXLEAST16 __UINT_LEAST16_FMTX__
#define PRIdLEAST32 __INT_LEAST32_FMTd__
#define SCNdLEAST32 PRIdLEAST32
#define PRIiLEAST32 __INT_LEAST32_FMTi__
#define SCNiLEAST32 PRIiLEAST32
#define PRIoLEAST32 __UINT_LEAST32_FMTo__
#define SCNoLEAST32 PRIoLEAST32
#define PRIuLEAST32 __UINT_LEAST32_FMTu__
#define SCNuLEAST32 PRIuLEAST32
#define PRIxLEAST32 __UINT_LEAST32_FMTx__
#define SCNxLEAST32 PRIxLEAST32
#define PRIXLEAST32 __UINT_LEAST32_FMTX__
#define PRIdLEAST64 "ld"
#define SCNdLEAST64 PRIdLEAST64
#define PRIiLEAST64 "li"
#define SCNiLEAST64 PRIiLEAST64
#define PRIoLEAST64 "lo"
#define SCNoLEAST64 PRIoLEAST64
#define PRIuLEAST64 "lu"
#define SCNuLEAST64 PRIuLEAST64
#define PRIxLEAST64 "lx"
#define SCNxLEAST64 PRIxLEAST64
#define PRIXLEAST64 "lX"
#define PRIdFAST8 __INT_FAST8_FMTd__
#define SCNdFAST8 PRIdFAST8
#define PRIiFAST8 __INT_FAST8_FMTi__
#define SCNiFAST8 PRIiFAST8
#define PRIoFAST8 __UINT_FAST8_FMTo__
#define SCNoFAST8 PRIoFAST8
#define PRIuFAST8 __UINT_FAST8_FMTu__
#define SCNuFAST8 PRIuFAST8
#define PRIxFAST8 __UINT_FAST8_FMTx__
#define SCNxFAST8 PRIxFAST8
#define PRIXFAST8 __UINT_FAST8_FMTX__
#define PRIdFAST16 __INT_FAST16_FMTd__
#define SCNdFAST16 PRIdFAST16
#define PRIiFAST16 __INT_FAST16_FMTi__
#define SCNiFAST16 PRIiFAST16
#define PRIoFAST16 __UINT_FAST16_FMTo__
#define SCNoFAST16 PRIoFAST16
#define PRIuFAST16 __UINT_FAST16_FMTu__
#define SCNuFAST16 PRIuFAST16
#define PRIxFAST16 __UINT_FAST16_FMTx__
#define SCNxFAST16 PRIxFAST16
#define PRIXFAST16 __UINT_FAST16_FMTX__
#define PRIdFAST32 __INT_FAST32_FMTd__
#define SCNdFAST32 PRIdFAST32
#define PRIiFAST32 __INT_FAST32_FMTi__
#define SCNiFAST32 PRIiFAST32
#define PRIoFAST32 __UINT_FAST32_FMTo__
#define SCNoFAST32 PRIoFAST32
#define PRIuFAST32 __UINT_FAST32_FMTu__
#define SCNuFAST32 PRIuFAST32
#define PRIxFAST32 __UINT_FAST32_FMTx__
#define SCNxFAST32 PRIxFAST32
#define PRIXFAST32 __UINT_FAST32_FMTX__
#define PRIdFAST64 "ld"
#define SCNdFAST64 PRIdFAST64
#define PRIiFAST64 "li"
#define SCNiFAST64 PRIiFAST64
#define PRIoFAST64 "lo"
#define SCNoFAST64 PRIoFAST64
#define PRIuFAST64 "lu"
#define SCNuFAST64 PRIuFAST64
#define PRIxFAST64 "lx"
#define SCNxFAST64 PRIxFAST64
#define PRIXFAST64 "lX"
#define PRIdMAX __INTMAX_FMTd__
#define SCNdMAX PRIdMAX
#define PRIiMAX __INTMAX_FMTi__
#define SCNiMAX PRIiMAX
#define PRIoMAX __UINTMAX_FMTo__
#define SCNoMAX PRIoMAX
#define PRIuMAX __UINTMAX_FMTu__
#define SCNuMAX PRIuMAX
#define PRIxMAX __UINTMAX_FMTx__
#define SCNxMAX PRIxMAX
#define PRIXMAX __UINTMAX_FMTX__
#define PRIdPTR __INTPTR_FMTd__
#define SCNdPTR PRIdPTR
#define PRIiPTR __INTPTR_FMTi__
#define SCNiPTR PRIiPTR
#define PRIoPTR __UINTPTR_FMTo__
#define SCNoPTR PRIoPTR
#define PRIuPTR __UINTPTR_FMTu__
#define SCNuPTR PRIuPTR
#define PRIxPTR __UINTPTR_FMTx__
#define SCNxPTR PRIxPTR
#define PRIXPTR __UINTPTR_FMTX__

#endif
