# shellcheck shell=bash
# What the three scripts share. Each sets PART, then sources this file. They need root and cgroup v1.
# Nothing is installed on the machine. A cluster has its own network, with no route out, its own /dev, and
# overlays on /usr and /etc, to which the tree in DIR/files is added. DIR must be open to other users.
[ $# -ge 2 ] || { sed -n '2s/^# //p' "$0"; exit 2; }
SELF=$(realpath "$0"); VERB=$1; D=$(realpath -m "$2"); shift 2
P=$D/$PART     # packages, kept between runs
S=$P/state     # everything else, emptied by each `up`
HUB=10.77.0.1  # node1 is 10.77.0.11 and node2 is 10.77.0.12; the addresses exist only in the private network
CLEAN=(env -i HOME=/tmp "PATH=/usr/sbin:/usr/bin:$P/conda/bin" "KUBECONFIG=$S/kubeconfig")

die() { echo "$PART: $*" >&2; exit 1; }
await() { # SECONDS COMMAND...
  local end=$((SECONDS + $1)); shift
  until "$@" >/dev/null 2>&1; do [ $SECONDS -lt $end ] || die "gave up on '$*'; logs are in $S"; sleep 0.5; done
}
spawn() { local log=$1; shift; "$@" >"$S/$log.log" 2>&1 </dev/null & }
alive() { [ -f "$S/pid" ] && grep -qsF "$D" "/proc/$(cat "$S/pid")/cmdline"; }
gone() { ! alive; }
fresh() { gone || die "already up"; stop; rm -rf "$S"; mkdir -p "$S"; }
stop() { # In a private PID namespace, ending its first process ends all the others.
  if alive; then kill -KILL "$(cat "$S/pid")"; await 30 gone; fi
  [ ! -f "$S/cgroups" ] || while read -r _ dir; do
    [ ! -d "$dir" ] || await 30 find "$dir" -depth -type d -delete
  done <"$S/cgroups"
  rm -f "$S/pid" "$S/cgroups"
}

debs() { # Unpack Debian packages, and the dependencies that this machine lacks, into $P/root. Nothing is installed.
  [ ! -e "$P/debs.done" ] || return 0
  apt-get -s install "$@" >/dev/null 2>&1 || apt-get update -qq
  mkdir -p "$P/debs" "$P"/root/usr/{bin,sbin,lib}
  for d in bin sbin lib; do ln -sfn usr/$d "$P/root/$d"; done
  { printf '%s\n' "$@"; apt-get -s install --no-install-recommends "$@" | awk '/^Inst/ {print $2}'; } |
    sort -u | (cd "$P/debs" && xargs apt-get -qq -o APT::Sandbox::User=root download)
  for f in "$P"/debs/*.deb; do dpkg --fsys-tarfile "$f" | tar -x --keep-directory-symlink -C "$P/root"; done
  rm -r "$P/debs"; touch "$P/debs.done"
}
conda() { [ -e "$P/conda.done" ] || { micromamba create -qy -p "$P/conda" -c conda-forge "$@" && touch "$P/conda.done"; }; }

start() { # Run this script's `hub` function as the first process of new namespaces.
  [ -f "$D/registry/config.yml" ] || die "run registry.sh up first"
  # Containers get cgroups below the caller's own, so the caller's limits still bind them.
  while IFS=: read -r _ name path; do
    case $name in cpu|cpuacct|cpuset|memory|devices|freezer|pids|blkio) ;; *) continue ;; esac
    dir=/sys/fs/cgroup/$name${path%/}/rig-$PART-$$
    mkdir "$dir"; echo "$name $dir" >>"$S/cgroups"
    [ "$name" != cpuset ] || for f in cpus mems; do cat "$dir/../cpuset.$f" >"$dir/cpuset.$f"; done
  done </proc/self/cgroup
  [ -f "$S/cgroups" ] || die "this rig needs cgroup v1"
  (while read -r _ dir; do echo $BASHPID >"$dir/cgroup.procs"; done <"$S/cgroups"
   exec "${CLEAN[@]}" setsid unshare --net --mount --uts --ipc --cgroup --pid --fork --mount-proc bash "$SELF" _hub "$D"
  ) >"$S/hub.log" 2>&1 </dev/null &
  await 10 pgrep -P $!; pgrep -P $! >"$S/pid"
  trap stop EXIT  # a failed start leaves nothing running; `up` clears this trap when it succeeds
  await 200 settled; alive || die "$(cat "$S/hub.log")"
}
settled() { [ -e "$S/started" ] || gone; }
inside() { alive || die "not up"; nsenter -t "$(cat "$S/pid")" -m -n -u -i -p -C --wdns="$PWD" "${CLEAN[@]}" "$@"; }

_hub() {
  [ $$ = 1 ] || die "internal verb"
  for d in usr etc; do
    mkdir -p "$S/up/$d" "$S/wk/$d"; lower=/$d; [ $d = etc ] || lower=$P/root/usr:/usr
    mount -t overlay overlay -o "lowerdir=$lower,upperdir=$S/up/$d,workdir=$S/wk/$d" /$d
  done
  [ ! -d "$D/files" ] || cp -R "$D"/files/{etc,usr} /
  for d in /run /opt /var/lib /var/log /var/spool; do mount -t tmpfs -o mode=755 tmpfs $d; done
  mkdir /run/dev; mount -t tmpfs -o mode=755 tmpfs /run/dev; mkdir -m 1777 /run/dev/{pts,shm}
  cp -a /dev/{null,zero,full,random,urandom,tty,fd,stdin,stdout,stderr} /run/dev
  mount -t devpts -o newinstance,ptmxmode=666 devpts /run/dev/pts; ln -s pts/ptmx /run/dev/ptmx
  for n in davinci{0..3} davinci_manager devmm_svm hisi_hdc kmsg; do mknod -m 666 "/run/dev/$n" c 1 3; done  # all are /dev/null
  mount --move /run/dev /dev
  rm -f /etc/hosts /etc/resolv.conf  # in the overlay
  printf '127.0.0.1 localhost\n%s hub\n10.77.0.11 node1\n10.77.0.12 node2\n' $HUB >/etc/hosts
  echo "nameserver $HUB" >/etc/resolv.conf
  hostname hub; ip link set lo up; ip link add br0 type bridge; ip addr add $HUB/24 dev br0; ip link set br0 up
  serve_registry hub; hub
  for i in 1 2; do
    ip netns add node$i; ip link add n$i master br0 up type veth peer name eth0 netns node$i
    ip route add 10.77.$i.0/24 via 10.77.0.1$i
    spawn node$i nsenter --net=/run/netns/node$i unshare --uts --mount bash "$SELF" _node "$D" $i
  done
  touch "$S/started"; sleep infinity & wait
}
_node() {
  [ $PPID = 1 ] && [ "$(hostname)" = hub ] || die "internal verb"
  hostname "node$1"; ip link set lo up; ip addr add "10.77.0.1$1/24" dev eth0; ip link set eth0 up
  ip route add "10.77.$((3 - $1)).0/24" via "10.77.0.1$((3 - $1))"
  umount -l /sys; mount -t sysfs -o ro sysfs /sys; mount -t tmpfs tmpfs /sys/fs/cgroup
  while read -r name _; do mkdir "/sys/fs/cgroup/$name"; mount -t cgroup -o "$name" cgroup "/sys/fs/cgroup/$name"; done <"$S/cgroups"
  serve_registry "node$1"; node "$1"; wait
}
# Each private host serves the registry's folder on its own loopback, so an image has one name everywhere.
serve_registry() { spawn "registry-$1" "$D/registry/root/usr/bin/docker-registry" serve "$D/registry/config.yml"; }
image() { echo "$(cat "$D/registry/address")/rig/busybox:1"; }
main() { case $VERB in up|run|_hub|_node) "$VERB" "$@" ;; down) stop ;; *) die "unknown verb $VERB" ;; esac; }
