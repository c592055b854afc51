- id: refresh-lens-check
  name: Refresh Lens
  description: Reports refresh hazards, and edits that would break a loaded table.
  language: node
  entry: refresh-lens check --only-new
  # pre-commit leaves deleted files out of its list, so a filter on files would skip a commit that only deletes a model.
  always_run: true
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: 3.2.0
  # An edit can break a model that it does not touch.
  pass_filenames: false

- id: refresh-lens-format
  name: Refresh Lens format
  description: Formats SQL around Jinja, and never changes what a file compiles to.
  language: node
  entry: refresh-lens format
  files: \.(sql|hql|sql\.j2|sql\.jinja2?)$
  require_serial: true
