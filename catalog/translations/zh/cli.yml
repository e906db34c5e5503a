# hooks/cli.py
? "interrupted. Run it again to go on."
: "已中断。重新运行即可继续。"
? "This is the container, and that command is for the host. In a terminal of the host, in the repository, run: {on_host} {typed}"
: "当前在容器内，而该命令须在宿主机上运行。请在宿主机终端的仓库目录下运行：{on_host} {typed}"
? "This is the host, and that command is for the container. Reopen in Container, or open a shell there with `{on_host} run`. Then run: box {typed}"
: "当前在宿主机上，而该命令须在容器内运行。请执行 Reopen in Container，或用 `{on_host} run` 进入容器，然后运行：box {typed}"
