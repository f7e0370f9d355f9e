FROM debian:stable-slim
COPY setup.sh /tmp/setup.sh
RUN sh /tmp/setup.sh --tools {{ (["python3", "make", "git"] + tools) | shell }}
RUN useradd --create-home --shell /bin/bash student
