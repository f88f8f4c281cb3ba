/*
 * The library's version, and what lets a program go on working with later versions.
 *
 * A struct that may gain fields ends in a `reserved` array. A new field takes the place of one of
 * its words, so the struct's size and its other fields' offsets never change, and zero in the new
 * field means "as before". Start such a struct from its defaults function or from an initialiser,
 * which zero the array. Calls refuse an array that is not zero, with HEXMAP_UNKNOWN_FIELD.
 */
#ifndef HEXMAP_ABI_H
#define HEXMAP_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The version of these headers. */
#define HEXMAP_VERSION_MAJOR 0
#define HEXMAP_VERSION_MINOR 2
#define HEXMAP_VERSION_PATCH 0

/* A version as one number, as in: #if HEXMAP_VERSION >= HEXMAP_MAKE_VERSION(0, 2, 0) */
#define HEXMAP_MAKE_VERSION(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))
#define HEXMAP_VERSION                                                                             \
    HEXMAP_MAKE_VERSION(HEXMAP_VERSION_MAJOR, HEXMAP_VERSION_MINOR, HEXMAP_VERSION_PATCH)

/*
 * Marks a public function. On Windows, define HEXMAP_BUILD_DLL while building the library as a DLL.
 * A program defines nothing, whether it links to the DLL or to the static library.
 */
#if defined(_WIN32) && defined(HEXMAP_BUILD_DLL)
#define HEXMAP_API __declspec(dllexport)
#elif !defined(_WIN32) && defined(__GNUC__)
#define HEXMAP_API __attribute__((visibility("default")))
#else
#define HEXMAP_API
#endif

/* Starts a field at a multiple of 8 bytes, so that it fills whole reserved words on any target. */
#ifdef __cplusplus
#define HEXMAP_ALIGNED alignas(8)
#else
#define HEXMAP_ALIGNED _Alignas(8)
#endif

/* Allows a struct with no name inside a union, which C has and C++ compilers accept. */
#ifdef __GNUC__
#define HEXMAP_EXTENSION __extension__
#else
#define HEXMAP_EXTENSION
#endif

/* clang-format off */
#ifdef __cplusplus
#define HEXMAP_BEGIN_DECLS extern "C" {
#define HEXMAP_END_DECLS }
#else
#define HEXMAP_BEGIN_DECLS
#define HEXMAP_END_DECLS
#endif
/* clang-format on */

HEXMAP_BEGIN_DECLS

/* The HEXMAP_VERSION of the library that is running, which may be later than the headers'. */
HEXMAP_API int32_t hexmap_version(void);

/* The same version as static text, such as "1.2.3". */
HEXMAP_API const char *hexmap_version_text(void);

HEXMAP_END_DECLS

#endif
