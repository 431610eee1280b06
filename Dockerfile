# One target for each service, named as its folder under services/, and one for the demo site:
#
#     docker build --target executor --tag siteweaver-executor .
#
# scripts/check_images.py runs these instructions where there is no Docker engine.

FROM python:3.14-slim-bookworm AS system
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends ca-certificates tini \
    && rm -rf /var/lib/apt/lists/*
# A new Docker volume takes the owner of the folder that it is mounted on.
RUN groupadd --gid 10001 siteweaver \
    && useradd --uid 10001 --gid 10001 --home-dir /tmp --shell /usr/sbin/nologin siteweaver \
    && install --directory --owner 10001 --group 10001 /var/lib/siteweaver/adapters /var/lib/siteweaver/models \
    && install --directory /etc/siteweaver/sites
ENV PATH=/opt/siteweaver/bin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin \
    LANG=C.UTF-8 \
    PYTHONUNBUFFERED=1 \
    PIP_NO_CACHE_DIR=1 \
    PIP_DISABLE_PIP_VERSION_CHECK=1
# tini reaps what Chromium leaves behind. Without -g it signals the service alone, so browsers live through the drain.
ENTRYPOINT ["tini", "--"]

FROM system AS requirements
COPY pyproject.toml /
RUN python3 -c 'import tomllib; project = tomllib.load(open("/pyproject.toml", "rb"))["project"]; \
print(*project["dependencies"], sep="\n", file=open("/base.txt", "w")); \
print(*project["optional-dependencies"]["train"], sep="\n", file=open("/train.txt", "w"))'

# Dependencies come before the source, so that a change to the code installs none of them again.
FROM system AS dependencies
WORKDIR /usr/src/siteweaver
COPY constraints.txt ./
COPY --from=requirements /base.txt /train.txt ./
RUN python3 -m venv /opt/siteweaver && pip install --constraint constraints.txt --requirement base.txt
COPY deploy/siteweaver-health /usr/local/bin/
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s CMD ["siteweaver-health"]

FROM dependencies AS code
COPY README.md pyproject.toml ./
COPY src src
COPY services services
RUN pip install --no-deps --no-warn-script-location --root /staged .

FROM dependencies AS plain
COPY --from=code /staged /
USER 10001:10001
EXPOSE 50051

FROM dependencies AS browser
# Playwright's own Node.js needs libatomic1. Without the Noto fonts, text in other scripts is drawn as boxes.
RUN apt-get update \
    && DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends \
        chromium-headless-shell libatomic1 fonts-liberation fonts-noto-cjk fonts-noto-color-emoji fonts-noto-core \
    && rm -rf /var/lib/apt/lists/*
COPY --from=code /staged /
USER 10001:10001
EXPOSE 50051

FROM plain AS coordinator
CMD ["siteweaver", "serve", "coordinator", "--listen", "0.0.0.0:50051"]

FROM browser AS crawler
CMD ["siteweaver", "serve", "crawler", "--listen", "0.0.0.0:50051"]

FROM plain AS teacher-gateway
CMD ["siteweaver", "serve", "teacher-gateway", "--listen", "0.0.0.0:50051"]

FROM plain AS proposer
CMD ["siteweaver", "serve", "proposer", "--listen", "0.0.0.0:50051"]

FROM browser AS executor
CMD ["siteweaver", "serve", "executor", "--listen", "0.0.0.0:50051"]

FROM plain AS verifier
CMD ["siteweaver", "serve", "verifier", "--listen", "0.0.0.0:50051"]

# torch's wheels bring their own CUDA libraries, so this one image trains on a CPU or on a GPU.
FROM dependencies AS trainer
RUN pip install --constraint constraints.txt --requirement train.txt
COPY --from=code /staged /
ENV HF_HOME=/var/lib/siteweaver/models \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility
USER 10001:10001
EXPOSE 50051
CMD ["siteweaver", "serve", "trainer", "--listen", "0.0.0.0:50051"]

FROM dependencies AS demo
COPY --from=code /staged /
USER 10001:10001
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/login')"]
CMD ["python", "-m", "siteweaver.demo", "--host", "0.0.0.0", "--port", "8000"]
