# lab/workbench:1, for a machine with Docker. The lab builds it from the same packages.
FROM debian:trixie-slim
RUN apt-get update && apt-get install -y --no-install-recommends nginx haproxy gunicorn busybox curl procps
