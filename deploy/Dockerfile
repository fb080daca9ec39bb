# From the top of the checkout: docker build -f deploy/Dockerfile -t isobake .

FROM debian:12-slim AS build
WORKDIR /source
COPY deploy/packages deploy/install-packages deploy/
RUN deploy/install-packages build package \
    && apt-get install -qq --no-install-recommends npm
COPY . .
RUN npm ci --omit=dev --prefix client_proto/web \
    && cmake -B build -G Ninja -DISOBAKE_TESTS=OFF -DISOBAKE_EXAMPLES=OFF \
    && cmake --build build --target package

FROM debian:12-slim
COPY --from=build /source/build/isobake_*.deb /tmp/
RUN apt-get update -qq \
    && apt-get install -qq --no-install-recommends /tmp/isobake_*.deb \
    && rm -r /tmp/isobake_*.deb /var/lib/apt/lists/* \
    && mkdir /maps
USER 65534:65534
WORKDIR /maps
EXPOSE 7411 7412
HEALTHCHECK CMD ["isobake", "stats", "--connect", "tcp://127.0.0.1:7411", \
    "--token-file", "/run/secrets/isobake-token"]
ENTRYPOINT ["isobake", "serve", "--maps", "/maps", "--token-file", "/run/secrets/isobake-token", \
    "--listen", "tcp://0.0.0.0:7411", "--listen", "ws://0.0.0.0:7412"]
