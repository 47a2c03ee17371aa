version: 2
updates:
  - package-ecosystem: gomod
    directories: [/, /browsertest]
    schedule:
      interval: weekly
    groups:
      modules:
        update-types: [minor, patch]
  - package-ecosystem: github-actions
    directory: /
    schedule:
      interval: weekly
    groups:
      actions:
        patterns: ["*"]
