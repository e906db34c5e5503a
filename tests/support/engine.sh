#!/usr/bin/env bash
# A private Docker engine on a fake host, with the stand-in images loaded. Needs root.
#
#   tests/support/engine.sh start DIR    then: export ACCELBOX_TEST_ENGINE=DIR
#   tests/support/engine.sh isolate DIR  an engine with no image, and no network but its loopback
#   tests/support/engine.sh stop DIR
#
# The engine has its own mount namespace, where /, /dev, /run, /etc, /opt and /usr can be changed
# without the machine seeing it. It leaves the machine's network and firewall alone.
set -euo pipefail

support=$(cd "$(dirname "$0")" && pwd)
cache=${ACCELBOX_TEST_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/accelbox-tests}

die() {
  echo "engine.sh: $*" >&2
  exit 1
}

running() {
  [[ -f $dir/pid ]] && grep -qsF -- "$dir/pid" "/proc/$(<"$dir/pid")/cmdline"
}

make_fake_root() {
  local root=$dir/host/root path
  mkdir -p "$root"
  mount -t tmpfs -o mode=755 tmpfs "$root"
  for path in /*; do
    if [[ -L $path ]]; then
      cp -P "$path" "$root$path"
    elif [[ -d $path && $path != /data ]]; then
      mkdir "$root$path"
      case $path in
        /dev | /run) mount -t tmpfs -o mode=755 tmpfs "$root$path" ;;
        /etc | /opt | /usr)
          mkdir -p "$dir/host/upper$path" "$dir/host/work$path"
          mount -t overlay overlay "$root$path" \
            -o "lowerdir=$path,upperdir=$dir/host/upper$path,workdir=$dir/host/work$path"
          ;;
        *) mount --rbind "$path" "$root$path" ;;
      esac
    fi
  done
  cp -a /dev/{null,zero,full,random,urandom,tty,ptmx,fd,stdin,stdout,stderr} "$root/dev"
  mkdir "$root"/dev/{pts,shm} "$root/run/lock"
  mount --bind /dev/pts "$root/dev/pts"
  mount -t tmpfs tmpfs "$root/dev/shm"
  cp --remove-destination /etc/resolv.conf "$root/etc/resolv.conf" # It may link into /run.

  cd "$root"
  pivot_root . .
  umount --lazy .
  cd /
}

# Runs in the new namespace, and becomes dockerd.
serve() {
  local vendor runtimes=()
  make_fake_root
  for vendor in ascend iluvatar mthreads; do
    cp "$support/runtime.py" "/usr/local/sbin/$vendor-runtime"
    runtimes+=(--add-runtime "$vendor=/usr/local/sbin/$vendor-runtime")
  done
  # Docker offers --gpus only if it finds this when it starts.
  cp "$support/gpu_hook.py" /usr/bin/nvidia-container-runtime-hook
  groupadd --force docker
  mkdir -p /etc/docker /etc/containers
  echo '{}' >/etc/docker/daemon.json
  printf '%s\n' '[storage]' 'driver = "overlay"' "graphroot = \"$dir/podman\"" \
    'runroot = "/run/containers/storage"' >/etc/containers/storage.conf
  printf '%s\n' '[containers]' 'default_ulimits = ["nofile=1024:1024", "nproc=1024:1024"]' \
    '[engine]' 'runtime = "runc"' 'cgroup_manager = "cgroupfs"' 'events_logger = "file"' \
    >/etc/containers/containers.conf
  export PATH=/usr/local/sbin:$PATH # A test may put a runc of its own there.
  exec dockerd --host unix:///run/docker.sock --host "unix://$dir/docker.sock" \
    --data-root "$dir/data" --pidfile "$dir/pid" --storage-driver overlay2 "${runtimes[@]}" \
    --bridge=none --iptables=false --ip6tables=false --ip-forward=false --ip-masq=false
}

# Layers never change, so engines share them as hard links: seconds, where loading takes minutes.
copy_images() {
  mkdir -p "$2"
  cp -a "$1/image" "$2"
  cp -al "$1/overlay2" "$2" 2>/dev/null || cp -a "$1/overlay2" "$2"
}

prepare() {
  [[ $EUID == 0 ]] || die "run this as root: it mounts file systems and starts dockerd"
  running && die "an engine is already running in $dir"
  [[ ! -d $dir || -f $dir/engine.log || -z $(ls -A "$dir") ]] || die "$dir holds other files"
  mkdir -p "$dir" "$cache"
  remove_state
}

# Its arguments are for unshare.
launch() {
  setsid unshare --mount --propagation private "$@" "$0" serve "$dir" \
    </dev/null >"$dir/engine.log" 2>&1 9>&- &
  unset DOCKER_CONTEXT
  export DOCKER_HOST=unix://$dir/docker.sock
  until docker info >/dev/null 2>&1; do
    kill -0 $! 2>/dev/null || die "dockerd did not start: $(tail -n 20 "$dir/engine.log")"
    sleep 0.2
  done
}

isolate() {
  prepare
  launch --net
  nsenter --target "$(<"$dir/pid")" --net ip link set lo up
}

start() {
  prepare
  exec 9>"$cache/lock"
  flock 9
  [[ -f $cache/images/digest ]] && copy_images "$cache/images" "$dir/data"
  launch

  local digest
  digest=$(cd "$support" && find stand_ins cards hardware.py wheels.py -type f ! -name '*.pyc' |
    LC_ALL=C sort | xargs cat | sha256sum)
  if [[ $digest != "$(cat "$cache/images/digest" 2>/dev/null)" ]]; then
    (cd "$support/../.." && python3 -m tests.support.stand_ins.build "$cache") ||
      { stop && die "could not build the stand-in images"; }
    docker image prune --force >/dev/null
    rm -rf "$cache/images"
    copy_images "$dir/data" "$cache/images"
    echo "$digest" >"$cache/images/digest"
  fi
  ln -s "$(realpath "$cache/wheels")" "$dir/wheels"
  echo "export ACCELBOX_TEST_ENGINE=$dir"
}

remove_state() {
  [[ -f $dir/engine.log ]] || return 0
  rm -rf --one-file-system "$dir"/{data,host,homes,podman,wheels,index-port,pid,docker.sock}
}

stop() {
  if running; then
    kill "$(<"$dir/pid")"
    for _ in {1..300}; do
      running || break
      sleep 0.2
    done
    running && die "dockerd, process $(<"$dir/pid"), has not stopped after a minute"
  fi
  remove_state
}

[[ $# == 2 && $1 =~ ^(start|isolate|stop|serve)$ ]] || die "usage: engine.sh start|isolate|stop DIR"
dir=$(realpath -m "$2")
[[ $dir =~ ^/(data|dev|etc|opt|run|usr)(/|$) ]] && die "the fake host hides $dir; choose another folder"
"$1"
