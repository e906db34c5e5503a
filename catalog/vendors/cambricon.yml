name: cambricon
title: Cambricon MLU
source: https://github.com/Cambricon/torch_mlu
evidence: vendor
sdk: {name: Neuware, question: sdk_version}
prefer: {chip: mlu590, sdk: 4.7.2}

device: {type: mlu, plugin: torch_mlu, backend: cncl, variable: MLU_VISIBLE_DEVICES}
cuda_redirect:
  source: https://github.com/Cambricon/torch_mlu/tree/17f8951733fbe45fcdea31c2ddd10ba234794091/torch_mlu/utils/gpu_migration
  evidence: vendor
  module: torch_mlu.utils.gpu_migration
env: {NEUWARE_HOME: /usr/local/neuware}
environment:
  scripts: [/etc/bash_env.sh] # selects the image's Triton
  alternatives: [[/opt/flagtree, /opt/triton]] # its `compiler` command switches between them
  paths: {PATH: [/usr/local/neuware/bin], LD_LIBRARY_PATH: [/usr/local/neuware/lib64]}
guard:
  protect: ["torch-mlu*", "cambricon-*"]

host:
  card_node: /dev/cambricon_dev{n}
  smi:
    command: [cnmon]
    driver: '(?:Driver|\| On) v(\d\S*)' # before version 5, in each card's row
    card: '\| (?P<number>\d{1,3}) \S+ (?P<name>MLU\S+) v\d'
pasted:
  sign: 'CNMON|\bMLU\w'
  forms:
    - command: cnmon info
      source: https://github.com/AnalyseDeCircuit/oxideterm/blob/e98b9fdd4e55ca82b89ac653900503810865abb6/crates/oxideterm-connection-monitor/src/gpu/provider/cambricon.rs
      card: '^(?:Card (?P<number>\d{1,3})\n)?Product Name : (?P<name>MLU.*)'
      driver: '^Driver : v(\d\S*)'

access: devices
routes:
  devices:
    select: {arg: "--device=/dev/cambricon_dev{n}"}
    nodes: {/dev/cambricon_ctl: required}
  privileged: # as in opendatalab/MinerU
    run_args: [--privileged, --volume=/dev:/dev]
    select: {arg: "--env=MLU_VISIBLE_DEVICES={list}", all: "", by_position: true}
    driver_paths: {/usr/bin/cnmon: required}
cards: "0" # `all` would name eight nodes, and Docker refuses one that is missing

cluster:
  kubernetes:
    source: https://github.com/Cambricon/cambricon-k8s-device-plugin/tree/3c9ed24
    evidence: vendor
    resource: cambricon.com/mlu # its Helm chart adds the model, as in cambricon.com/mlu370

chips:
  mlu590:
    title: MLU590
    smi_name: MLU590
    device: {dtypes: [float32, float16, bfloat16]}

# The vendor names no public image. The plugin runs on stock torch, so +cpu is right.
image: harbor.baai.ac.cn/flagos-runtime/flagos-runtime-cambricon-neuware{sdk}:2.1.2
releases:
  4.4.3:
    source: https://github.com/flagos-ai/build-infra/blob/6a6532240850e25320dcdb04d9036ad31a5baf13/runtime/cambricon-neuware4.4.3.md
    evidence: project
    provides: {torch: 2.7.1+cpu, torch-mlu: 1.29.2+torch2.7.1, triton: 3.2.0+mlu1.7.2}
    images:
      - {chips: [mlu590], os: [ubuntu22.04], python: ["3.10"]}
  4.7.2:
    source: https://github.com/flagos-ai/build-infra/blob/6a6532240850e25320dcdb04d9036ad31a5baf13/runtime/cambricon-neuware4.7.2.md
    evidence: project
    provides: {torch: 2.11.0+cpu, torch-mlu: 1.33.1+torch2.11.0, triton: 3.4.0+mlu2.1.1}
    images:
      - {chips: [mlu590], os: [ubuntu24.04], python: ["3.12"]}
