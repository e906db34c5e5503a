#!/bin/bash
# Usage: slurm.sh up|down DIR, or slurm.sh run DIR COMMAND... (as the ordinary user alice, in her home folder)
# Two nodes with Apptainer, each with four of the gres npu. Slurm does not confine a job to them.
set -euo pipefail
PART=slurm
# shellcheck source=tests/support/clusters/lib.sh
. "$(dirname "$0")/lib.sh"

hub() {
  for f in /usr/sbin/slurm*-wlm; do ln -sf "$f" "${f%-wlm}"; done  # what the packages' install scripts would do
  useradd --no-log-init -d "$S/home" -m alice
  mkdir -p /etc/slurm /etc/munge /run/munge /var/lib/munge /var/spool/{ctld,node1,node2}
  mungekey --create --force; spawn munge munged --foreground; await 20 munge -n
  cat >/etc/slurm/slurm.conf <<END
ClusterName=rig
SlurmctldHost=hub
StateSaveLocation=/var/spool/ctld
SlurmdSpoolDir=/var/spool/%n
SlurmdPidFile=/run/%n.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SlurmdParameters=config_overrides
PropagateResourceLimits=NONE
MailProg=/bin/true
GresTypes=npu
NodeName=node[1-2] CPUs=8 RealMemory=4000 Gres=npu:4
PartitionName=main Nodes=ALL Default=YES State=UP
END
  echo 'Name=npu File=/dev/davinci[0-3]' >/etc/slurm/gres.conf
  echo CgroupPlugin=cgroup/v1 >/etc/slurm/cgroup.conf
  spawn slurmctld slurmctld -D
}
node() { spawn "slurmd$1" slurmd -D; }
run() { # The registry has no TLS. The nodes have no /dev/fuse, so Apptainer unpacks an image where it would mount it.
  inside setpriv --reuid=alice --regid=alice --init-groups env -C "$S/home" HOME="$S/home" USER=alice \
    APPTAINER_NOHTTPS=1 APPTAINER_UNSQUASH=1 APPTAINER_TMPDIR="$S/home" "$@"
}
idle() { [ "$(run sinfo -h -o '%D %t')" = "2 idle" ]; }
up() {
  debs slurmctld slurmd slurm-client munge iproute2; conda apptainer=1.4; fresh; start
  await 40 idle
  trap - EXIT; echo "slurm: up"
}
main "$@"
