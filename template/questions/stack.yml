os:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Which operating system in the image?') }}
  when: "{{ more or os is defined }}"
  choices: "{{ (['auto'] + release.images | map(attribute='os') | unique | list) | to_json }}"
  default: "{{ proposed.os }}"

python_version:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Which Python?') }}
  when: "{{ more or python_version is defined }}"
  choices: >-
    {% from 'template/resolve/choices.jinja' import python_choices %}
    {{- python_choices(release, _copier_answers.get('os', 'auto')) }}
  default: "{{ proposed.python_version }}"

framework:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Which framework?') }}
  when: "{{ more or framework is defined }}"
  choices: "{{ (['torch', 'mindspore', 'both'] if 'mindspore' in release.versions and release.device.mindspore else ['torch']) | to_json }}"
  default: "{{ proposed.framework }}"

torch_version:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Which torch? Its plugin and companions follow it') }}
  when: "{{ (more and framework != 'mindspore') or torch_version is defined }}"
  choices: >-
    {% from 'template/resolve/choices.jinja' import torch_choices %}
    {{- torch_choices(release, _copier_answers.get('os', 'auto'), _copier_answers.get('python_version', 'auto')) }}
  default: "{{ proposed.torch_version }}"

pins:
  type: "{{ types.pins }}"
  multiline: false
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Versions to override, such as triton-ascend=3.2.2 torchaudio=none') }}
  when: "{{ more or pins is defined }}"
  default: "{{ proposed.pins }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import pairs %}
    {{- pairs(language, 'pins', pins, 'package', 'version', recorded.get('pins')) }}

base_image:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, "Another base image, such as your team's (empty for the catalog's)") }}
  when: "{{ more or base_image is defined }}"
  default: "{{ proposed.base_image }}"
  validator: >-
    {% from 'template/questions/validators.jinja' import one %}
    {{- one(language, base_image, 'image', recorded.get('base_image')) }}

stack:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Where does the framework come from?') }}
  when: "{{ more or stack is defined }}"
  choices: >-
    {% from 'template/resolve/choices.jinja' import labelled %}
    {{- labelled(language, {
      'auto': 'install it unless the image has it',
      'install': 'the Dockerfile installs it',
      'image': 'the image has it'}) }}
  default: "{{ proposed.stack }}"
