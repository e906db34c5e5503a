name: Bug report / 问题反馈
description: Something failed, or gave a wrong result. 可以用中文填写。
labels: [bug]
body:
  - type: textarea
    id: what-happened
    attributes:
      label: What did you run, and what happened? / 运行了什么，结果如何？
      description: Give the commands and the first error. 请给出命令和第一条报错。
    validations:
      required: true
  - type: textarea
    id: report
    attributes:
      label: The output of `box doctor --report` / `box doctor --report` 的输出
      description: |
        Run it in the container. If that does not open, run `python3 .devcontainer/box doctor --report` on the host.
        If no files were generated, give your answers instead. The report hides the secrets that it recognises; read it before you post it.

        请在容器内运行；容器打不开时，在宿主机上运行 `python3 .devcontainer/box doctor --report`。
        如果连文件都没有生成，请改为贴出你的配置项。报告会隐去它能识别的密钥，发布前请再检查一遍。
    validations:
      required: true
  - type: input
    id: version
    attributes:
      label: Version / 版本
      description: "`python3 .devcontainer/box --version`, or `accelbox --version`"
    validations:
      required: true
