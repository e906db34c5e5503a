access:
  type: str
  help: How are the cards reached? auto is the least privilege known to work
  when: "{{ more or access is defined }}"
  choices: "{{ (['auto'] + release.routes | list) | to_json }}"
  default: "{{ access if _copier_conf.defaults and access is defined else 'auto' if more else UNSET }}"

cards:
  type: str
  help: "The team's cards: auto, all, none, 0,1 or 4-7. `box cards` sets your own"
  when: "{{ more or cards is defined }}"
  default: "{{ cards if _copier_conf.defaults and cards is defined else 'auto' if more else UNSET }}"
  validator: "{% from 'resolve/shapes.jinja' import card_list %}{{ card_list(cards) }}"

data_dir:
  type: str
  help: A host folder for data and weights, mounted at the same path (optional)
  when: "{{ more or data_dir is defined }}"
  default: "{{ data_dir if _copier_conf.defaults and data_dir is defined else release.data_dir if more else UNSET }}"
  validator: "{% from 'resolve/shapes.jinja' import one %}{{ one(data_dir, 'folder') }}"

user:
  type: str
  help: Who works in the container?
  when: "{{ more or user is defined }}"
  choices:
    root: root
    host - an account with your own UID, so that new files are yours: host
  default: "{{ user if _copier_conf.defaults and user is defined else 'root' if more else UNSET }}"

network:
  type: str
  help: Which network? The image build uses it too
  when: "{{ more or network is defined }}"
  choices: [host, bridge]
  default: "{{ network if _copier_conf.defaults and network is defined else 'host' if more else UNSET }}"

mirror:
  type: str
  help: A mirror in mainland China for pip, apt, dnf, torch and the model hub?
  when: "{{ more or mirror is defined }}"
  choices: "{{ release.mirrors | list | to_json }}"
  default: "{{ mirror if _copier_conf.defaults and mirror is defined else 'none' if more else UNSET }}"

addresses:
  type: yaml
  multiline: false
  help: "Single addresses to replace, as {pip: URL}\n   {{ release.addresses | join(', ') }}"
  when: "{{ more or addresses is defined }}"
  default: "{{ addresses | to_json if _copier_conf.defaults and addresses is defined else {} if more else UNSET }}"
  validator: "{% from 'resolve/shapes.jinja' import address_map %}{{ address_map(addresses, release.addresses) }}"

git_mirrors:
  type: yaml
  multiline: false
  help: 'Git hosts to replace, as {"https://github.com/": URL}'
  when: "{{ more or git_mirrors is defined }}"
  default: "{{ git_mirrors | to_json if _copier_conf.defaults and git_mirrors is defined else {} if more else UNSET }}"
  validator: "{% from 'resolve/shapes.jinja' import pairs %}{{ pairs(git_mirrors, 'git_prefix', 'git_prefix') }}"

shm_size:
  type: str
  help: How much shared memory? auto, or a size such as 64g
  when: "{{ more or shm_size is defined }}"
  default: "{{ shm_size if _copier_conf.defaults and shm_size is defined else 'auto' if more else UNSET }}"
  validator: "{% from 'resolve/shapes.jinja' import one %}{{ one(shm_size, 'size') }}"

mounts:
  type: yaml
  multiline: false
  help: More mounts for the whole team, as ["/models:/models:ro"]
  when: "{{ more or mounts is defined }}"
  default: "{{ mounts | to_json if _copier_conf.defaults and mounts is defined else [] if more else UNSET }}"
  validator: "{% from 'resolve/shapes.jinja' import each %}{{ each(mounts, 'mount') }}"

env:
  type: yaml
  multiline: false
  help: 'Variables, as {NAME: "value"}. They are committed, so give no secrets'
  when: "{{ more or env is defined }}"
  default: "{{ env | to_json if _copier_conf.defaults and env is defined else {} if more else UNSET }}"
  validator: "{% from 'resolve/shapes.jinja' import pairs %}{{ pairs(env, 'name', 'text') }}"

run_args:
  type: yaml
  multiline: false
  help: More flags for docker run, as [--ipc=host]
  when: "{{ more or run_args is defined }}"
  default: "{{ run_args | to_json if _copier_conf.defaults and run_args is defined else [] if more else UNSET }}"
  validator: "{% from 'resolve/shapes.jinja' import each %}{{ each(run_args, 'flag') }}"
