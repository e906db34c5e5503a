# An unattended update leaves these unanswered, or a personal default would change the team's files.

language:
  type: str
  help: Language / 语言
  when: "{{ accelbox_format is not defined or language is defined or not _copier_conf.defaults }}"
  choices:
    en - English: en
    zh - 中文: zh
  default: "{{ (recorded if _copier_conf.defaults else {}).get('language', defaults.answers.language) }}"

mirror:
  type: str
  help: >-
    {% from 'template/resolve/language.jinja' import tr %}
    {{- tr(language, 'A mirror in mainland China for pip, apt, dnf, torch and the model hub?') }}
  when: "{{ accelbox_format is not defined or mirror is defined or not _copier_conf.defaults }}"
  choices: >-
    {% from 'template/resolve/choices.jinja' import mirror_choices %}
    {{- mirror_choices(language, defaults.mirrors) }}
  default: "{{ (recorded if _copier_conf.defaults else {}).get('mirror', defaults.answers.mirror) }}"
