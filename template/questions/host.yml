access:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'How are the cards reached? auto is the least privilege known to work') }}
  when: "{{ more or access is defined }}"
  choices: "{{ (['auto'] + release.routes | list) | to_json }}"
  default: "{{ proposed.access }}"

cards:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, "The team's cards: auto, all, none, 0,1 or 4-7. `box cards` sets your own") }}
  when: "{{ more or cards is defined }}"
  default: "{{ proposed.cards }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import card_list %}
    {{- card_list(language, cards) }}

data_dir:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'A host folder for data and weights, mounted at the same path (optional)') }}
  when: "{{ more or data_dir is defined }}"
  default: "{{ proposed.data_dir }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import one %}
    {{- one(language, data_dir, 'folder', recorded.get('data_dir')) }}

project:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, "The project's name in the container's. auto takes the repository's folder") }}
  when: "{{ more or project is defined }}"
  default: "{{ proposed.project }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import one %}
    {{- one(language, project, 'project', recorded.get('project')) }}

network:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Which network? The image build uses it too') }}
  when: "{{ more or network is defined }}"
  choices: [host, bridge]
  default: "{{ proposed.network }}"

addresses:
  type: "{{ types.addresses }}"
  multiline: false
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Single addresses to replace, such as pip=URL') }}
    {{- '\n   ' ~ release.addresses | join(', ') }}
  when: "{{ more or addresses is defined }}"
  default: "{{ proposed.addresses }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import address_map %}
    {{- address_map(language, addresses, release.addresses, recorded.get('addresses')) }}

git_mirrors:
  type: "{{ types.git_mirrors }}"
  multiline: false
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Git hosts to replace, such as https://github.com/=URL') }}
  when: "{{ more or git_mirrors is defined }}"
  default: "{{ proposed.git_mirrors }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import pairs %}
    {{- pairs(language, 'git_mirrors', git_mirrors, 'git_prefix', 'git_prefix', recorded.get('git_mirrors')) }}

shm_size:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'How much shared memory? auto, or a size such as 64g') }}
  when: "{{ more or shm_size is defined }}"
  default: "{{ proposed.shm_size }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import one %}
    {{- one(language, shm_size, 'size', recorded.get('shm_size')) }}

mounts:
  type: "{{ types.mounts }}"
  multiline: false
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'More mounts for the whole team, such as /models:/models:ro') }}
  when: "{{ more or mounts is defined }}"
  default: "{{ proposed.mounts }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import each %}
    {{- each(language, 'mounts', mounts, 'mount', recorded.get('mounts')) }}

env:
  type: "{{ types.env }}"
  multiline: false
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Variables, as NAME=VALUE. They are committed, so give no secrets') }}
  when: "{{ more or env is defined }}"
  default: "{{ proposed.env }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import pairs %}
    {{- pairs(language, 'env', env, 'name', 'text', recorded.get('env')) }}

run_args:
  type: "{{ types.run_args }}"
  multiline: false
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'More flags for docker run, such as --ipc=host') }}
  when: "{{ more or run_args is defined }}"
  default: "{{ proposed.run_args }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import each %}
    {{- each(language, 'run_args', run_args, 'flag', recorded.get('run_args')) }}
