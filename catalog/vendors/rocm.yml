name: rocm
title: AMD ROCm
source: &guide https://github.com/ROCm/rocm-install-on-linux/blob/01a6299f27910a8e3a6e4142920fb1b966f13365/docs/install/3rd-party/pytorch-install.rst
evidence: vendor
sdk: {name: ROCm, question: sdk_version}
prefer: {chip: gpu, sdk: "7.2"}

device: {type: cuda, backend: nccl, variable: HIP_VISIBLE_DEVICES}
guard:
  protect: [apex, pytorch-triton-rocm]

host: # no card_node: a render node's number is not its card's
  smi:
    command: [rocm-smi]
    folders: [/opt/rocm/bin]
    # After the number: a node and a PCI ID; in ROCm 6.0 a model in brackets; before it, the readings.
    card: '(?<!\S)(?<!, )(?P<number>\d{1,3}) (?:\d+ (?P<name>0x[0-9a-f]{4}),|\[.{1,24} [\d.]+°C|(?:[\d.]+(?:c|°C)|N/A) (?:[\d.]+W|N/A) (?:\d+Mhz|N/A|None))'
    only_chip: gpu
pasted:
  sign: 'ROCm System Management|AMD-SMI|Advanced Micro Devices|Instinct|Radeon|VRAM% GPU%|\d 0x[0-9a-f]{4},'
  forms:
    - command: amd-smi
      source: https://github.com/ROCm/rocm-install-on-linux/pull/656
      card: '\| [0-9a-f]{4}:\S+ (?P<name>[^|\n]+) (?:\|[^|]*){2}\| (?P<number>\d{1,3}) (?:\d+|N/A) (?:\d+|N/A) '
      driver: 'amdgpu version: (\d\S*)'
    - command: amd-smi static
      source: https://github.com/ROCm/rocm-systems/pull/2987
      card: '^GPU: (?P<number>\d{1,3})\nASIC:\nMARKET_NAME: (?P<name>.+)'
      driver: '^NAME: amdgpu\nVERSION: (\d\S*)'
    - command: rocm-smi --showproductname
      source: &products https://github.com/easybuilders/easybuild-framework/pull/3978
      card: '\bGPU\[(?P<number>\d{1,3})\] : Card [Ss]eries: (?P<name>.+)'
    - command: rocm-smi --showproductname --csv
      source: *products
      card: '^card(?P<number>\d{1,3}),(?P<name>[^,\n]*)'
    - command: rocm-smi --showproductname --json
      source: https://github.com/ROCm/rocm_smi_lib/issues/159
      card: '"card(?P<number>\d{1,3})": ?\{(?:[^{}]*?"Card [Ss]eries": ?"(?P<name>[^"\n]*)")?'

access: devices
routes:
  devices:
    run_args: [--group-add=video, --security-opt=seccomp=unconfined]
    nodes: {/dev/kfd: required, /dev/dri: required}
    select: {arg: "--env=HIP_VISIBLE_DEVICES={list}", all: "", by_position: true} # "all" would hide every card
  runtime: # ROCm/container-toolkit, with Docker 25 or later
    runtime: amd
    select: {arg: "--env=AMD_VISIBLE_DEVICES={list}", all: --env=AMD_VISIBLE_DEVICES=all}

cluster:
  kubernetes:
    source: https://github.com/ROCm/k8s-device-plugin/tree/ed764684
    evidence: vendor
    resource: amd.com/gpu
  slurm:
    source: https://github.com/apptainer/apptainer-userdocs/blob/main/gpu.rst
    evidence: project
    gres: gpu
    apptainer_flag: --rocm
  network:
    source: https://rocm.docs.amd.com/projects/rccl/en/latest/api-reference/env-variables.html
    evidence: vendor
    interface_variable: NCCL_SOCKET_IFNAME

chips:
  gpu:
    title: Any AMD GPU that ROCm supports
    smi_name: ^0x
    device: {dtypes: [float32, float16]}

releases:
  6.3.3:
    source: *guide
    evidence: vendor
    provides: {torch: 2.4.0}
    image: rocm/pytorch:rocm{sdk}_{os}_py{python}_pytorch_release_2.4.0
    images:
      - {chips: [gpu], os: [ubuntu24.04], python: ["3.12"]}
      - {chips: [gpu], os: [ubuntu22.04], python: ["3.10"]}
  "7.2":
    source: https://github.com/hiyouga/LLaMA-Factory/blob/main/docker/docker-rocm/Dockerfile
    evidence: project
    provides: {torch: 2.7.1}
    image: rocm/pytorch:rocm{sdk}_{os}_py{python}_pytorch_release_2.7.1
    images:
      - {chips: [gpu], os: [ubuntu24.04], python: ["3.12"]}
