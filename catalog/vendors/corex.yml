name: corex
title: Iluvatar CoreX
source: https://github.com/Deep-Spark/ix-container-toolkit
evidence: vendor
sdk: {name: CoreX, question: corex_version}
prefer: {chip: bi-v100, sdk: 4.5.0}

device: {type: cuda, backend: nccl, variable: CUDA_VISIBLE_DEVICES}
environment:
  paths:
    PATH: [/usr/local/corex/bin, /usr/local/openmpi/bin]
    # ixformer needs libmpi.
    LD_LIBRARY_PATH: [/usr/local/corex/lib64, /usr/local/corex/lib, /usr/local/openmpi/lib]
    PYTHONPATH: [/usr/local/corex/lib64/python3/dist-packages, /usr/local/corex/lib/python3/dist-packages]
guard:
  protect: [flagtree, ixformer, vllm]
  caps: [numpy<2, pyarrow<26]

host:
  card_node: /dev/iluvatar{n}
  smi:
    command: [ixsmi]
    folders: [/usr/local/corex/bin]
    libraries: [/usr/local/corex/lib64] # it exits 127 without libixml.so
    driver: 'IX-ML: ?\S+ Driver Version: ?(\d\S*)'
    card: '\| (?P<number>\d{1,3}) (?P<name>Iluvatar[^|\n]*?) \|'
    warnings:
      'CUDA Version: *N/A': the CoreX libraries and the driver may come from different releases
pasted:
  sign: IX-ML|Iluvatar
  forms:
    - command: ixsmi -L
      source: https://github.com/NCIC-AlphaSparse/FlagSparse/blob/04135dd/docs/ILUVATAR.md
      card: 'GPU (?P<number>\d{1,3}): (?P<name>Iluvatar[^(\n]{0,40}) \(UUID'
    - command: ixsmi --query-gpu=index,name --format=csv
      source: https://github.com/gpustack/gpustack/blob/18408825/gpustack/detectors/ixsmi/ixsmi.py
      card: '^(?:(?P<number>\d{1,3}),)?(?:[^,\n]*,){0,20}? ?(?P<name>Iluvatar [\w-]*\d[\w-]*)(?:,|$)'
      driver: '(?:^|, ?)(\d+\.\d+\.\d+)(?:,|$)'

access: runtime
routes:
  runtime:
    runtime: iluvatar
    select: {arg: "--env=IX_VISIBLE_DEVICES={list}", all: --env=IX_VISIBLE_DEVICES=all}
    nodes: {/dev/itrctl: optional} # driver 5.0.0 needs it, and the runtime does not add it
  devices:
    select: {arg: "--device=/dev/iluvatar{n}"}
    nodes: {/dev/itrctl: optional}
  privileged:
    run_args: [--privileged, --ipc=host, --volume=/dev:/dev]
    select: {arg: "--env=CUDA_VISIBLE_DEVICES={list}", all: "", by_position: true}
    driver_paths: {/usr/src: required, /lib/modules: required}

cluster:
  kubernetes:
    source: https://github.com/Deep-Spark/ix-device-plugin/blob/1b517f33270baa8e24e069fbea5a835a669f8589/README.md
    evidence: vendor
    resource: iluvatar.com/gpu

chips:
  bi-v100:
    title: BI-V100
    smi_name: BI-V100
    device: {dtypes: [float32, float16, bfloat16]}
  bi-v150:
    title: BI-V150
    smi_name: BI-V150
    device: {dtypes: [float32, float16, bfloat16]}

releases:
  3.2.3:
    source: https://github.com/wudixzy/competition
    evidence: project
    access: privileged
    provides: {torch: 2.1.0+corex.3.2.3, vllm: 0.6.3+corex.3.2.3, ixformer: 0.4.0+corex.3.2.3}
    host: {minimum_driver: 3.2.1}
    images:
      - chips: [bi-v100]
        os: [ubuntu20.04]
        python: ["3.10"]
        image: harbor.4pd.io/modelhubxc/enginex-iluvatar/bi100-3.2.3-x86-ubuntu20.04-py3.10-poc-llm-infer:v1.2.3
  4.4.0:
    source: https://github.com/flagos-ai/build-infra/blob/main/runtime/iluvatar-corex4.4.0.md
    evidence: project
    provides: {torch: 2.7.1+corex.4.4.0, triton: 3.1.0+corex.4.4.0}
    environment: &flagos_shell
      scripts: [/etc/bash_env.sh] # selects the image's Triton
      alternatives: [[/opt/flagtree, /opt/triton]] # its `compiler` command switches between them
    host: {minimum_driver: 4.4.0}
    images:
      - {chips: [bi-v150], os: [ubuntu24.04], python: ["3.10"], image: "harbor.baai.ac.cn/flagos-runtime/flagos-runtime-iluvatar-corex4.4.0:2.1.2"}
  4.5.0:
    source: https://github.com/flagos-ai/build-infra/blob/main/runtime/iluvatar-corex4.5.0.md
    evidence: project
    provides: {torch: 2.10.0+corex.4.5.0.20260804}
    environment: *flagos_shell
    host: {minimum_driver: 4.5.0}
    images:
      - {chips: [bi-v150], os: [unknown], python: ["3.12"], image: "harbor.baai.ac.cn/flagos-runtime/flagos-runtime-iluvatar-corex4.5.0:2.1.2"}
  5.0.1:
    source: https://github.com/flagos-ai/build-infra/blob/main/runtime/iluvatar-corex5.0.1.md
    evidence: project
    provides: {torch: 2.13.0+corex.5.0.1, triton: 3.6.0+corex.5.0.1}
    environment: *flagos_shell
    host: {minimum_driver: 5.0.0}
    images:
      - {chips: [bi-v150], os: [unknown], python: ["3.12"], image: "harbor.baai.ac.cn/flagos-runtime/flagos-runtime-iluvatar-corex5.0.1:2.3.0"}
