check:
  image: debian:stable-slim
  timeout: 20 minutes
  variables:
    GIT_DEPTH: "0"
  cache:
    key: labgrader
    paths: [.venv]
    when: always
  script:
    - |
      {{ setup | shell }}
    - .venv/bin/labgrader check .labgrader/lab . --junit report.xml
  artifacts:
    when: always
    reports:
      junit: report.xml
