# hexmapd alone, on Debian. docs/install.md shows how to build and run it.
ARG BASE=debian:bookworm-slim

FROM $BASE AS build
RUN apt-get update && apt-get install -y --no-install-recommends \
    gcc libc6-dev make autoconf automake libtool pkg-config \
    libmicrohttpd-dev libjansson-dev libexpat1-dev zlib1g-dev libzstd-dev nettle-dev \
    libunistring-dev libsqlite3-dev uthash-dev libbsd-dev libpq-dev
COPY . /source
WORKDIR /source
RUN autoreconf --install \
    && ./configure --disable-shared --without-systemd --without-assimp --without-curl CFLAGS=-O2 \
    && make -j"$(nproc)" hexmapd

FROM $BASE
RUN apt-get update && apt-get install -y --no-install-recommends \
    libmicrohttpd12 libjansson4 libexpat1 libsqlite3-0 libpq5 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 8066 --no-create-home hexmapd \
    && install -d -o hexmapd -m 700 /var/lib/hexmapd
COPY --from=build /source/hexmapd /usr/bin/hexmapd
USER 8066
EXPOSE 8066
ENTRYPOINT ["hexmapd", "--listen", "0.0.0.0:8066"]
CMD ["--demo"]
