# Questions with `when: false` are never asked or recorded: they are recomputed on every run.
# Their names are in every later question's context, as are the keys of the answers file.

defaults:
  type: json
  when: false
  default: "{{ default_files | flatten | first | to_json }}"

recorded:
  type: json
  when: false
  default: >-
    {% from 'template/resolve/answers.jinja' import recorded_answers %}
    {%- set has_file = accelbox_format is defined and 'accelbox_format' not in _copier_conf.data %}
    {{- recorded_answers(_external_data.answers_file if has_file else {}, _copier_conf.data, defaults.answers, language | default('en')) }}

# The types of the questions that take a list or a mapping.
types:
  type: json
  when: false
  default: >-
    {% from 'template/resolve/lists.jinja' import question_types %}
    {{- question_types(_copier_conf, recorded) }}

# The edition of the default answers under which the repository was generated. The first did not record it.
edition:
  type: str
  when: false
  default: "{{ accelbox_defaults | default(1 if accelbox_format is defined else defaults.edition) }}"

# The destination is the repository, its .devcontainer, or .devcontainer/<name>.
place:
  type: json
  when: false
  default: >-
    {% from 'template/resolve/place.jinja' import place %}
    {{- place(_copier_conf.dst_path, accelbox_format is defined, language | default('en')) }}

out_dir:
  type: str
  when: false
  default: "{{ place.out_dir }}"
