model:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Which model?') }}
  when: "{{ 'models' in release }}"
  choices: "{{ release.get('models', ['none']) | list | to_json }}"
  default: "{{ proposed.model if 'models' in release else UNSET }}"

checkouts:
  type: "{{ types.checkouts }}"
  multiline: false
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Frameworks to clone and install editable, as URL URL@REF (optional)') }}
  default: "{{ proposed.checkouts }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import each %}
    {{- each(language, 'checkouts', checkouts, 'checkout', recorded.get('checkouts')) }}

model_requirements_file:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, "The model's own requirements file, such as qwen/requirements.txt (optional)") }}
  default: "{{ proposed.model_requirements_file }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import one %}
    {{- one(language, model_requirements_file, 'file', recorded.get('model_requirements_file')) }}

# An unattended update leaves it unanswered, or a personal default would change the team's container.
user:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Who works in the container?') }}
  when: "{{ accelbox_format is not defined or user is defined or not _copier_conf.defaults }}"
  choices: >-
    {% from 'template/resolve/choices.jinja' import labelled %}
    {{- labelled(language, {
      'root': 'its new files belong to root on the host too',
      'host': 'an account with your own UID, so that new files are yours'}) }}
  default: "{{ proposed.user }}"

# Copier does not record a skipped question. `or NAME is defined` keeps an answer given by --data.
more:
  type: bool
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'More options (cards, data folder, versions, CUDA code, weights)?') }}
  default: "{{ proposed.more }}"

requirements_file:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, "The repository's requirements. auto finds them; or give a file, or nothing") }}
  when: "{{ more or requirements_file is defined }}"
  default: "{{ proposed.requirements_file }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import one %}
    {{- one(language, requirements_file, 'file', recorded.get('requirements_file')) }}

extras:
  type: "{{ types.extras }}"
  multiline: false
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, "The repository's extras or dependency groups to install, such as train dev") }}
  when: "{{ more or extras is defined }}"
  default: "{{ proposed.extras }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import each %}
    {{- each(language, 'extras', extras, 'extra', recorded.get('extras')) }}

# Where the repository's edition has no default for it, only --data answers this one.
adapt:
  type: bool
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Unpin, drop or swap requirements that cannot hold on this accelerator?') }}
  when: "{{ (more and release.answers.adapt is not none) or adapt is defined }}"
  default: "{{ UNSET if release.answers.adapt is none and 'adapt' not in recorded else proposed.adapt }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import yes_or_no %}
    {{- yes_or_no(language, _copier_answers.get('adapt', adapt)) }}

cuda_redirect:
  type: bool
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Run code that says "cuda" on the card, by the vendor\'s own mechanism?') }}
  when: "{{ (more and release.cuda_redirect.module is not none) or cuda_redirect is defined }}"
  default: "{{ proposed.cuda_redirect }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import yes_or_no %}
    {{- yes_or_no(language, _copier_answers.get('cuda_redirect', cuda_redirect)) }}

packages:
  type: "{{ types.packages }}"
  multiline: false
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Python packages to install last, such as ipykernel peft>=0.17') }}
  when: "{{ more or packages is defined }}"
  default: "{{ proposed.packages }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import each %}
    {{- each(language, 'packages', packages, 'requirement', recorded.get('packages')) }}

system_packages:
  type: "{{ types.system_packages }}"
  multiline: false
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Packages for apt or dnf, such as tmux gdb') }}
  when: "{{ more or system_packages is defined }}"
  default: "{{ proposed.system_packages }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import each %}
    {{- each(language, 'system_packages', system_packages, 'system_package', recorded.get('system_packages')) }}

weights:
  type: "{{ types.weights }}"
  multiline: false
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Weights to download or link, as ORG/MODEL ORG/MODEL=/its/folder') }}
  when: "{{ more or weights is defined }}"
  default: "{{ proposed.weights }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import each %}
    {{- each(language, 'weights', weights, 'weights', recorded.get('weights')) }}

options:
  type: "{{ types.options }}"
  multiline: false
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Preset options to change, as NAME=VALUE') }}
    {{- '\n   ' ~ release.options | join(', ') | wordwrap(74, wrapstring='\n   ') }}
  when: "{{ (more and release.options | length > 0) or options is defined }}"
  default: "{{ proposed.options }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import pairs %}
    {{- pairs(language, 'options', options, 'name', 'option', recorded.get('options')) }}
