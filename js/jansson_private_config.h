/* What jansson's configure script would find in emscripten, as far as this build needs it. */
#define HAVE_STDINT_H 1
#define HAVE_UNISTD_H 1
