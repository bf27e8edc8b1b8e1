#!/usr/bin/env bash
# Runs one OpenSearch node on loopback, in the foreground, for tests and benchmarks.
#
# Usage: opensearch-node.sh EMPTY_FOLDER HTTP_PORT [SETTING: VALUE]...
# It runs the conda-forge installation in OPENSEARCH_PREFIX, which install-test-tools.sh makes.
set -euo pipefail

prefix="${OPENSEARCH_PREFIX:?run scripts/test-outside.sh, or name a conda environment that has opensearch}"
folder="${1:?give an empty folder}" port="${2:?give a port}"
shift 2
[[ $# -gt 0 ]] || set -- "discovery.type: single-node" "transport.port: 0"

mkdir -p "$folder"/{data,logs,tmp} "$prefix/libexec/opensearch/plugins"
chmod a+rx "$folder"
cp -r "$prefix/libexec/opensearch/config" "$folder/config"
printf '%s\n' "network.host: 127.0.0.1" "http.port: $port" \
  "path.data: $folder/data" "path.logs: $folder/logs" \
  "cluster.routing.allocation.disk.threshold_enabled: false" "$@" >"$folder/config/opensearch.yml"
# The installed options write logs and dumps into the installation.
sed -i '/logs\/\|HeapDump\|^-Xm[sx]/d' "$folder/config/jvm.options"

launcher=()
if [[ $EUID -eq 0 ]]; then
  # OpenSearch refuses to run as root, and another user may have no way into root's folders.
  cp -al "$prefix" "$folder/prefix" 2>/dev/null || cp -aT "$prefix" "$folder/prefix"
  prefix="$folder/prefix"
  chown -R nobody "$folder"/{config,data,logs,tmp}
  launcher=(setpriv --reuid=nobody --regid="$(id -g nobody)" --clear-groups)
fi

export OPENSEARCH_JAVA_HOME="$prefix/lib/jvm" OPENSEARCH_PATH_CONF="$folder/config"
export OPENSEARCH_TMPDIR="$folder/tmp" OPENSEARCH_JAVA_OPTS="${OPENSEARCH_JAVA_OPTS:--Xms512m -Xmx512m}"
exec "${launcher[@]}" "$prefix/libexec/opensearch/bin/opensearch"
