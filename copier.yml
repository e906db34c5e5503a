# accelbox. docs/architecture.md explains how answers become files.
_min_copier_version: "9.15.2"
_subdirectory: template
_skip_if_exists: ["{{ out_dir }}/custom.json"]
_envops:
  undefined: jinja2.StrictUndefined
  keep_trailing_newline: true
  trim_blocks: true
  lstrip_blocks: true
  optimized: false # each expression runs once or twice, so folding constants only costs time
_message_after_copy: "{% include 'resolve/message.jinja' %}"
_message_after_update: "{% include 'resolve/message.jinja' %}"
---
!include questions/destination.yml
---
!include questions/hardware.yml
---
!include questions/project.yml
---
!include questions/stack.yml
---
!include questions/host.yml
---
!include questions/result.yml
