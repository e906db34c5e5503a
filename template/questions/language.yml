# An unattended update leaves it unanswered, or a personal default would change the team's files.
language:
  type: str
  help: Language / 语言
  when: "{{ accelbox_format is not defined or language is defined or not _copier_conf.defaults }}"
  choices:
    en - English: en
    zh - 中文: zh
  default: "{{ recorded.get('language', defaults.answers.language) }}"
