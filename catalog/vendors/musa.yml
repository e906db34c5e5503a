name: musa
title: Moore Threads MUSA
source: https://github.com/MooreThreads/torch_musa
evidence: vendor
sdk: {name: MUSA, question: musa_version}
prefer: {chip: s5000, sdk: 4.3.8}

device: {type: musa, plugin: torch_musa, backend: mccl, variable: MUSA_VISIBLE_DEVICES}
cuda_redirect:
  source: https://pypi.org/project/torchada/0.1.103/
  evidence: vendor
  module: torchada
  packages: [torchada>=0.1.103]
  env: {TORCHADA_FORCE_CUDA_AVAILABLE: "1"} # or code that asks torch.cuda.is_available() takes the CPU
env: {MUSA_HOME: /usr/local/musa}
shm_size: 64g
environment:
  paths: {PATH: [/usr/local/musa/bin], LD_LIBRARY_PATH: [/usr/local/musa/lib]}
  links: {/usr/local/musa: [/usr/local/musa-*]}
guard:
  # Many of the vendor's builds carry no +label, so they are named.
  protect: ["*musa*", apex, deep-ep, deepspeed, "flash-attn*", flash-kda, flash-mla, flagtree, mate,
    "sgl-kernel", sglang, torchao, "transformer-engine*", vllm]
  caps: [numpy<2, pyarrow<26]

host:
  card_node: /dev/mtgpu.{n}
  smi:
    command: [mthreads-gmi]
    folders: [/usr/bin]
    driver: 'mthreads-gmi:\S+ Driver Version: ?(\d\S*)'
    card: '(?<!\S)(?<!\| )(?P<number>\d{1,3}) (?P<name>[A-Za-z][^|\n]{0,40}?) \| \w+:'
pasted:
  sign: 'mthreads-gmi|\bMTT\b|Pcie Lane Width'
  forms:
    - command: mthreads-gmi -q
      source: https://github.com/InfiniTensor/InfiniBench/blob/0633c640a5ac499137e0551b7df68fd43a41c6c1/tests/test_hardware_detection.py
      card: '^GPU(?P<number>\d{1,3}) \S+\nProduct Name : (?P<name>.+)'
      driver: '^Driver Version : (\d\S*)'
    - command: mthreads-gmi -q --json
      source: https://github.com/chengminhua/musatop/blob/d5d13e4/tests/fixtures/gmi_query.json
      card: '"Index": ?"(?P<number>\d{1,3})",\s?"Product Name": ?"(?P<name>[^"\n]*)"'
      driver: '"Driver Version": ?"(\d[^"\n]*)"'

access: runtime
routes:
  runtime:
    runtime: mthreads
    select: {arg: "--env=MTHREADS_VISIBLE_DEVICES={list}", all: --env=MTHREADS_VISIBLE_DEVICES=all}
  privileged:
    runtime: mthreads # it also injects the driver
    run_args: [--privileged, --security-opt=label=disable, --env=MTHREADS_VISIBLE_DEVICES=all]
    select: {arg: "--env=MUSA_VISIBLE_DEVICES={list}", all: "", by_position: true}
  devices: # documented only for images that install the driver package themselves
    select: {arg: "--device=/dev/mtgpu.{n}"}
    nodes: {/dev/dri: required}
    driver_paths: {/usr/bin/mthreads-gmi: required}

cluster:
  kubernetes:
    source: https://github.com/gpustack/runtime/blob/88026d62a1c16d644fae0ee83943767c897cf9fb/gpustack_runtime/envs.py
    evidence: project
    resource: mthreads.com/gpu
  network:
    source: https://github.com/MooreThreads/MT-MegatronLM/blob/e53585ccb7a4476c688f70f0da432dc03f175795/examples/deepseek-v3/deepseek-v3-lite/run_pretrain_deepseekv3_musa.sh
    evidence: vendor
    env: {MCCL_PROTOS: "2", MCCL_IB_GID_INDEX: "3"}

chips:
  s5000:
    title: MTT S5000
    smi_name: S5000
    device: {dtypes: [float32, float16, bfloat16]}
  s4000:
    title: MTT S4000
    smi_name: S4000
    device: {dtypes: [float32, float16, bfloat16]}
  s80:
    title: MTT S80
    smi_name: S80$
    device: {dtypes: [float32, float16], backend: null} # the vendor provides no MCCL for it
    host: {cards_per_host: 1}

releases:
  3.1.0:
    source: https://github.com/MooreThreads/tutorial_on_musa/blob/master/pytorch/README.md
    evidence: vendor
    access: privileged
    provides: {torch: 2.2.0, torch-musa: 1.3.0}
    images:
      - {chips: [s4000], os: [unknown], python: ["3.8"], image: "registry.mthreads.com/mcconline/musa-pytorch-release-public:rc3.1.0-v1.3.0-S4000-py38"}
      - {chips: [s80], os: [unknown], python: ["3.8"], image: "registry.mthreads.com/mcconline/musa-pytorch-release-public:rc3.1.0-v1.3.0-S80-py38"}
  4.2.0:
    source: https://github.com/MooreThreads/torch_musa/tree/v2.1.1
    evidence: vendor
    access: privileged
    provides: {torch: 2.5.0, torch-musa: 2.1.0}
    images:
      - {chips: [s80], os: [unknown], python: ["3.10"], image: "registry.mthreads.com/mcconline/musa-pytorch-release-public:rc4.2.0-v2.1.0-S80-py310"}
  4.3.6:
    source: https://github.com/flagos-ai/build-infra/blob/main/runtime/mthreads-musa4.3.6.md
    evidence: project
    provides: {torch: 2.9.0+musa.4.3.6, torch-musa: 2.9.0}
    environment: &flagos_shell
      scripts: [/etc/bash_env.sh] # selects the image's Triton
      alternatives: [[/opt/flagtree, /opt/triton]] # its `compiler` command switches between them
    images:
      - {chips: [s5000], os: [ubuntu22.04], python: ["3.10"], image: "harbor.baai.ac.cn/flagos-runtime/flagos-runtime-mthreads-musa4.3.6:2.1.2"}
  4.3.8:
    source: https://github.com/datawhalechina/self-llm/tree/master/models_musa
    evidence: project
    access: privileged
    provides: {torch: 2.7.1.post1, torch-musa: 2.7.1.post1}
    images:
      - {chips: [s5000], os: [ubuntu22.04], python: ["3.10"], image: "registry.mthreads.com/mcconline/training-suite:v2.1.7"}
  5.2.0:
    source: https://github.com/flagos-ai/build-infra/blob/main/runtime/mthreads-musa5.2.0.md
    evidence: project
    provides: {torch: 2.9.1+musa5.2.0, torch-musa: 2.9.1}
    environment: *flagos_shell
    images:
      - {chips: [s5000], os: [ubuntu22.04], python: ["3.10"], image: "harbor.baai.ac.cn/flagos-runtime/flagos-runtime-mthreads-musa5.2.0:2.1.2"}
  5.3.0:
    source: https://github.com/flagos-ai/build-infra/blob/main/runtime/mthreads-musa5.3.0.md
    evidence: project
    provides: {torch: 2.13.0.post1+musa20261110, torch-musa: 2.13.0.post1+musa20261110}
    environment: *flagos_shell
    images:
      - {chips: [s5000], os: [unknown], python: ["3.12"], image: "harbor.baai.ac.cn/flagos-runtime/flagos-runtime-mthreads-musa5.3.0:2.3.0"}
