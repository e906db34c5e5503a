# accelbox. docs/architecture.md explains how answers become files.
_min_copier_version: "9.15.2"
_subdirectory: template/files
_skip_if_exists: ["{{ out_dir }}/custom.json"]
_external_data:
  answers_file: "{{ _copier_conf.answers_file }}" # as it is, before --data covers any answer
_envops:
  undefined: jinja2.StrictUndefined
  keep_trailing_newline: true
  trim_blocks: true
  lstrip_blocks: true
_message_after_copy: "{% include 'template/message.jinja' %}"
_message_after_update: "{% include 'template/message.jinja' %}"

# The catalog. Each value is a list of files, which Copier 9.15.2 nests: read it with `| flatten`.
default_files:
  type: yaml
  when: false
  default: !include catalog/defaults.yml
vendor_files:
  type: yaml
  when: false
  default: !include catalog/vendors/*.yml
preset_files:
  type: yaml
  when: false
  default: !include catalog/presets/*.yml
---
!include template/questions/destination.yml
---
!include template/questions/locale.yml
---
!include template/questions/hardware.yml
---
!include template/questions/project.yml
---
!include template/questions/stack.yml
---
!include template/questions/host.yml
---
!include template/questions/result.yml
