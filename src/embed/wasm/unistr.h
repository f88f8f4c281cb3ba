/* Stands in for the header of libunistring that has this name. */
#include "embed/wasm/unistring.h"
