# The scheduler:      docker build -t stowage:0.3.0 .
# The caches' pods:   docker build -t stowage-datasets:0.3.0 --target datasets .
#
# For a machine that has only Docker. It follows the recipe of scripts/release's images.

FROM debian:12 AS build
WORKDIR /src
COPY scripts/setup scripts/setup
RUN scripts/setup build
COPY . .
RUN scripts/build stowage stowage_launcher \
    && cmake/image.sh image_root /image build/release/stowage build/release/stowage_launcher

FROM scratch AS base
COPY --from=build /image /
USER 65532:65532
ENTRYPOINT ["stowage"]

FROM base AS datasets
USER 0
COPY --from=rclone/rclone:1.73.3 /usr/local/bin/rclone /usr/local/bin/rclone

FROM base AS stowage
