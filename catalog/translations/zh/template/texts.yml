# What Copier shows, by its English text in template/ or its title in the catalog.

# Questions
"A mirror in mainland China for pip, apt, dnf, torch and the model hub?": pip、apt、dnf、torch 和模型下载是否使用国内镜像源？
"Start from a known project's setup?": 是否使用某个项目的预设？
"Which accelerator?": 使用哪家厂商的加速卡？
"Which chip?": 芯片是什么型号？
"Which {sdk} version?": 使用哪个 {sdk} 版本？
"Which model?": 使用哪个模型？
"Frameworks to clone and install editable, as URL URL@REF (optional)": 要克隆并以可编辑模式安装的框架，格式为 URL URL@REF（可留空）
"The model's own requirements file, such as qwen/requirements.txt (optional)": 模型自己的依赖文件，如 qwen/requirements.txt（可留空）
"Who works in the container?": 在容器内使用哪个用户？
"More options (cards, data folder, versions, CUDA code, weights)?": 是否设置更多选项（卡、数据目录、版本、CUDA 代码、权重）？
"The repository's requirements. auto finds them; or give a file, or nothing": 仓库的依赖：auto 表示自动查找，也可指定文件，留空则不安装
"The repository's extras or dependency groups to install, such as train dev": 要安装仓库的哪些 extras 或依赖组，如 train dev
"Unpin, drop or swap requirements that cannot hold on this accelerator?": 对不适用于这款加速卡的依赖，是否自动放宽版本、去除或替换？
'Run code that says "cuda" on the card, by the vendor''s own mechanism?': 是否用厂商自带的机制，让写着 "cuda" 的代码在这款卡上运行？
"Python packages to install last, such as ipykernel peft>=0.17": 最后安装的 Python 包，如 ipykernel peft>=0.17
"Packages for apt or dnf, such as tmux gdb": 用 apt 或 dnf 安装的软件包，如 tmux gdb
"Weights to download or link, as ORG/MODEL ORG/MODEL=/its/folder": 要下载或链接的权重，格式为 ORG/MODEL ORG/MODEL=/所在目录
"Preset options to change, as NAME=VALUE": 要修改的预设选项，格式为 NAME=VALUE
"Which operating system in the image?": 镜像使用哪个操作系统？
"Which Python?": 使用哪个 Python 版本？
"Which framework?": 使用哪个框架？
"Which torch? Its plugin and companions follow it": 使用哪个 torch 版本？插件和配套包会随之匹配
"Versions to override, such as triton-ascend=3.2.2 torchaudio=none": 要自行指定的版本，如 triton-ascend=3.2.2 torchaudio=none
"Another base image, such as your team's (empty for the catalog's)": 改用其他基础镜像，如团队自己的镜像（留空则用默认镜像）
"Where does the framework come from?": 框架从哪里来？
"How are the cards reached? auto is the least privilege known to work": 容器以何种方式访问卡？auto 是已知可用的最小权限
"The team's cards: auto, all, none, 0,1 or 4-7. `box cards` sets your own": 团队默认用的卡：auto、all、none、0,1 或 4-7；个人的卡用 `box cards` 设置
"A host folder for data and weights, mounted at the same path (optional)": 宿主机上存放数据和权重的目录，将挂载到容器内的相同路径（可留空）
"The project's name in the container's. auto takes the repository's folder": 容器名中的项目名；auto 表示取仓库的目录名
"Which network? The image build uses it too": 使用哪种网络模式？构建镜像时也会使用
"Single addresses to replace, such as pip=URL": 要单独替换的地址，如 pip=URL
"Git hosts to replace, such as https://github.com/=URL": 要替换的 Git 站点，如 https://github.com/=URL
"How much shared memory? auto, or a size such as 64g": 共享内存设为多大？填 auto 或具体大小，如 64g
"More mounts for the whole team, such as /models:/models:ro": 整个团队共用的其他挂载，如 /models:/models:ro
"Variables, as NAME=VALUE. They are committed, so give no secrets": 环境变量，格式为 NAME=VALUE；会提交到仓库，请勿填写密钥
"More flags for docker run, such as --ipc=host": docker run 的其他参数，如 --ipc=host

# Choices
the official sources: 官方源
Huawei Cloud: 华为云
Tsinghua University: 清华大学
Alibaba Cloud: 阿里云
choose the hardware yourself: 不用预设，自己选择硬件
its new files belong to root on the host too: 新建的文件在宿主机上也属于 root
an account with your own UID, so that new files are yours: 使用与你 UID 相同的账号，新建的文件归你所有
install it unless the image has it: 镜像里没有才安装
the Dockerfile installs it: 由 Dockerfile 安装
the image has it: 镜像自带

# Vendors, chips and presets
Huawei Ascend: 华为昇腾
A3 (910C; two dies a card): A3（910C，每卡两个 die）
first-generation 910: 第一代 910
Cambricon MLU: 寒武纪 MLU
Iluvatar CoreX: 天数智芯 CoreX
No accelerator (CI, or a laptop with Linux, macOS or WSL): 无加速卡（CI，或运行 Linux、macOS、WSL 的笔记本）
x86_64 or aarch64: x86_64 或 aarch64
NVIDIA CUDA: 英伟达 CUDA
Any NVIDIA GPU: 任意英伟达 GPU
Hygon DCU: 海光 DCU
MetaX MACA: 沐曦 MACA
Moore Threads MUSA: 摩尔线程 MUSA
Any AMD GPU that ROCm supports: ROCm 支持的任意 AMD GPU
A patched vLLM on BI-V100 (CoreX): 在 BI-V100 上运行打过补丁的 vLLM（天数智芯）
HyperParallel on torch or MindSpore (Ascend): 基于 torch 或 MindSpore 的 HyperParallel（昇腾）
LLaMA-Factory fine-tuning (Ascend): LLaMA-Factory 微调（昇腾）
MindSpeed-LLM training (Ascend): MindSpeed-LLM 训练（昇腾）
msmodelslim quantisation (Ascend): msmodelslim 量化（昇腾）
self-llm tutorials on S5000 (MUSA): 在 S5000 上运行 self-llm 教程（摩尔线程）
verl reinforcement learning (Ascend): verl 强化学习（昇腾）
vllm-ascend from source (Ascend): 从源码安装 vllm-ascend（昇腾）
vllm-musa from source (MUSA): 从源码安装 vllm-musa（摩尔线程）

# Hints at the prompt, which has little room
"Give Git URLs, with https:// or git@": 请填 https:// 或 git@ 开头的地址
"Give a file's path": 请填写文件路径
"Give requirements, as numpy>=1.26,<2": 请填写依赖，如 numpy>=1.26,<2
"Give names, such as train dev": 请填写名称，如 train dev
"Give names, such as tmux gdb": 请填写包名，如 tmux gdb
"Give ORG/MODEL or ORG/MODEL=/folder": 请填 ORG/MODEL 或 ORG/MODEL=/目录
"A name has letters, digits and _": 名称只能含字母、数字和下划线
"A value has letters, digits and ._/+-": 值只能含字母、数字和 ._/+-
"Name a package, such as torch-npu": 请填写包名，如 torch-npu
"Give each package one version, or none": 每个包请填一个版本号或 none
"Give an image, as HOST/NAME:TAG": 请填写镜像名，如 HOST/NAME:TAG
"Give one data folder, such as /data": 请填写一个数据目录，如 /data
"Give an http:// or https:// address": 地址须以 http:// 或 https:// 开头
"Give a host, as quay.nju.edu.cn": 请填写主机名，如 quay.nju.edu.cn
"Give URLs, as https://github.com/": 请填地址，如 https://github.com/
"Give up to 40 of A-Z a-z 0-9 . _ -": 最多 40 个字母、数字或 . _ -
"Give auto or a size, such as 64g": 请填 auto 或具体大小，如 64g
"Give /source:/target, with :ro or not": 请填 /源路径:/目标路径，可加 :ro
"Give a value as text, with no ${": 值须为文本，且不能含 ${
"Give long flags, such as --ipc=host": 请用长参数，如 --ipc=host
"Give pairs, as KEY=VALUE": 请按 KEY=VALUE 的格式填写
"Give KEY=URL, with a key from above": 请填 KEY=URL，KEY 从上面选
"Give cards such as 0,1 or 4-7, or all": 请填写卡号，如 0,1 或 4-7，或填 all
"Give the range as {forwards}": 范围写反了，应为 {forwards}
"Give true or false.": 请填 true 或 false。
"No passwords or tokens": 请勿填写密码或令牌
"That is too long": 内容过长

# Refusals in full. Each piece of advice begins with a Chinese word, as it follows one.
"{value} is not valid: give {advice}.": "{value} 无效，应为{advice}。"
"Give a list, each item {advice}.": 请填写列表，每一项应为{advice}。
"Give a mapping, as KEY=VALUE, each value {advice}.": 请按 KEY=VALUE 的格式填写，每个值应为{advice}。
"Give a mapping such as pip=URL. Its keys can be {keys}.": 请按 pip=URL 的格式填写。可用的键有：{keys}。
"a Git URL with an optional @REF, such as https://gitcode.com/Ascend/MindSpeed.git@master": 一个 Git 地址，可带 @REF，如 https://gitcode.com/Ascend/MindSpeed.git@master
"a path on one line, such as requirements/qwen.txt": 不含换行的路径，如 requirements/qwen.txt
'a requirement, such as "numpy>=1.26,<2"': 一条依赖，如 "numpy>=1.26,<2"
"the name of an extra or a dependency group, such as train": 某个 extra 或依赖组的名称，如 train
"a package name, such as tmux": 包名，如 tmux
"ORG/MODEL or ORG/MODEL=/absolute/folder": 权重名 ORG/MODEL，或 ORG/MODEL=/绝对路径
"a name made of letters, digits and underscores": 由字母、数字和下划线组成的名称
"quoted text made of letters, digits and . _ / + -": 由字母、数字和 . _ / + - 组成的文本（在 YAML 中请加引号）
"a package name, such as torch-npu": 包名，如 torch-npu
'none or a quoted version, such as "2.10.0.post4"': 版本号（在 YAML 中请加引号，如 "2.10.0.post4"）或 none
"an image name, such as quay.io/team/base:1.0": 镜像名，如 quay.io/team/base:1.0
"an absolute folder such as /data, outside /workspace, with no comma, colon, quote or ${": 位于 /workspace 之外的绝对路径，如 /data，且不含逗号、冒号、引号或 ${
"an http or https address": 以 http 或 https 开头的地址
"a host with an optional path, such as quay.nju.edu.cn": 主机名，可带路径，如 quay.nju.edu.cn
"the start of a Git URL, such as https://github.com/": 某个 Git 地址的前缀，如 https://github.com/
"at most 40 letters, digits and . _ -": 最多 40 个字母、数字或 . _ -
"auto or a size, such as 64g": 具体大小（如 64g）或 auto
"SOURCE:/target or SOURCE:/target:ro, with no comma, quote or ${, and not on /workspace itself": 形如 SOURCE:/target 或 SOURCE:/target:ro 的挂载，不含逗号、引号或 ${，且不能挂载到 /workspace 本身
"quoted text on one line, with no ${": 不含换行和 ${ 的文本（在 YAML 中请加引号）
"a whole flag, such as --ulimit=stack=-1, with no ${": 完整的长参数，如 --ulimit=stack=-1，且不含 ${
"It is over the limit of {limit} characters.": 不能超过 {limit} 个字符。
"Give auto, all, none, or card numbers such as 0,1 or 4-7.": 请填 auto、all、none，或 0,1、4-7 这样的卡号。
"The range {range} runs backwards: give {forwards}.": 范围 {range} 写反了，应为 {forwards}。
? "It holds a credential ({credential}), and answers are committed: give one with no password or token. {advice}"
: 其中含有凭据（{credential}），而配置项会提交到仓库，请去掉密码或令牌。{advice}
a token: 令牌
a login in an address: 地址中的登录信息
"the value of {name}": "{name} 的值"
? "Pass a variable from the host by name, as run_args=--env=HF_TOKEN. Keep a login in ~/.netrc or in Git's credential helper, and a registry's with docker login."
: 宿主机的环境变量可以按名称传入，如 run_args=--env=HF_TOKEN。登录信息请放在 ~/.netrc 或 Git 的 credential helper 中。镜像仓库请用 docker login 登录。

# Answers that do not go together
"No question is named {name}. The questions are: {known}": 没有名为 {name} 的配置项。可用的配置项有：{known}
"Another Copier template manages this folder. Copy into its .devcontainer folder instead.": 该目录已由另一个 Copier 模板管理。请改为生成到它的 .devcontainer 目录。
"Name the container with letters, digits and . _ - such as .devcontainer/a3. Reserved: {names}.": 容器名只能含字母、数字和 . _ -，如 .devcontainer/a3。以下为保留名称：{names}。
"Unknown option {name}. Preset {preset} has: {options}": 没有名为 {name} 的选项。预设 {preset} 的选项有：{options}
no options: 无
"Option {name} cannot be {value}. Give one of: {choices}": 选项 {name} 不能设为 {value}。可选值：{choices}
"Cannot mount {mount}. A mount is {advice}.": 无法挂载 {mount}，应为{advice}。
"cuda_redirect works through torch, and this container has none. Give framework=both, or cuda_redirect=false.": cuda_redirect 依赖 torch，而该容器没有 torch。请设置 framework=both 或 cuda_redirect=false。
"The catalog knows no way to redirect cuda to the device {device}. Give cuda_redirect=false.": 没有已知的办法把 cuda 重定向到 {device} 设备。请设置 cuda_redirect=false。
"stack=image installs nothing, so pins cannot hold. Give stack=auto, or leave pins empty.": stack=image 不安装任何包，pins 无法生效。请设置 stack=auto，或将 pins 留空。
? "These images bring their own torch, and the catalog has none to install. Give stack=auto, or name versions in pins."
: 这些镜像自带 torch，accelbox 没有收录可另行安装的版本。请设置 stack=auto，或在 pins 中指定版本。
? "torch {torch} needs {plugin} {torch}[.postN], not {version}. Pin both, or use a torch that {sdk} has: {choices}"
: torch {torch} 需要 {plugin} {torch}[.postN]，而不是 {version}。请同时指定两者的版本，或改用 {sdk} 配套的 torch：{choices}
"torch {torch} needs Python {pythons}. Change python_version, os or torch_version.": torch {torch} 需要 Python {pythons}。请修改 python_version、os 或 torch_version。
? "Two checkouts would share the folder {folder}. Keep one here, and add the other to custom.json with a name of its own."
: 两个源码目录都叫 {folder}。请在这里只保留一个，另一个换个名称写入 custom.json。
? "extras belong to the requirements of the repository, and requirements_file is empty. Give requirements_file=auto, or leave extras empty."
: extras 属于仓库的依赖，而 requirements_file 为空。请设置 requirements_file=auto，或将 extras 留空。
"The container cannot see {file}. Give a path in the repository, or set data_dir to a folder above it.": 容器内访问不到 {file}。请填写仓库内的路径，或把 data_dir 设为它的上级目录。

# The closing message
"with {versions}": 将安装 {versions}
unless the image has its own: 镜像自带时以镜像为准
"Warning: these are outside the catalog, so no source shows them working here:": 警告：accelbox 未收录以下版本，没有资料表明它们在此环境中可用：
"Warning: this container is privileged, so it can reach the whole host.": 警告：这是特权容器，可以访问整台宿主机。
"No source shows this image working with less. To try:": 没有资料表明该镜像能以更低的权限运行。如需尝试：
? "Warning: the answer {name} holds a credential ({credential}), which is committed. Revoke it, and give the answer again without it. {advice}"
: 警告：配置项 {name} 含有凭据（{credential}），且已提交到仓库。请吊销该凭据，并在去掉它之后重新填写。{advice}
? "This repository keeps the defaults that it was generated with. A new one finds\nits own requirements, and adapts those that were written for CUDA. To do so too:"
: "该仓库沿用生成时的默认值。新生成的仓库会自动查找依赖，\n并适配为 CUDA 编写的依赖。如需同样启用："
"Next:": 下一步：
"Commit the files. An update deletes any that Git ignores; if it does:": 提交这些文件。更新时会删除被 Git 忽略的文件，如有忽略请运行：
"On a shared server, choose your own cards:": 如果是多人共用的服务器，先选好自己的卡：
"In VS Code: Reopen in Container (Rebuild, after an update).": 在 VS Code 中执行 Reopen in Container（更新后执行 Rebuild）。
"Without an editor:": 不用编辑器时：
