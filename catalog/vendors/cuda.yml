name: cuda
title: NVIDIA CUDA
source: https://github.com/NVIDIA/cloud-native-docs/blob/main/container-toolkit/docker-specialized.md
evidence: vendor
sdk: {name: CUDA, question: sdk_version}
prefer: {chip: gpu, sdk: "12.8"}

device: {type: cuda, backend: nccl, variable: CUDA_VISIBLE_DEVICES}
guard:
  protect: ["nvidia-*"] # torch's own CUDA libraries

host:
  card_node: /dev/nvidia{n}
  smi:
    command: [nvidia-smi]
    driver: 'NVIDIA-SMI \S+ (?:Driver|KMD) Version: ?(\d\S*)' # KMD from driver 610
    newest_sdk: 'CUDA (?:UMD )?Version ?: ?(\d\S*)'
    card: '\| (?P<number>\d{1,3}) (?P<name>[^|\n]+?) (?:On|Off|TCC|WDDM|N/A|ERR!) \| \S+ (?:On|Off|N/A|ERR!)'
    only_chip: gpu
pasted:
  sign: 'NVIDIA|NVSMI|nvidia_smi_log|Disp\.A|Tesla|Quadro|GeForce|GRID|TITAN|\d-(?:SXM|PCIE)'
  forms:
    - command: nvidia-smi -L
      source: https://github.com/Jesse3692/MultiLanguageLearning/blob/HEAD/cuda-c/docs/nvidia-smi.md
      card: 'GPU (?P<number>\d{1,3}): (?P<name>[^(\n]{1,60}) \(UUID'
    - command: nvidia-smi -q
      source: https://github.com/ollama/ollama/issues/6364
      card: '^GPU [0-9A-Fa-f:.]+\nProduct Name : (?P<name>.+)'
      driver: '^(?:Driver|KMD) Version : (\d\S*)'
    - command: nvidia-smi -q -x
      source: https://github.com/influxdata/telegraf/issues/16569
      card: '<product_name>(?P<name>[^<\n]+)<'
      driver: '<driver_version>(\d[^<\s]*)<'
    - command: nvidia-smi --query-gpu=index,name,driver_version --format=csv
      source: &query https://github.com/netdata/netdata/issues/10362
      card: '^(?:(?P<number>\d{1,3}),)?(?:[^,\n]*,){0,20}? ?(?P<name>(?:(?:NVIDIA|Tesla|Quadro|GeForce|GRID|TITAN) [A-Z]|[A-Z]\d+-(?:SXM|PCIE))[\w -]{0,50})(?:,|$)'
      driver: '(?:^|, ?)(\d{3}\.\d+\.\d+)(?:,|$)'
    - command: nvidia-smi --query-gpu=driver_version --format=csv # in two parts, it looks like watts
      source: *query
      driver: '^(?!.*power)(?=.*driver_version).*\n(?:[^,\n]*,){0,20}? ?(\d{3}\.[\d.]+)(?:,|$)'

access: runtime
routes:
  runtime: # the NVIDIA Container Toolkit, with Docker 19.03 or later
    select: {arg: '--gpus="device={list}"', all: --gpus=all} # Docker reads the value as CSV
    toolkit: # daemon/devices_nvidia_linux.go of moby/moby, and the toolkit's page on CDI
      title: NVIDIA Container Toolkit
      program: nvidia-container-runtime-hook
      runtime: nvidia
      files: [/etc/cdi/nvidia.yaml, /var/run/cdi/nvidia.yaml]
  devices: # from flagos-ai/build-infra; the library paths are those of Debian and Ubuntu on x86_64
    select: {arg: "--device=/dev/nvidia{n}"}
    nodes: {/dev/nvidiactl: required, /dev/nvidia-uvm: required}
    driver_paths:
      /usr/bin/nvidia-smi: required
      /usr/lib/x86_64-linux-gnu/libcuda.so.1: required
      /usr/lib/x86_64-linux-gnu/libnvidia-ml.so.1: required

cluster:
  kubernetes:
    source: https://github.com/NVIDIA/k8s-device-plugin/tree/1b826acc6
    evidence: vendor
    resource: nvidia.com/gpu
  slurm:
    source: https://github.com/apptainer/apptainer-userdocs/blob/main/gpu.rst
    evidence: project
    gres: gpu
    apptainer_flag: --nv
  network:
    source: https://docs.nvidia.com/deeplearning/nccl/user-guide/docs/env.html
    evidence: vendor
    interface_variable: NCCL_SOCKET_IFNAME

chips:
  gpu:
    title: Any NVIDIA GPU
    smi_name: NVIDIA|Tesla|Quadro
    device: {dtypes: [float32, float16]} # older cards only emulate bfloat16

# PyTorch's own images. The oldest driver follows
# docs.nvidia.com/deploy/cuda-compatibility/minor-version-compatibility.html.
releases:
  "12.4":
    source: https://github.com/hiyouga/LLaMA-Factory/blob/main/docker/docker-cuda/Dockerfile.base
    evidence: project
    provides: {torch: 2.6.0}
    host: {minimum_driver: "525"}
    images:
      - {chips: [gpu], os: [ubuntu22.04], python: ["3.11"], image: "pytorch/pytorch:2.6.0-cuda12.4-cudnn9-devel"}
  "12.8":
    source: &builds https://github.com/jalberty2018/pytorch-cuda-ubuntu-develop
    evidence: project
    provides: {torch: 2.7.1}
    host: {minimum_driver: "525"}
    images:
      - {chips: [gpu], os: [unknown], python: ["3.11"], image: "pytorch/pytorch:2.7.1-cuda12.8-cudnn9-devel"}
  "13.0":
    source: *builds
    evidence: project
    provides: {torch: 2.9.0}
    host: {minimum_driver: "580"}
    images:
      - {chips: [gpu], os: [ubuntu22.04], python: ["3.11"], image: "pytorch/pytorch:2.9.0-cuda13.0-cudnn9-devel"}
