# Set OPENAI_API_KEY as a masked variable of the project, and TOOLTRIAL_GIT to where tooltrial's source is.
tools:
  image: golang:1.26
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - git clone --depth 1 "$TOOLTRIAL_GIT" /tmp/tooltrial
    - go install -C /tmp/tooltrial ./cmd/tooltrial
    - git fetch --depth 1 origin "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
    - tooltrial run suite.yaml --model "$MODEL" --against "$CI_MERGE_REQUEST_DIFF_BASE_SHA" --margin 0.1 --report junit.xml --report report.html
  artifacts:
    when: always
    paths: [report.html]
    reports:
      junit: junit.xml
