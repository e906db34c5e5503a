# What becomes of a repository's requirements on a card that is not NVIDIA's. docs/requirements.md
# explains each rule. Names are normalised, and may be shell patterns.

cuda_vendors: [cuda] # nothing is CUDA-only there
harmless: [nvidia-ml-py, nvidia-ml-py3] # plain Python, which loggers import and then do without

# The first entry that fits a name counts. A build that the image has is always kept.
cuda_only:
  - names: [flash-attn, flash-attn-3, flash-attn-4, flash-attention]
    modules: [flash_attn, flash_attn_interface, flash_attn_2_cuda]
    why: its kernels are compiled for CUDA
    advice: >-
      Call torch.nn.functional.scaled_dot_product_attention instead; in transformers, pass
      attn_implementation="sdpa".
    source: https://github.com/huggingface/transformers/issues/36618
  - names: [xformers]
    modules: [xformers]
    why: its operators are compiled for CUDA
    advice: &sdpa Call torch.nn.functional.scaled_dot_product_attention instead.
    source: https://github.com/facebookresearch/xformers/issues/1237
  - names: [sageattention]
    modules: [sageattention]
    why: its kernels are compiled for CUDA
    advice: *sdpa
    source: https://github.com/thu-ml/SageAttention
  - names: [flashinfer, flashinfer-python, "flashinfer-*"]
    modules: [flashinfer]
    why: its kernels are compiled for CUDA
    advice: *sdpa
    source: https://github.com/flashinfer-ai/flashinfer

  - names: [vllm]
    vendors: [ascend]
    modules: [vllm]
    why: the index has only its CUDA build; the vllm-ascend preset builds it for this card
    advice: Answer preset=vllm-ascend, or generate with transformers.
    source: https://github.com/vllm-project/vllm-ascend
  - names: [vllm]
    vendors: [musa]
    modules: [vllm]
    why: the index has only its CUDA build; the vllm-musa preset builds it for this card
    advice: Answer preset=vllm-musa, or generate with transformers.
    source: https://github.com/MooreThreads/vllm-musa
  - names: [vllm]
    modules: [vllm]
    why: the index has only its CUDA build
    advice: Choose an image that has the vendor's vLLM, or generate with transformers.
    source: https://github.com/vllm-project/vllm

  - names: [onnxruntime-gpu]
    modules: [onnxruntime]
    swap: {name: onnxruntime, same_versions: true}
    why: it is the CUDA build, so ONNX models will run on the CPU
    advice: Ask for CPUExecutionProvider.
    source: https://onnxruntime.ai/docs/execution-providers/community-maintained/CANN-ExecutionProvider.html
  - names: [faiss-gpu, "faiss-gpu-*"]
    modules: [faiss]
    swap: {name: faiss-cpu, same_versions: true}
    why: it is the CUDA build, so searches will run on the CPU
    advice: Leave out the calls that move an index to a GPU.
    source: https://github.com/faiss-wheels/faiss-wheels
  - names: ["spconv-cu*"]
    modules: [spconv]
    swap: {name: spconv, same_versions: true}
    why: it is the CUDA build, so sparse convolutions will run on the CPU
    advice: Keep the sparse tensors on the CPU.
    source: https://github.com/traveller59/spconv
  - names: [pynvml]
    modules: [pynvml]
    swap: {name: nvidia-ml-py}
    why: it only brings that package, whose calls need NVIDIA's driver
    advice: Ask torch for the card's memory instead.
    source: https://pypi.org/project/pynvml/13.0.1/
  - names: [decord]
    arch: [aarch64]
    everywhere: true
    modules: [decord]
    swap: {name: decord2}
    why: it has no wheel for aarch64, and that fork installs the same module
    advice: Add decord2 to the answer `packages`.
    source: https://pypi.org/project/decord2/

  - names: [apex, nvidia-apex]
    modules: [apex, amp_C]
    why: its fused operators are compiled for CUDA
    advice: Use torch.amp, torch.nn.LayerNorm and torch.optim.AdamW instead.
    source: https://github.com/NVIDIA/apex
  - names: [transformer-engine, transformer-engine-torch, transformerengine, "transformer-engine-*"]
    modules: [transformer_engine]
    why: it is for NVIDIA's cards
    advice: Use the layers of torch.nn; in Megatron, pass --transformer-impl local.
    source: https://github.com/NVIDIA/TransformerEngine
  - names: [mamba-ssm]
    modules: [mamba_ssm, selective_scan_cuda]
    why: its kernels are written for CUDA
    advice: Use the model's class in transformers, which has a path in plain torch.
    source: https://github.com/state-spaces/mamba
  - names: [causal-conv1d]
    modules: [causal_conv1d]
    why: its kernels are compiled for CUDA
    advice: Call torch.nn.functional.conv1d instead.
    source: https://github.com/Dao-AILab/causal-conv1d
  - names: [grouped-gemm]
    modules: [grouped_gemm]
    why: its kernels are compiled for CUDA
    advice: &plain_experts Turn the grouped kernels off, so that each expert calls torch.matmul.
    source: https://github.com/tgale96/grouped_gemm
  - names: [deep-gemm, deepgemm]
    modules: [deep_gemm]
    why: its kernels are compiled for CUDA
    advice: *plain_experts
    source: https://github.com/deepseek-ai/DeepGEMM
  - names: [deep-ep, deepep]
    modules: [deep_ep]
    why: its kernels are compiled for CUDA
    advice: Send tokens to the experts with torch.distributed.all_to_all_single.
    source: https://github.com/deepseek-ai/DeepEP
  - names: [auto-gptq, autogptq]
    modules: [auto_gptq]
    why: the index has only its CUDA build
    advice: &unquantised Load weights that are not quantised.
    source: https://github.com/AutoGPTQ/AutoGPTQ
  - names: [autoawq-kernels]
    modules: [awq_ext]
    why: its kernels are compiled for CUDA
    advice: *unquantised
    source: https://github.com/casper-hansen/AutoAWQ_kernels
  - names: [nvdiffrast]
    modules: [nvdiffrast]
    why: its kernels are compiled for CUDA
    advice: &rendering Move the import into the code that renders, or install a port for this card.
    source: https://github.com/NVlabs/nvdiffrast
  - names: [diff-gaussian-rasterization]
    modules: [diff_gaussian_rasterization]
    why: its kernels are compiled for CUDA
    advice: *rendering
    source: https://github.com/graphdeco-inria/diff-gaussian-rasterization

  - names: [cupy, cupy-cuda11x, cupy-cuda12x, cupy-cuda13x, "cupy-cuda*"]
    modules: [cupy, cupyx]
    why: it needs an NVIDIA card
    advice: Use torch tensors or NumPy arrays instead.
    source: https://docs.cupy.dev/en/stable/install.html
  - names: [pycuda]
    modules: [pycuda]
    why: it calls NVIDIA's driver
    advice: &torch_instead Use torch tensors instead.
    source: https://github.com/inducer/pycuda
  # Names in full are never fetched. These have source distributions that download more.
  - names: [tensorrt, tensorrt-libs, tensorrt-bindings, tensorrt-cu11, tensorrt-cu12, tensorrt-cu13,
      tensorrt-llm, torch-tensorrt, nvidia-tensorrt, "tensorrt-*"]
    modules: [tensorrt, tensorrt_llm, torch_tensorrt]
    why: it needs an NVIDIA card
    advice: Run the torch model itself, with the option for TensorRT turned off.
    source: &tensorrt https://docs.nvidia.com/deeplearning/tensorrt/11.2.1/installing-tensorrt/prerequisites.html
  - names: [nvidia-pyindex, "nvidia-*", "cuda-*", "*-cu1[0-9]", "*-cu1[0-9][0-9]", "*-cu1[0-9]-*", "*-cuda1[0-9]*"]
    modules: [nvidia, cuda]
    why: its name marks it as a part of CUDA, or as a build for it
    advice: *torch_instead
    source: *tensorrt

# Packages that are compiled against one torch. `releases` maps torch's release to theirs, and
# `later` is what goes with every torch after those. With no match, the package is dropped.
# `cuda_build_on` names the architectures for which PyPI has only its build for CUDA's torch.
tied_to_torch:
  torchvision:
    releases: {"2.0": "0.15", "2.1": "0.16", "2.2": "0.17", "2.3": "0.18", "2.4": "0.19", "2.5": "0.20", "2.6": "0.21",
      "2.7": "0.22", "2.8": "0.23", "2.9": "0.24", "2.10": "0.25", "2.11": "0.26", "2.12": "0.27", "2.13": "0.28"}
    later: "0.29"
    cuda_build_on: [x86_64]
    source: https://pytorch.org/get-started/previous-versions
  torchaudio:
    releases: {"2.0": "2.0", "2.1": "2.1", "2.2": "2.2", "2.3": "2.3", "2.4": "2.4", "2.5": "2.5", "2.6": "2.6",
      "2.7": "2.7", "2.8": "2.8", "2.9": "2.9", "2.10": "2.10"}
    later: "2.11"
    cuda_build_on: [x86_64]
    source: https://pytorch.org/get-started/previous-versions
  torchcodec: # it declares no torch, so a resolver would take the newest
    releases: {"2.5": "0.1", "2.6": "0.2", "2.7": "0.5", "2.8": "0.7", "2.9": "0.9", "2.10": "0.10"}
    later: "0.11"
    first_torch: {aarch64: "2.11"}
    source: https://pypi.org/project/torchcodec/0.17.0/
  torchtext: # 0.18 is its last release
    releases: {"2.0": "0.15", "2.1": "0.16", "2.2": "0.17", "2.3": "0.18"}
    source: https://github.com/pytorch/text

# What a package of the image brings with it. Only `accelbox plan` needs to be told.
brings:
  - package: triton-ascend>=3.2.1
    versions: {x86_64: {triton: 3.2.0}, aarch64: {triton: 3.5.0}}
    source: https://github.com/triton-lang/triton-ascend/blob/main/setup.py

# The bounds that torch puts on other packages. Setup reads them from the image's torch instead.
torch_requires:
  releases:
    "==2.5.*": [sympy==1.13.1, typing-extensions>=4.8.0]
    "==2.6.*": [sympy==1.13.1, typing-extensions>=4.10.0]
    ">=2.7": [sympy>=1.13.3, typing-extensions>=4.10.0]
    ">=2.9": [networkx>=2.5.1, fsspec>=0.8.5]
  source: https://pypi.org/project/torch/

# Regular expressions for the addresses of indexes that serve builds for CUDA.
cuda_indexes:
  - {pattern: '(?<![a-z0-9])cu(da)?[-_]?(9|1[0-9])', source: "https://pytorch.org/get-started/previous-versions"}
  - {pattern: '//download\.pytorch\.org/whl(/torch_(stable|nightly)\.html|/nightly|/test)?/?$', source: "https://pytorch.org/get-started/previous-versions"}
  - {pattern: '//pypi\.(ngc\.)?nvidia\.com', source: "https://huggingface.co/spaces/jbilcke-hf/streamv2v_demo/blob/main/streamv2v/tools/install-tensorrt.py"}

conda:
  source: https://github.com/regro/cf-scripts/blob/main/conda_forge_tick/pypi_name_mapping_static.yaml
  names:
    docker-py: docker
    faiss: faiss-cpu
    matplotlib-base: matplotlib
    msgpack-python: msgpack
    opencv: opencv-python
    psycopg2: psycopg2-binary
    py-opencv: opencv-python
    pyg: torch-geometric
    pyqt: pyqt5
    pytables: tables
    python-duckdb: duckdb
    python-graphviz: graphviz
    python-xxhash: xxhash
    pytorch: torch
    pytorch-cluster: torch-cluster
    pytorch-cpu: torch
    pytorch-gpu: torch
    pytorch-scatter: torch-scatter
    pytorch-sparse: torch-sparse
    redis-py: redis
    seaborn-base: seaborn
    torchtriton: triton
  # Programs and libraries, whose names mean nothing on PyPI, or somebody else's project.
  not_python: [blas, "binutils*", bzip2, "*-compiler", ca-certificates, "clang*", compilers, cpuonly, "conda*", cuda,
    "cuda-*", "cudatoolkit*", cudnn, curl, eigen, ffmpeg, freetype, "gcc*", "gfortran*", git, git-lfs, glib, graphviz, "gxx*",
    hdf5, intel-openmp, jpeg, "ld-impl-*", "libblas*", "libcu*", libffi, "libgcc*", "libgfortran*", libgl, libgomp,
    "libjpeg*", libpng, libsndfile, "libstdcxx*", libtiff, libuv, llvm-openmp, "magma-*", make, mamba, mkl, "mkl-*", mpich,
    nccl, ncurses, nodejs, "nvcc*", openblas, openmpi, openssl, pkg-config, portaudio, python-abi, pytorch-cuda,
    pytorch-mutex, readline, rust, sox, sqlite, "sysroot*", tk, unzip, wget, xz, zlib, zstd]

# These publish wheels, and compile for minutes without one. A resolver looks at their wheels first.
slow_to_build: [av, blis, grpcio, grpcio-tools, h5py, llvmlite, matplotlib, numba, numpy, onnx, opencv-contrib-python,
  opencv-python, opencv-python-headless, pandas, pillow, pyarrow, pydantic-core, safetensors, scikit-image, scikit-learn,
  scipy, sentencepiece, spacy, thinc, tokenizers]

# Modules that a setup.py often imports without declaring them, and the package of each.
build_modules: {Cython: cython, numpy: numpy, packaging: packaging, pip: pip, pybind11: pybind11, toml: toml, wheel: wheel, yaml: pyyaml}

# `libraries` are the beginnings of file names, as the loader prints them.
system_libraries:
  - modules: [cv2]
    libraries: [libGL.so, libglib-2.0.so, libgthread-2.0.so, libSM.so, libICE.so, libX11.so, libXext.so, libXrender.so, libxcb.so]
    apt: [libgl1, libglib2.0-0, libsm6, libxext6, libxrender1]
    dnf: [mesa-libGL, glib2, libSM, libXext, libXrender]
    source: &rosdep https://github.com/ros/rosdistro/blob/master/rosdep/base.yaml
  - modules: [torchcodec]
    libraries: [libavutil.so, libavcodec.so, libavformat.so, libavfilter.so, libavdevice.so, libswscale.so, libswresample.so]
    apt: [ffmpeg]
    dnf: [ffmpeg]
    source: *rosdep
  - modules: [soundfile]
    libraries: [libsndfile.so]
    apt: [libsndfile1]
    dnf: [libsndfile]
    source: *rosdep
  - modules: [pyaudio]
    libraries: [libportaudio.so]
    apt: [portaudio19-dev]
    dnf: [portaudio-devel]
    source: *rosdep
  - modules: []
    libraries: [libgomp.so]
    apt: [libgomp1]
    dnf: [libgomp]
    source: *rosdep
