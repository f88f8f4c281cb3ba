AC_PREREQ([2.69])
AC_INIT([hexmapd], [0.2.0])
AC_CONFIG_SRCDIR([include/hexmap.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIR([m4])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_CXX
: ${AR_FLAGS=cr} ${ARFLAGS=cr}
AC_SUBST([ARFLAGS])
AM_PROG_AR
LT_INIT
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

AC_ARG_ENABLE([daemon],
    [AS_HELP_STRING([--disable-daemon], [build libhexmap alone, without libhexmap-json or the programs])],
    [], [enable_daemon=yes])
AC_ARG_ENABLE([werror],
    [AS_HELP_STRING([--enable-werror], [treat warnings as errors])],
    [], [enable_werror=no])
AC_ARG_WITH([systemd],
    [AS_HELP_STRING([--without-systemd], [leave out readiness, watchdog and socket activation])],
    [], [with_systemd=check])
AC_ARG_WITH([assimp],
    [AS_HELP_STRING([--without-assimp], [leave out "hexmap align"])],
    [], [with_assimp=check])
AC_ARG_WITH([curl],
    [AS_HELP_STRING([--without-curl], [leave out "hexmap load"])],
    [], [with_curl=check])
AC_ARG_WITH([postgresql],
    [AS_HELP_STRING([--without-postgresql], [leave out replicas, and keep state only in SQLite])],
    [], [with_postgresql=check])

WARNING_FLAGS="-Wall -Wextra -Wconversion -Wshadow -Wformat=2 -Wvla"
AS_IF([test "$enable_werror" = yes], [WARNING_FLAGS="$WARNING_FLAGS -Werror"])
AC_SUBST([WARNING_FLAGS])

dnl OPTIONAL_PACKAGE(PREFIX, option, module): used if found, and required if asked for.
AC_DEFUN([OPTIONAL_PACKAGE], [
    have_$2=no
    AS_IF([test "$enable_daemon" = yes && test "$with_$2" != no],
        [PKG_CHECK_MODULES([$1], [$3],
            [have_$2=yes; AC_DEFINE([HAVE_$1], [1], [Define if $3 is used.])],
            [AS_IF([test "$with_$2" = yes], [AC_MSG_ERROR([--with-$2 needs $3])])])])
    AM_CONDITIONAL([HAVE_$1], [test "$have_$2" = yes])
])

AC_ARG_VAR([JANSSON_ARCHIVE], [a position-independent libjansson.a, to link into libhexmap-json])
AC_CHECK_TOOL([OBJCOPY], [objcopy])

AS_IF([test "$enable_daemon" = yes], [
    PKG_CHECK_MODULES([JANSSON], [jansson >= 2.14])
    PKG_CHECK_MODULES([FILE_FORMAT], [expat >= 2.4 zlib libzstd nettle])
    AC_CHECK_LIB([unistring], [u8_check], [FILE_FORMAT_LIBS="$FILE_FORMAT_LIBS -lunistring"],
        [AC_MSG_ERROR([libunistring is needed, unless with --disable-daemon])])
    AC_SUBST([FORMAT_CFLAGS], ["$JANSSON_CFLAGS $FILE_FORMAT_CFLAGS"])
    AC_SUBST([FORMAT_LIBS], ["$JANSSON_LIBS $FILE_FORMAT_LIBS"])
    : "${JANSSON_ARCHIVE:=$($PKG_CONFIG --variable=libdir jansson)/libjansson.a}"
    AS_IF([test ! -f "$JANSSON_ARCHIVE"],
        [AC_MSG_WARN([leaving out libhexmap-json, which needs a static jansson; name one in JANSSON_ARCHIVE])])
    PKG_CHECK_MODULES([SQLITE], [sqlite3 >= 3.27])
    AC_CHECK_HEADER([bsd/sys/tree.h], [], [AC_MSG_ERROR([libbsd's headers are needed, unless with --disable-daemon])])
    AC_CHECK_HEADER([uthash.h], [], [AC_MSG_ERROR([uthash is needed, unless with --disable-daemon])])
    PKG_CHECK_MODULES([DAEMON], [libmicrohttpd >= 0.9.75])
])
AM_CONDITIONAL([BUILD_DAEMON], [test "$enable_daemon" = yes])
AM_CONDITIONAL([HAVE_JANSSON_ARCHIVE], [test -f "$JANSSON_ARCHIVE"])
OPTIONAL_PACKAGE([SYSTEMD], [systemd], [libsystemd])
OPTIONAL_PACKAGE([ASSIMP], [assimp], [assimp])
OPTIONAL_PACKAGE([CURL], [curl], [libcurl >= 7.66])
OPTIONAL_PACKAGE([POSTGRESQL], [postgresql], [libpq >= 12])

dnl The daemon's manual page is made by running it.
AC_CHECK_PROG([HELP2MAN], [help2man], [help2man])
AM_CONDITIONAL([HAVE_HELP2MAN], [test -n "$HELP2MAN" && test "$cross_compiling" != yes])

PKG_CHECK_MODULES([CHECK], [check >= 0.15], [have_check=yes], [have_check=no])
AM_CONDITIONAL([HAVE_CHECK], [test "$have_check" = yes])

AC_CONFIG_HEADERS([config.h])
AC_CONFIG_FILES([Makefile hexmap.pc hexmap-json.pc])
AC_OUTPUT
