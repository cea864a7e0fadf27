# From the repository's root: docker build -f deploy/Dockerfile -t muse-stream .
FROM python:3.11-slim AS base
# Compiled kernels are kept per CPU model. "generic" makes those built here valid on any node.
ENV PATH=/opt/muse-stream/bin:$PATH \
    NUMBA_CPU_NAME=generic \
    MUSE_STREAM_CACHE_DIR=/opt/muse-stream/kernels \
    MUSE_STREAM_HTTP_HOST=0.0.0.0

FROM base AS build
WORKDIR /source
COPY . .
# With commas between them, as in --build-arg EXTRAS=traces,embeddings
ARG EXTRAS=
RUN python -m venv /opt/muse-stream && /opt/muse-stream/bin/pip install --no-cache-dir ".${EXTRAS:+[$EXTRAS]}"
RUN /opt/muse-stream/bin/python deploy/compile_kernels.py && chmod -R a+rX /opt/muse-stream
# A new volume for the poller's state or the console's marks takes this folder's permissions.
RUN mkdir -m 1777 /opt/muse-stream/state

FROM base
COPY --from=build /opt/muse-stream /opt/muse-stream
USER 10001:10001
EXPOSE 6066
HEALTHCHECK --interval=15s --timeout=10s --start-period=30s \
    CMD python -c "import os, http.client as h; c = h.HTTPConnection('127.0.0.1', int(os.getenv('MUSE_STREAM_HTTP_PORT', 6066))); c.request('GET', '/healthz'); exit(c.getresponse().status != 200)"
ENTRYPOINT ["muse-stream"]
CMD ["worker"]
