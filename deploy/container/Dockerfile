# One image for the server, the workers and the client, since they must be of one build. From the repository's root:
#   docker build --file deploy/container/Dockerfile --tag vix .

FROM debian:12-slim AS build
WORKDIR /src
COPY deploy/install-packages.sh deploy/packages.txt deploy/node-packages.txt deploy/
RUN deploy/install-packages.sh deploy/packages.txt && deploy/install-packages.sh deploy/node-packages.txt
COPY . .
RUN --mount=type=cache,target=/root/.cache/ccache \
    deploy/build.sh -DVIX_TESTS=OFF vixclient vixsample \
 && DESTDIR=/out cmake --install build --prefix /usr --component programs --strip \
 && deploy/container/runtime-packages.sh /out/usr/bin/* > /out/packages.txt

FROM debian:12-slim
RUN --mount=from=build,source=/out/packages.txt,target=/mnt/packages.txt \
    --mount=from=build,source=/src/deploy/install-packages.sh,target=/mnt/install-packages.sh \
    /mnt/install-packages.sh /mnt/packages.txt \
 && apt-get clean && rm -rf /var/lib/apt/lists/*
# A new volume takes the owner of the folder that it is mounted on.
RUN useradd --uid 10001 --user-group --no-create-home --home-dir /var/cache/vix --shell /usr/sbin/nologin vix \
 && install -d --owner=vix --group=vix --mode=700 /var/lib/vix /var/cache/vix /etc/vix/issued /etc/vix/worker
COPY --from=build /out/usr/ /usr/
USER 10001:10001
EXPOSE 7700 7701
CMD ["vixserver", "--help"]
