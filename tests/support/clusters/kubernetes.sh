#!/bin/bash
# Usage: kubernetes.sh up|down DIR, or kubernetes.sh run DIR kubectl ...
# Two nodes, each with its own kubelet, containerd and network, and one card that is only a number.
# There is no kube-proxy, so only headless Services work.
set -euo pipefail
PART=kubernetes
# shellcheck source=tests/support/clusters/lib.sh
. "$(dirname "$0")/lib.sh"

hub() {
  cd "$S"; token=$(openssl rand -hex 16); echo "$token,admin,admin,system:masters" >tokens.csv; openssl genrsa -out sa.key 2048
  cat >kubeconfig <<END
{apiVersion: v1, kind: Config, current-context: rig, contexts: [{name: rig, context: {cluster: rig, user: rig}}],
 clusters: [{name: rig, cluster: {server: "https://$HUB:6443", certificate-authority: $S/certs/apiserver.crt}}],
 users: [{name: rig, user: {token: "$token"}}]}
END
  spawn etcd etcd --data-dir /run/etcd
  spawn apiserver kube-apiserver --etcd-servers=http://127.0.0.1:2379 --bind-address=$HUB --advertise-address=$HUB \
    --cert-dir=certs --token-auth-file=tokens.csv --authorization-mode=RBAC --service-cluster-ip-range=10.78.0.0/24 \
    --service-account-issuer=rig --service-account-key-file=sa.key --service-account-signing-key-file=sa.key \
    --kubelet-preferred-address-types=InternalIP
  await 170 kubectl get --raw /readyz
  spawn controllers kube-controller-manager --kubeconfig=kubeconfig --leader-elect=false --secure-port=0 \
    --service-account-private-key-file=sa.key --root-ca-file=certs/apiserver.crt
  spawn scheduler kube-scheduler --kubeconfig=kubeconfig --leader-elect=false --secure-port=0
  printf '.:53 {\n bind %s\n kubernetes cluster.local {\n  kubeconfig %s rig\n }\n}\n' $HUB "$S/kubeconfig" >Corefile
  spawn coredns coredns -conf Corefile
}
node() {
  N=$S/node$1; mkdir -p "$N"/{lib,log,cni}; cd "$N"
  mount --bind lib /var/lib; mount --bind log /var/log; mount -t tmpfs tmpfs /run
  # A kubelet rewrites these machine-wide settings unless they read as it likes, so it gets private copies.
  for pair in vm/overcommit_memory=1 vm/panic_on_oom=0 kernel/panic=10 kernel/panic_on_oops=1 \
              kernel/keys/root_maxkeys=1000000 kernel/keys/root_maxbytes=25000000; do
    copy=$(mktemp -p /run); echo "${pair#*=}" >"$copy"; mount --bind "$copy" "/proc/sys/${pair%=*}"
  done
  cat >cni/10-rig.conflist <<END
{"cniVersion": "0.4.0", "name": "rig", "plugins": [{"type": "bridge", "isDefaultGateway": true,
 "ipam": {"type": "host-local", "subnet": "10.77.$1.0/24"}}]}
END
  cat >containerd.toml <<END
version = 2
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "$(image)"
restrict_oom_score_adj = true  # a lower score needs CAP_SYS_RESOURCE, which a CI machine may lack
cni = {bin_dir = "/usr/lib/cni", conf_dir = "$N/cni"}
END
  cat >kubelet.yaml <<END
---
{apiVersion: kubelet.config.k8s.io/v1beta1, kind: KubeletConfiguration, clusterDNS: [$HUB], clusterDomain: cluster.local,
 authentication: {anonymous: {enabled: true}, webhook: {enabled: false}}, authorization: {mode: AlwaysAllow},
 cgroupsPerQOS: false, enforceNodeAllocatable: [], oomScoreAdj: 0, maxOpenFiles: $(ulimit -Hn), failSwapOn: false,
 makeIPTablesUtilChains: false, evictionHard: {memory.available: 100Mi}, imageGCHighThresholdPercent: 100, resolvConf: ""}
END
  spawn "containerd$1" containerd --config containerd.toml; await 60 test -S /run/containerd/containerd.sock
  spawn "kubelet$1" kubelet --config kubelet.yaml --kubeconfig "$S/kubeconfig" --node-ip "10.77.0.1$1"
}
run() { inside "$@"; }
up() {
  debs containerd runc containernetworking-plugins iproute2 openssl
  conda kubernetes-server=1.34 kubernetes-client=1.34 etcd coredns; fresh; start
  await 120 run kubectl wait --for=condition=Ready node/node1 node/node2
  await 60 run kubectl get serviceaccount default
  local cards='{"huawei.com/Ascend910": "1"}'
  for n in node1 node2; do
    run kubectl patch node $n --subresource=status -p "{\"status\": {\"capacity\": $cards, \"allocatable\": $cards}}"
  done >/dev/null
  trap - EXIT; echo "kubernetes: up"
}
main "$@"
