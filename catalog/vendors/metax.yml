name: metax
title: MetaX MACA
source: https://github.com/MetaX-MACA/vLLM-metax
evidence: vendor
sdk: {name: MACA, question: sdk_version}
prefer: {chip: c500}

device: {type: cuda, backend: nccl, variable: CUDA_VISIBLE_DEVICES}
env: {MACA_PATH: /opt/maca}
environment:
  paths:
    PATH: [/opt/maca/mxgpu_llvm/bin, /opt/maca/bin]
    LD_LIBRARY_PATH: [/opt/maca/lib, /opt/maca/mxgpu_llvm/lib]
guard:
  protect: [apex, flagtree, "flash-*", flashinfer, torchcodec, vllm, vllm-metax]

host: # no card_node: a render node's number is not its card's
  smi:
    command: [mx-smi]
    driver: 'Kernel Mode Driver Version: ?(\d\S*)'
    # Where a Board column comes first, the number is the GPU column's.
    card: '\| (?=\d{1,3} (?P<name>[A-Za-z][^|\n]*?)(?: On| Off)? \| (?:\d+ \S+ \| )?\w+:)(?:[^|\n]+\| (?=\d+ \S+ \|))?(?P<number>\d{1,3})'
pasted:
  sign: 'MX-SMI|mx-smi version|MetaX|\bMX[CN]\d'
  forms:
    - command: mx-smi -L, or --show-memory
      source: https://github.com/hawkli-1994/gpu_tools/tree/HEAD/pkg
      card: 'GPU#(?P<number>\d{1,3}) (?P<name>[A-Za-z].{0,30}?) [0-9a-fA-F]{4}:'

access: devices
routes:
  devices:
    run_args: [--group-add=video]
    nodes: &nodes {/dev/mxcd: required, /dev/dri: required}
    select: &select {arg: "--env=CUDA_VISIBLE_DEVICES={list}", all: "", by_position: true}
  privileged:
    run_args: [--privileged, --group-add=video, --ipc=host, --ulimit=memlock=-1]
    nodes: *nodes
    select: *select

cluster:
  kubernetes:
    source: https://github.com/Project-HAMi/HAMi/blob/4707fb02c91c545bc7343ce26dba4c32919f9a3e/examples/metax/gpu/default_use.yaml
    evidence: project
    resource: metax-tech.com/gpu
  network:
    source: https://github.com/MetaX-MACA/vLLM-metax/blob/d944b29595d4e47fcca1047df84ff7caa69cd2c5/tools/batched_test/ray_manager.py
    evidence: vendor
    interface_variable: MCCL_SOCKET_IFNAME # though torch calls the back end nccl

chips:
  c500:
    title: C500
    smi_name: C500
    device: {dtypes: [float32, float16, bfloat16]}
  c550:
    title: C550
    smi_name: C550
    device: {dtypes: [float32, float16, bfloat16]}

image: harbor.baai.ac.cn/flagos-runtime/flagos-runtime-metax-maca{sdk}:2.1.2
releases:
  3.3.0:
    source: https://github.com/modelscope/ms-swift/blob/0c74e1fa7175405871c6d8c55f970224212de59c/docs/source_en/BestPractices/Metax-support.md
    evidence: project
    access: privileged
    provides: {torch: "2.6"}
    images:
      - chips: [c500]
        os: [ubuntu22.04]
        python: ["3.10"]
        image: mx-devops-acr-cn-shanghai.cr.volces.com/opensource/public-ai-release/maca/ms-swift:3.10.3-maca.ai3.3.0.16-torch2.6-py310-ubuntu22.04-amd64
  3.7.2.1:
    source: https://github.com/flagos-ai/build-infra/blob/6a6532240850e25320dcdb04d9036ad31a5baf13/runtime/metax-maca3.7.2.1.md
    evidence: project
    provides: {torch: 2.8.0+metax3.7.2.0}
    environment: &flagos_shell
      scripts: [/etc/bash_env.sh] # selects the image's Triton
      alternatives: [[/opt/flagtree, /opt/triton]] # its `compiler` command switches between them
    images: &c550
      - {chips: [c550], os: [ubuntu24.04], python: ["3.12"]}
  3.8.1.3:
    source: https://github.com/flagos-ai/build-infra/blob/6a6532240850e25320dcdb04d9036ad31a5baf13/runtime/metax-maca3.8.1.3.md
    evidence: project
    provides: {torch: 2.10.0+metax3.8.1.0}
    environment: *flagos_shell
    images: *c550
