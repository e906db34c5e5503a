name: hygon
title: Hygon DCU
source: &flagos https://github.com/flagos-ai/build-infra/blob/6a6532240850e25320dcdb04d9036ad31a5baf13/runtime/hygon-dtk26.04.md
evidence: project
sdk: {name: DTK, question: sdk_version}
prefer: {chip: bw1000}

device: {type: cuda, backend: nccl, variable: HIP_VISIBLE_DEVICES}
environment:
  scripts: [/opt/dtk/env.sh]
  links: {/opt/dtk: [/opt/dtk-*]}
guard:
  protect: [flagtree, vllm]
  caps: [numpy<2, pyarrow<26] # with NumPy 2, torch imports but tensor.numpy() raises

host: # no card_node: a render node's number is not its card's
  smi:
    command: [hy-smi]
    folders: [/opt/hyhal/bin]
    card: '(?<!\S)(?P<number>\d{1,3}) [\d.]+°?[Cc] [\d.]+W (?:[\d.]+% )?[a-z]' # the table has no names
pasted:
  sign: '\b[DH]CU(?:%|\[\d| Temp)|Haiguang|C-3000 IC'
  forms:
    - command: hy-smi --showproductname
      source: &layouts https://github.com/AnalyseDeCircuit/oxideterm/blob/e98b9fdd4e55ca82b89ac653900503810865abb6/crates/oxideterm-connection-monitor/src/gpu/provider/hygon.rs
      card: '[DH]CU\[(?P<number>\d{1,3})\] : Card [Ss]eries: (?P<name>.+)'
    - command: hy-smi --showproductname --json
      source: https://github.com/SwanHubX/SwanLab/pull/1020
      card: '"card(?P<number>\d{1,3})": ?\{[^{}]*?"Card Series": ?"(?P<name>[^"\n]*)"'
    - command: hy-smi --showdriverversion
      source: *layouts
      driver: '^Driver [Vv]ersion: (\d\S*)'

access: devices
routes:
  devices:
    run_args: [--group-add=video, --security-opt=seccomp=unconfined]
    nodes: {/dev/kfd: required, /dev/mkfd: required, /dev/dri: required}
    driver_paths: {/opt/hyhal: required}
    select: {arg: "--env=HIP_VISIBLE_DEVICES={list}", all: "", by_position: true}

cluster:
  kubernetes:
    source: https://github.com/gpustack/runtime/blob/88026d62a1c16d644fae0ee83943767c897cf9fb/gpustack_runtime/envs.py
    evidence: project
    resource: hygon.com/dcu
    driver_paths: [/opt/hyhal] # as the route above needs
  slurm:
    source: https://github.com/deepmodeling/dpdispatcher/issues/422
    evidence: project
    gres: dcu

chips:
  bw1000:
    title: BW1000
    smi_name: BW1000
    device: {dtypes: [float32, float16]}
  bw200:
    title: BW200
    smi_name: BW200
    device: {dtypes: [float32, float16]}

releases:
  25.04.2:
    source: https://github.com/opendatalab/MinerU/blob/21f770067e23e6f22f23711f1f27c0694e1c6d28/docker/china/dcu.Dockerfile
    evidence: project
    provides: {vllm: 0.9.2}
    routes: {devices: {run_args: [--ipc=host, --cap-add=SYS_PTRACE]}}
    images:
      - chips: [bw200]
        os: [ubuntu22.04]
        python: ["3.10"]
        image: harbor.sourcefind.cn:5443/dcu/admin/base/vllm:0.9.2-ubuntu22.04-dtk25.04.2-1226-das1.7-py3.10-20251226
  "26.04":
    source: *flagos
    evidence: project
    provides: {torch: 2.9.0+das.opt1.dtk2604}
    environment:
      scripts: [/etc/bash_env.sh] # selects the image's Triton
      alternatives: [[/opt/flagtree, /opt/triton]] # its `compiler` command switches between them
    images:
      - {chips: [bw1000], os: [ubuntu24.04], python: ["3.10"], image: "harbor.baai.ac.cn/flagos-runtime/flagos-runtime-hygon-dtk26.04:2.1.2"}
