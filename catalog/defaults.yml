# The bottom layer: what every container gets unless a vendor, chip, release or preset says otherwise.

# The default of every question but the hardware's, in the order of asking.
answers:
  language: en
  mirror: none
  model: none
  checkouts: []
  model_requirements_file: ""
  user: root
  more: false
  requirements_file: auto
  extras: []
  adapt: true
  cuda_redirect: false
  packages: []
  system_packages: []
  weights: []
  options: {}
  os: auto
  python_version: auto
  framework: torch
  torch_version: auto
  pins: {}
  base_image: ""
  stack: auto
  access: auto
  cards: auto
  data_dir: ""
  project: auto
  network: host
  addresses: {}
  git_mirrors: {}
  shm_size: auto
  mounts: []
  env: {}
  run_args: []
# Copier records no skipped question, so a changed default would change every repository at its next
# update. Instead, a repository records the edition of the table above, and keeps that one's values.
edition: 2
earlier_editions:
  "1": {requirements_file: requirements.txt, adapt: null, project: ""}

prefer: {vendor: ascend, mirror: aliyun} # `accelbox new` proposes this mirror in mainland China
cards: all
shm_size: 16g
torch: {}
sets: {}
versions: {}
follows_torch: []
indexes: {torch: torch, torchvision: torch, torchaudio: torch}
image_packages: []
system_packages:
  all: [ca-certificates, curl, git, gzip, less, tar] # VS Code Server needs tar and gzip
  apt: [openssh-client, procps]
  dnf: [findutils, openssh-clients, procps-ng]
uv_version: 0.13.15
env: {}
run_args: []
mounts: []
ports: []
extensions: [ms-python.python]
editor_paths: []
# What outlives a rebuild. Downloads suit any image; what is compiled suits only its own.
kept:
  downloads: {.cache/huggingface/hub: huggingface, .cache/modelscope: modelscope, .cache/torch/hub: torch}
  compiled: {TRITON_CACHE_DIR: triton, TORCH_EXTENSIONS_DIR: torch_extensions}
options: {}
check_scripts: []

device: {plugin: null, variable: null, mindspore: null, companions: [torchvision, torchaudio], first_calls: {}}
cuda_redirect: {module: null, env: {}, packages: []}
host: {dies: 1, cards_per_host: 8, card_node: null, smi: null, minimum_driver: null}
environment: {scripts: [], paths: {}, links: {}, litter: [], stubs: [], alternatives: [], abi_options: {}}
guard:
  protect: [torch, torchvision, torchaudio, triton, "triton-*", mindspore]
  # Wherever NumPy is capped, so is pyarrow: 27 installs beside NumPy 1, then refuses to import.
  caps: []
  build_caps: [setuptools<82] # tried first in isolated builds: many a setup.py imports pkg_resources
  build_inputs: [cython, nanobind, numpy, pybind11] # a build without isolation is repeated when one changes
  allow: []
  overlaps: {}
mindspore_caps: [numpy<2, pyarrow<26] # 2.10 declares numpy>=1.25, but its operators fail under NumPy 2
expected_conflicts: []
steps: []
steps_since_edition: {}
checks: []

addresses:
  registry: ""
  pip: ""
  torch: https://download.pytorch.org/whl/cpu
  vendor: ""
  apt: ""
  dnf: ""
  huggingface: ""
  modelscope: ""

# Sources: the Dockerfiles of Ascend/MindSpeed-LLM and vllm-project/vllm-ascend, and each mirror's
# listing. Only Aliyun is known to carry CPU torch. hf-mirror.com is run by a third party.
mirrors:
  none: {title: the official sources, hub: huggingface}
  huawei:
    title: Huawei Cloud
    hub: modelscope
    addresses:
      pip: https://repo.huaweicloud.com/repository/pypi/simple
      torch: https://mirrors.aliyun.com/pytorch-wheels/cpu/
      apt: http://repo.huaweicloud.com
      dnf: https://repo.huaweicloud.com/openeuler
      huggingface: https://hf-mirror.com
  tsinghua:
    title: Tsinghua University
    hub: modelscope
    addresses:
      pip: https://pypi.tuna.tsinghua.edu.cn/simple
      torch: https://mirrors.aliyun.com/pytorch-wheels/cpu/
      apt: http://mirrors.tuna.tsinghua.edu.cn
      dnf: https://mirrors.tuna.tsinghua.edu.cn/openeuler
      huggingface: https://hf-mirror.com
  aliyun:
    title: Alibaba Cloud
    hub: modelscope
    addresses:
      pip: https://mirrors.aliyun.com/pypi/simple/
      torch: https://mirrors.aliyun.com/pytorch-wheels/cpu/
      apt: http://mirrors.aliyun.com
      dnf: https://mirrors.aliyun.com/openeuler
      huggingface: https://hf-mirror.com
