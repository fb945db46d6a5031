- id: repo-doctor
  name: Repo Doctor
  description: Finds what a commit breaks, also outside the diff.
  entry: repo-doctor hook run
  language: python
  stages: [pre-commit]
  minimum_pre_commit_version: "3.2.0"
  # One run sees the whole change, also one that only deletes files, and its warnings are shown.
  pass_filenames: false
  always_run: true
  verbose: true
