# hooks/model/box.py
? "{path} is damaged. Restore it from Git."
: "{path} 已损坏。请从 Git 恢复。"

# hooks/model/cards.py
? "\"{typed}\" is no list of cards. Give 4,5 or a rising range, or all or none."
: "\"{typed}\" 不是卡号列表。请写成 4,5、递增的区间、all 或 none。"

# hooks/model/checks.py
? "custom.json: \"{name}\" stands for the card checks. Rename your check."
: "custom.json：\"{name}\" 专指加速卡的各项检查。请给你的检查换个名字。"
? "custom.json: the check \"{check}\" needs \"{name}\", which does not exist. {advice}"
: "custom.json：检查 \"{check}\" 依赖的 \"{name}\" 不存在。{advice}"
? " needs "
: " 依赖 "
? "custom.json: checks need each other: {circle}. Remove one need."
: "custom.json：检查之间循环依赖：{circle}。请去掉其中一个依赖。"

# hooks/model/custom.py
? "custom.json: \"{cap}\" in \"protect\" is no requirement like numpy<2.3."
: "custom.json：\"protect\" 中的 \"{cap}\" 不是 numpy<2.3 这样的依赖写法。"
? "{path} is over the limit of {limit} {key}. Join some."
: "{path} 中的 {key} 超过 {limit} 项的上限。请合并一部分。"

# hooks/model/devcontainer.py
? "the whole file, and \"build\" in it, must be objects in braces."
: "整个文件及其中的 \"build\" 都必须是花括号括起的对象。"

# hooks/model/lock.py
? "{path} is damaged or too new. Restore it from Git, or delete it."
: "{path} 已损坏或格式过新。请从 Git 恢复，或将它删除。"

# hooks/model/mounts.py
? "{text} is not a mount. Give SOURCE:/target or SOURCE:/target:ro."
: "{text} 不是合法的挂载。请写成 SOURCE:/target 或 SOURCE:/target:ro。"
? "{text!r} is not a mount. Write it on one line."
: "{text!r} 不是合法的挂载。请写在一行内。"

# hooks/model/order.py
? "custom.json: two steps are named {name}. Give one another \"name\"."
: "custom.json：有两个步骤都叫 {name}。请给其中一个换个 \"name\"。"
? "The checkout {name} would land on the repository itself. Give its step another \"name\" in custom.json, or use {step}."
: "源码目录 {name} 会落在仓库本身的位置上。请在 custom.json 中给该步骤换个 \"name\"，或改用 {step}。"
? "custom.json: no step is named \"{before}\". {advice}"
: "custom.json：没有名为 \"{before}\" 的步骤。{advice}"

# hooks/model/requirements.py
? "{file}, line {number}"
: "{file}:{number}"
? "{file} includes files over the limit of {limit} levels. Include them side by side."
: "{file} 的引用层级超过 {limit} 层的上限。请改为并列引用。"
? "{place}: over the limit of {lines} lines with all that is included, or of {length} characters in one. Is a file included many times?"
: "{place}：连同引用的文件超过了 {lines} 行的上限，或单行超过了 {length} 个字符。是否多次引用了同一个文件？"
? "{place}: {other} does not exist. Correct that line."
: "{place}：{other} 不存在。请修正该行。"
? "{place}: {problem}. Correct that line."
: "{place}：{problem}。请修正该行。"

# hooks/model/settings.py
? "{path}: write \"cards\": \"{cards}\" with no comment between."
: "{path}：请写成 \"cards\": \"{cards}\"，中间不要夹注释。"

# hooks/model/work.py
? "Git cannot read it"
: "Git 无法读取"
? "at {commit}"
: "位于 {commit}"
? "uncommitted changes"
: "有未提交的修改"
? "commits not pushed: {count}"
: "{count} 个提交未推送"
