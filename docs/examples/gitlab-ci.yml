# Set OPENAI_API_KEY as a masked variable of the project, and TOOLTRIAL_GIT to where tooltrial's source is.
tools:
  image: golang:1.26
  script:
    - git clone --depth 1 "$TOOLTRIAL_GIT" /tmp/tooltrial
    - go install -C /tmp/tooltrial ./cmd/tooltrial
    - tooltrial run suite.yaml --model gpt-5-mini --repeat auto --margin 0.1 --baseline baseline.jsonl --report junit.xml --report report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
