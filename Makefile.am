ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(top_srcdir)/include -I$(top_srcdir)/src -I$(top_srcdir)/tests \
	$(FORMAT_CFLAGS) $(DAEMON_CFLAGS) $(SYSTEMD_CFLAGS) $(ASSIMP_CFLAGS) $(CHECK_CFLAGS)
# Fused multiply-adds would make real numbers differ between machines.
AM_CFLAGS = -std=c11 $(WARNING_FLAGS) -Wstrict-prototypes -Wmissing-prototypes \
	-fvisibility=hidden -ffp-contract=off -fno-math-errno
AM_CXXFLAGS = -std=c++17 $(WARNING_FLAGS)

bin_PROGRAMS =
noinst_LIBRARIES =
noinst_PROGRAMS =
check_PROGRAMS =
check_LIBRARIES =
EXTRA_PROGRAMS =
TESTS = $(check_PROGRAMS)
CLEANFILES = $(EXTRA_PROGRAMS)
EXTRA_DIST = src/core/libhexmap.sym

# libhexmap

lib_LTLIBRARIES = libhexmap.la
pkgconfig_DATA = hexmap.pc
include_HEADERS = include/hexmap.h
apidir = $(includedir)/hexmap
api_HEADERS = \
	include/hexmap/abi.h \
	include/hexmap/angle.h \
	include/hexmap/area.h \
	include/hexmap/curve.h \
	include/hexmap/draft.h \
	include/hexmap/hex.h \
	include/hexmap/layout.h \
	include/hexmap/map.h \
	include/hexmap/move.h \
	include/hexmap/outline.h \
	include/hexmap/scratch.h \
	include/hexmap/sight.h \
	include/hexmap/status.h \
	include/hexmap/voxel.h \
	include/hexmap/wrap.h

libhexmap_la_LIBADD = -lm
libhexmap_la_LDFLAGS = -version-info 1:0:0 -no-undefined \
	-Wl,--version-script=$(top_srcdir)/src/core/libhexmap.sym
libhexmap_la_SOURCES = \
	src/core/reserved.h \
	src/core/scratch.c src/core/scratch.h \
	src/core/shared.c src/core/shared.h \
	src/core/status.c \
	src/core/version.c

# Unit tests

UNIT_LIBS = tests/libsupport.a libhexmap.la $(CHECK_LIBS) -lm
if HAVE_CHECK
check_LIBRARIES += tests/libsupport.a
endif
tests_libsupport_a_SOURCES = \
	tests/support/allocations.c tests/support/allocations.h \
	tests/support/fixture.h \
	tests/support/main.c \
	tests/support/random.h \
	tests/support/random_map.c tests/support/random_map.h \
	tests/support/suite.h

# For tests that use allocations.h. The linker can redirect only the calls of a static libhexmap.
WRAP_ALLOCATIONS = -static -Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=reallocarray \
	-Wl,--wrap=aligned_alloc,--wrap=strdup,--wrap=strndup

include src/core/geometry/local.am
include src/core/storage/local.am
include src/core/map/local.am
include src/core/draft/local.am
include src/core/sight/local.am
include src/core/move/local.am
include src/core/voxel/local.am

if HAVE_CHECK
check_PROGRAMS += tests/core/api_test
endif
tests_core_api_test_SOURCES = tests/core/api_test.c $(MOVE_QUESTION)
tests_core_api_test_LDADD = $(UNIT_LIBS)
tests_core_api_test_LDFLAGS = -static -Wl,--wrap=free

if BUILD_DAEMON

# The layers that hexmapd, hexmap and libhexmap-json share

EMBEDDABLE_CFLAGS = $(AM_CFLAGS) -fPIC
noinst_LIBRARIES += libformat.a
FORMAT_LAYER = libformat.a libhexmap.la $(FORMAT_LIBS) -lm -lpthread
libformat_a_CFLAGS = $(EMBEDDABLE_CFLAGS)
libformat_a_SOURCES =

include src/base/local.am
include src/json/local.am
include src/format/local.am
include src/generate/local.am
include src/query/local.am
include src/embed/local.am
include src/store/local.am
include src/daemon/local.am
include src/daemon/openapi/local.am
include src/web/local.am
include src/tool/local.am
include js/local.am
include tests/fuzz/local.am

endif

include tests/memory/local.am
include packaging/local.am

# clang-tidy, with one stamp a source so that it runs in parallel and only on what changed.

TIDY_FILES = $(shell cd $(top_srcdir) && find src tests bench examples -name '*.c' 2>/dev/null)
# The analyser's default depth would make this the longest of all the checks.
TIDY_FLAGS = -Xclang -analyzer-config -Xclang max-nodes=20000
tidy: $(patsubst %,tidy/%.ok,$(TIDY_FILES))
tidy/%.ok: % .clang-tidy
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- -std=c11 -I. $(AM_CPPFLAGS) $(TIDY_FLAGS) >$@.log 2>&1 \
		|| { cat $@.log; exit 1; }
	@touch $@
.PHONY: tidy
