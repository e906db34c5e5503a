name: ascend
title: Huawei Ascend
source: https://github.com/Ascend/cann-container-image
evidence: vendor
sdk: {name: CANN, question: cann_version}
prefer: {chip: 910b, sdk: 9.1.0, os: ubuntu22.04, python: "3.11"}

image: quay.io/ascend/cann:{sdk}-{chip}-{os}-py{python}
follows_torch: [torch-npu]
indexes: {triton-ascend: vendor} # 3.2.1 and later are not on PyPI
addresses: {vendor: https://mirrors.huaweicloud.com/ascend/repos/pypi}
# CANN's operator compiler imports these, and the 8.5 images have none of them.
image_packages: [absl-py, attrs, cffi, cloudpickle, decorator, jinja2, ml-dtypes, numpy, protobuf,
  psutil, pyyaml, requests, scipy, setuptools, sympy, tornado, wheel]

device:
  type: npu
  plugin: torch_npu
  backend: hccl
  variable: ASCEND_RT_VISIBLE_DEVICES
  mindspore: Ascend
  companions: [triton]
  # Otherwise the 310P and the first 910 compile each operator at its first use (Comfy-Org/ComfyUI#10050).
  first_calls: {set_compile_mode: {jit_compile: false}}
cuda_redirect:
  source: https://pypi.org/project/torch-npu/2.10.0.post4/
  evidence: vendor
  module: torch_npu.contrib.transfer_to_npu
  # Only the plugins made for CANN 9 read these. Without the second, get_device_capability() is None.
  env: {TORCH_TRANSFER_TO_NPU: "1", TORCH_NPU_DEVICE_CAPABILITY: "8.0"}
environment:
  scripts:
    - /usr/local/Ascend/ascend-toolkit/set_env.sh
    - /usr/local/Ascend/cann/set_env.sh
    - /usr/local/Ascend/cann/share/info/ascendnpu-ir/bin/set_env.sh
    - /usr/local/Ascend/nnal/atb/set_env.sh
  paths:
    LD_LIBRARY_PATH:
      - /usr/local/Ascend/driver/lib64
      - /usr/local/Ascend/driver/lib64/common
      - /usr/local/Ascend/driver/lib64/driver
  links:
    /usr/local/Ascend/cann: [/usr/local/Ascend/cann-*, /usr/local/Ascend/ascend-toolkit/latest]
  litter: [kernel_meta*/, fusion_result.json] # the operator compiler's, as in vllm-ascend's .gitignore
  stubs: ["*/devlib", "*/devlib/*"] # set_env.sh adds it when it finds no driver (hicann/runtime)
  # Without it, the script imports torch twice (hicann/ascend-transformer-boost).
  abi_options: {/usr/local/Ascend/nnal/atb/set_env.sh: --cxx_abi}
guard:
  protect: [torch-npu]
  caps: [setuptools<82] # 82 dropped pkg_resources, which torch-npu's torchair imports
  overlaps: {triton-ascend: triton} # both write the folder triton/
checks:
  # Inference can work while CANN's Python compiler, which training needs, cannot be imported.
  - {name: cann-python, import: tbe, needs: [cards], required: false}
# Compiled operators. ACL_OP_COMPILER_CACHE_DIR overrules it (Ascend/pytorch, docs/en/api/environment_variable).
kept: {compiled: {ASCEND_CACHE_PATH: ascend}}
editor_paths: [/usr/local/Ascend/cann/python/site-packages] # CANN's own modules, such as tbe and acl

host:
  card_node: /dev/davinci{n}
  driver_file: {path: /usr/local/Ascend/driver/version.info, driver: '^Version=(\S+)'}
  smi:
    command: [npu-smi, info]
    folders: [/usr/local/bin, /usr/local/sbin, /usr/local/Ascend/driver/tools]
    driver: 'npu-smi \S+ Version ?: ?(\d\S*)'
    # On a 310P the number is the next line's Device column, which is what names the node.
    card: '\| (?=\d{1,5} (?:\| )?(?P<name>(?:Ascend )?(?:\d+[A-Za-z]|[A-Za-z]+\d)[\w-]*|310) \| [A-Za-z])(?:\d+ 310(?:[^|]*\|){4} \d+ )?(?P<number>\d{1,5})'
pasted:
  sign: 'npu-smi|\bNPU\b|Ascend|\b[39]10[A-Z]|ascendhal_version'
  forms:
    - command: npu-smi info -m # on a 310P, whose third column names the node
      source: &columns https://github.com/Ascend/mind-cluster/blob/22bb3d98/component/ascend-faultdiag/toolkit_src/ascend_fd_tk/core/common/chip_generation.py
      card: '^\d+ \d+ (?P<number>\d{1,5}) (?P<name>Ascend ?310\S*)$'
    - command: npu-smi info -m
      source: *columns
      card: '^(?P<number>\d{1,5})(?: \d+){2,3} (?P<name>Ascend ?\d\S*)$'
    - command: npu-smi info -t board -i 0 -c 0
      source: &boards https://github.com/vllm-project/vllm-ascend/blob/182b75ea/setup.py
      card: '^NPU ID : (?P<number>\d{1,5})\n(?:(?!NPU ID).*\n){0,8}?Chip Name : (?P<name>\S+)'
    - command: npu-smi info -l
      source: *boards
      card: '^NPU ID : (?P<number>\d{1,5})$'
    - command: cat /usr/local/Ascend/driver/version.info
      source: https://github.com/Ascend/cann-container-image
      driver: '^Version=(\d\S*)'

access: devices
cards: first # a mapped card is closed to every other container
routes:
  devices:
    select: {arg: "--device=/dev/davinci{n}"}
    exclusive: true
    nodes:
      /dev/davinci_manager: required
      /dev/devmm_svm: required
      /dev/hisi_hdc: required
      /dev/dvpp_cmdlist: optional
    driver_paths: &driver_paths
      /usr/local/Ascend/driver: required
      /usr/local/dcmi: required
      /usr/local/bin/npu-smi: required
      /etc/ascend_install.info: required
      /etc/hccn.conf: optional
  runtime:
    runtime: ascend
    select: {arg: "--env=ASCEND_VISIBLE_DEVICES={list}"} # it documents no value "all"
    exclusive: true
  privileged:
    run_args: [--privileged]
    select: {arg: "--env=ASCEND_RT_VISIBLE_DEVICES={list}", all: "", by_position: true}
    driver_paths: *driver_paths

cluster:
  kubernetes:
    source: &mindcluster https://github.com/Ascend/mind-cluster/blob/22bb3d98/docs/zh/scheduling/06_api/15_yaml_configuration.md
    evidence: vendor
    resource: huawei.com/Ascend910
    driver_paths: [/usr/local/Ascend/driver] # the runtime brings only parts of it
  mindcluster:
    source: *mindcluster
    evidence: vendor
    labels: {ring-controller.atlas: ascend-910b} # on A3 too
    devices_variable: ASCEND_VISIBLE_DEVICES
  slurm:
    source: https://github.com/EnjiXiong/omeinsum-rs/blob/bb949d7abe52793284f4c2b00188d5305b5947ba/docs/ascend-performance-study.md
    evidence: project
    gres: npu
  network:
    source: https://github.com/Ascend/mind-cluster/blob/22bb3d98/docs/zh/scheduling/04_usage/04_resumable_training/04_using_resumable_training_on_the_cli.md
    evidence: vendor
    interface_variable: HCCL_SOCKET_IFNAME
    pod_interface: eth0
    host_address_variable: HCCL_IF_IP

chips:
  910b:
    title: A2 (Atlas 800T A2, 800I A2, 900 A2)
    aliases: [a2]
    smi_name: '910B\d|A2G3'
    device: {dtypes: [float32, float16, bfloat16]}
    env: {SOC_VERSION: ascend910b1}
  a3:
    title: A3 (910C; two dies a card)
    aliases: [910c]
    smi_name: 'Ascend910(_93\d\d)?$'
    host: {dies: 2}
    device: {dtypes: [float32, float16, bfloat16]}
    env: {SOC_VERSION: ascend910_9391}
  310p:
    title: 310P (Atlas 300I Pro, 300V Pro, 300I Duo)
    smi_name: 310P
    device: {dtypes: [float16]}
    # CUDA code takes a capability of 8.0 to mean bfloat16.
    cuda_redirect: &no_bfloat16 {env: {TORCH_NPU_DEVICE_CAPABILITY: "7.0"}}
    env: {SOC_VERSION: ascend310p1}
    versions: {triton-ascend: none}
    cluster:
      kubernetes: {resource: huawei.com/Ascend310P}
      mindcluster: {labels: {ring-controller.atlas: ascend-310P}}
  "950":
    title: 950PR, 950DT (A5)
    aliases: [a5]
    smi_name: Ascend950
    host: {minimum_driver: null} # its drivers are numbered apart from the others
    device: {dtypes: [float32, float16, bfloat16]}
    env: {SOC_VERSION: ascend950dt_9582}
    routes:
      devices:
        nodes: {/dev/devmm_svm: none, /dev/dvpp_cmdlist: none, /dev/ummu: optional, /dev/uburma: optional}
        driver_paths: &topology {/etc/hccl_rootinfo.json: optional, /etc/hixlep: optional}
      privileged: {driver_paths: *topology}
    cluster:
      kubernetes: {resource: huawei.com/npu}
      mindcluster: {labels: {ring-controller.atlas: ascend-npu}}
  "910":
    title: first-generation 910
    smi_name: '910(A|B|ProA|ProB|PremiumA)$'
    device: {dtypes: [float16]}
    cuda_redirect: *no_bfloat16
    versions: {triton-ascend: none}
    cluster:
      mindcluster: {labels: {ring-controller.atlas: ascend-910}}

# What goes with each torch. Sources: COMPATIBILITY.en.md of Ascend/pytorch,
# pytorch.org/get-started/previous-versions, and the Dockerfiles of verl and LLaMA-Factory.
torch:
  2.5.1: {python: ["3.10", "3.11"], versions: {torchvision: 0.20.1, torchaudio: 2.5.1}}
  2.6.0: {python: ["3.10", "3.11"], versions: {torchvision: 0.21.0, torchaudio: 2.6.0}}
  2.7.1: {versions: {torchvision: 0.22.1, torchaudio: 2.7.1}}
  2.8.0: {versions: {torchvision: 0.23.0, torchaudio: 2.8.0}}
  2.9.0: {versions: {torchvision: 0.24.0, torchaudio: 2.9.0}}
  2.9.1: {versions: {torchvision: 0.24.1, torchaudio: 2.9.1}}
  2.10.0: {versions: {torchvision: 0.25.0, torchaudio: 2.10.0}}
  2.11.0: {versions: {torchvision: 0.26.0}}
  2.12.0: {versions: {torchvision: 0.27.0}}
  2.13.0: {versions: {torchvision: 0.28.0}}

# triton-ascend follows its install guide and vllm-ascend's table, MindSpore follows VERSION_MAP.json
# of mindspore-ai/mindformers, and the oldest driver follows CANN's release notes.
releases:
  8.2.rc1:
    source: &pairs https://github.com/Ascend/pytorch/blob/master/COMPATIBILITY.en.md
    evidence: vendor
    prefer: {torch: 2.6.0}
    sets: {2.5.1: {torch-npu: 2.5.1.post1}, 2.6.0: {torch-npu: 2.6.0}}
    versions: {mindspore: 2.7.0}
    guard: &numpy_1 {caps: [numpy<2, pyarrow<26]} # CANN 8 needs it; on 9.0 and 9.1, triton-ascend does
    images:
      - {chips: [910b, a3, 310p, "910"], os: [ubuntu22.04, openeuler22.03, openeuler24.03], python: ["3.11"]}
  8.3.rc1:
    source: *pairs
    evidence: vendor
    prefer: {torch: 2.7.1}
    sets: {2.6.0: {torch-npu: 2.6.0.post3}, 2.7.1: {torch-npu: 2.7.1}, 2.8.0: {torch-npu: 2.8.0}}
    versions: {triton-ascend: 3.2.0rc4, mindspore: 2.7.1}
    guard: *numpy_1
    images:
      - &python_3_11 {chips: [910b, a3, 310p, "910"], os: &both [ubuntu22.04, openeuler24.03], python: ["3.11"]}
  8.3.rc2:
    source: https://github.com/vllm-project/vllm-ascend/blob/main/docs/source/community/versioning_policy.md
    evidence: project
    prefer: {torch: 2.8.0}
    sets: {2.8.0: {torch-npu: 2.8.0}}
    versions: {triton-ascend: 3.2.0rc4}
    guard: *numpy_1
    images: [*python_3_11]
  8.5.0:
    source: *pairs
    evidence: vendor
    prefer: {torch: 2.7.1}
    sets: &sets_8_5 # declared for all of 8.5
      2.6.0: {torch-npu: 2.6.0.post5}
      2.7.1: {torch-npu: 2.7.1.post2}
      2.8.0: {torch-npu: 2.8.0.post2}
      2.9.0: {torch-npu: 2.9.0}
    versions: {triton-ascend: 3.2.0, mindspore: 2.7.2}
    guard: *numpy_1
    host: {minimum_driver: "25.0"}
    images:
      - *python_3_11
      - &python_3_10 {chips: [910b, a3], os: [ubuntu22.04], python: ["3.10"]}
  8.5.1:
    source: *pairs
    evidence: vendor
    prefer: {torch: 2.7.1}
    sets: *sets_8_5
    guard: *numpy_1
    images:
      - {chips: [910b, a3, 310p, "910"], os: *both, python: ["3.11", "3.12"]}
      - *python_3_10
  8.5.2:
    source: *pairs
    evidence: vendor
    prefer: {torch: 2.7.1}
    sets: *sets_8_5
    guard: *numpy_1
    host: {minimum_driver: "25.0"}
    images: [*python_3_11, *python_3_10]
  9.0.0:
    source: *pairs
    evidence: vendor
    prefer: {torch: 2.7.1}
    sets: &sets_9_0 # declared for all of 9.0
      2.7.1: {torch-npu: 2.7.1.post4}
      2.8.0: {torch-npu: 2.8.0.post4}
      2.9.0: {torch-npu: 2.9.0.post2}
      2.10.0: {torch-npu: 2.10.0}
    versions: {triton-ascend: 3.2.1, mindspore: 2.9.0}
    guard: *numpy_1
    host: {minimum_driver: "25.0"}
    images:
      - &every_image {chips: [910b, a3, 310p, "950", "910"], os: *both, python: ["3.10", "3.11", "3.12"]}
  9.0.1:
    source: *pairs
    evidence: vendor
    prefer: {torch: 2.7.1}
    sets: *sets_9_0
    versions: {triton-ascend: 3.2.1}
    guard: *numpy_1
    host: {minimum_driver: "25.0"}
    images: [*every_image]
  9.1.0:
    source: *pairs
    evidence: vendor
    prefer: {torch: 2.10.0}
    sets:
      2.7.1: {torch-npu: 2.7.1.post8}
      2.9.0: {torch-npu: 2.9.0.post6}
      2.10.0: {torch-npu: 2.10.0.post4}
      2.11.0: {torch-npu: 2.11.0}
      2.12.0: {torch-npu: 2.12.0}
    versions: {triton-ascend: 3.2.2, mindspore: 2.10.0}
    guard: *numpy_1
    host: {minimum_driver: "25.2"}
    images:
      - {chips: [910b, a3, 310p, "950"], os: *both, python: ["3.12"], source: "https://github.com/Ascend/pytorch/tree/master/docker", evidence: vendor}
      - {chips: [910b], os: *both, python: ["3.11"], source: "https://github.com/Ascend/cann-container-image", evidence: vendor}
      - {chips: [a3, 310p, "950"], os: [ubuntu22.04], python: ["3.11"], source: &hub https://hub.docker.com/r/ascendai/cann/tags, evidence: project}
      - {chips: ["950"], os: *both, python: ["3.10"], source: *hub, evidence: project}
      - {chips: ["910"], os: [openeuler24.03], python: ["3.10"], source: *hub, evidence: project}
  9.2.0:
    source: *pairs
    evidence: vendor
    prefer: {torch: 2.10.0}
    sets:
      2.7.1: {torch-npu: 2.7.1.post11}
      2.9.0: {torch-npu: 2.9.0.post9}
      2.10.0: {torch-npu: 2.10.0.post7}
      2.11.0: {torch-npu: 2.11.0.post3}
      2.12.0: {torch-npu: 2.12.0.post3}
      2.13.0: {torch-npu: 2.13.0}
      2.14.0: {torch-npu: 2.14.0}
    host: {minimum_driver: "25.3"}
    images: # no list is published yet; public projects pull these
      - {chips: [910b], os: [ubuntu22.04], python: ["3.12"], source: &quay https://quay.io/repository/ascend/cann, evidence: project}
      - {chips: [a3], os: [openeuler24.03], python: ["3.11"], source: *quay, evidence: project}
      - chips: ["950"]
        os: [openeuler24.03]
        python: ["3.12"]
        image: quay.io/ascend/cann:{sdk}-{chip}-{os}-py{python}-devel
        source: *quay
        evidence: project
