# Runs the checkout's own Repo Doctor, so the development environment must be active.
repos:
  - repo: local
    hooks:
      - id: repo-doctor
        name: Repo Doctor
        entry: repo-doctor hook run
        language: system
        pass_filenames: false
        always_run: true
        verbose: true
