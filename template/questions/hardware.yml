# Copier silently replaces a recorded answer that is no longer a valid choice with the default.
# So under --defaults, each default below repeats the recorded answer, and the update is refused.
# The exception is the old vendor's chip and SDK version, when --data switches vendor or preset.

preset:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, "Start from a known project's setup?") }}
  choices: >-
    {% from 'template/resolve/choices.jinja' import titled_choices %}
    {{- titled_choices(language, preset_files, first={'none': 'choose the hardware yourself'}) }}
  default: "{{ recorded.get('preset', 'none') if _copier_conf.defaults else 'none' }}"

preset_data:
  type: json
  when: false
  default: "{% from 'template/resolve/layers.jinja' import named %}{{ named(preset_files, preset) }}"

vendor:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Which accelerator?') }}
  when: "{{ not preset_data }}"
  choices: >-
    {% from 'template/resolve/choices.jinja' import titled_choices %}
    {{- [preset_data.vendor] | to_json if preset_data else titled_choices(language, vendor_files) }}
  default: >-
    {{ preset_data.vendor if preset_data
    else recorded.vendor if _copier_conf.defaults and 'vendor' in recorded else defaults.prefer.vendor }}

vendor_data:
  type: json
  when: false
  default: >-
    {% from 'template/resolve/layers.jinja' import named, vendor_layers %}
    {{- vendor_layers(defaults, edition, named(vendor_files, vendor) | from_json) }}

chips:
  type: json
  when: false
  default: >-
    {% from 'template/resolve/choices.jinja' import chip_offer %}
    {{- chip_offer(language, vendor_data, preset_data, recorded, _copier_conf) }}

chip:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Which chip?') }}
  when: "{{ chips.choices | length > 1 }}"
  choices: "{{ chips.choices | to_json }}"
  default: "{{ chips.default }}"

offer:
  type: json
  when: false
  default: >-
    {% from 'template/resolve/choices.jinja' import version_offer %}
    {{- version_offer(vendor_data, preset_data, chip, _copier_answers, _copier_conf) }}

# UNSET leaves the other vendors' questions without a value.
cann_version:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Which {sdk} version?', sdk=vendor_data.sdk.name) }}
  when: "{{ offer.asked == 'cann_version' }}"
  choices: "{{ offer.versions if offer.question == 'cann_version' else offer.unused }}"
  default: "{{ offer.default if offer.question == 'cann_version' else UNSET }}"

musa_version:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Which {sdk} version?', sdk=vendor_data.sdk.name) }}
  when: "{{ offer.asked == 'musa_version' }}"
  choices: "{{ offer.versions if offer.question == 'musa_version' else offer.unused }}"
  default: "{{ offer.default if offer.question == 'musa_version' else UNSET }}"

corex_version:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Which {sdk} version?', sdk=vendor_data.sdk.name) }}
  when: "{{ offer.asked == 'corex_version' }}"
  choices: "{{ offer.versions if offer.question == 'corex_version' else offer.unused }}"
  default: "{{ offer.default if offer.question == 'corex_version' else UNSET }}"

sdk_version:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'Which {sdk} version?', sdk=vendor_data.sdk.name) }}
  when: "{{ offer.asked == 'sdk_version' }}"
  choices: "{{ offer.versions if offer.question == 'sdk_version' else offer.unused }}"
  default: "{{ offer.default if offer.question == 'sdk_version' else UNSET }}"

release:
  type: json
  when: false
  default: >-
    {% from 'template/resolve/layers.jinja' import release_layers %}
    {{- release_layers(vendor_data, preset_data, _copier_answers.get(offer.question, offer.default), chip) }}

# The defaults of all later questions. Their table is `answers` in catalog/defaults.yml.
proposed:
  type: json
  when: false
  default: >-
    {% from 'template/resolve/answers.jinja' import proposals %}
    {{- proposals(release.answers, recorded, _copier_conf.defaults, types) }}
