#!/bin/bash
# Usage: [PORT=5000] registry.sh up|down DIR, or registry.sh run DIR SKOPEO-ARGUMENTS
# It listens on the loopback, and must be up before either cluster.
set -euo pipefail
PART=registry
# shellcheck source=tests/support/clusters/lib.sh
. "$(dirname "$0")/lib.sh"

run() { LD_LIBRARY_PATH=$(echo "$P"/root/usr/lib/*-linux-gnu) "$P/root/usr/bin/skopeo" --policy "$P/root/etc/containers/policy.json" "$@"; }
up() {
  debs docker-registry skopeo golang-github-containers-common busybox-static; fresh
  echo "127.0.0.1:${PORT:-5000}" >"$P/address"
  printf 'version: 0.1\nstorage: {filesystem: {rootdirectory: %s}}\nhttp: {addr: "%s"}\n' "$P/images" "$(cat "$P/address")" >"$P/config.yml"
  spawn registry setsid "$P/root/usr/bin/docker-registry" serve "$P/config.yml"; echo $! >"$S/pid"
  trap stop EXIT; await 10 grep -q 'listening on' "$S/registry.log"
  # The pods' pause image: busybox, in the format of `docker save`.
  mkdir -p "$S"/image/fs/{bin,etc,tmp}; cd "$S/image"; chmod 1777 fs/tmp; cp "$P/root/bin/busybox" fs/bin
  for applet in $(fs/bin/busybox --list); do [ -e "fs/bin/$applet" ] || ln -s busybox "fs/bin/$applet"; done
  echo root:x:0:0::/:/bin/sh >fs/etc/passwd; echo root:x:0: >fs/etc/group; tar -C fs -cf layer.tar .
  printf '{"architecture":"%s","os":"linux","config":{"Env":["PATH=/bin"],"Cmd":["sleep","inf"]},"rootfs":{"type":"layers","diff_ids":["sha256:%s"]}}' \
    "$(dpkg --print-architecture)" "$(sha256sum <layer.tar | cut -c-64)" >config.json
  echo '[{"Config":"config.json","RepoTags":["rig/busybox:1"],"Layers":["layer.tar"]}]' >manifest.json
  tar -cf ../busybox.tar manifest.json config.json layer.tar
  run copy -q --dest-tls-verify=false docker-archive:../busybox.tar "docker://$(image)"
  trap - EXIT; echo "registry: up, holding $(image)"
}
main "$@"
