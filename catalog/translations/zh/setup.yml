# hooks/commands/lock.py
? "{pending}, so a lock would record the wrong thing. Run `box setup` first."
: "{pending}，此时生成的锁文件会不准确。请先运行 `box setup`。"
? "Locked {checkouts} checkouts and {packages} packages. Commit {lock}."
: "已锁定 {checkouts} 个源码目录和 {packages} 个包。请提交 {lock}。"
? "Warning: {name} is at a local commit. Push it for your teammates."
: "警告：{name} 位于仅存在于本地的提交上。请推送，以便同事获取。"
? "Warning: {name} has uncommitted edits, which a lock cannot record."
: "警告：{name} 有未提交的修改，锁文件无法记录它们。"
