version: "2"
linters:
  enable:
    - copyloopvar
    - errorlint
    - ginkgolinter
    - gocritic
    - lll
    - misspell
    - modernize
    - nolintlint
    - revive
    - unconvert
    - usestdlibvars
  settings:
    gocritic:
      disabled-checks: [ifElseChain]
      # A statement does one thing, and a condition changes nothing.
      enabled-checks: [boolExprSimplify, evalOrder, initClause, sloppyReassign, unlabelStmt, unnecessaryBlock, yodaStyleExpr]
    lll:
      line-length: 120
      tab-width: 4
    modernize:
      # A few appends to a short text are plainer with +=.
      disable: [stringsbuilder]
    revive:
      rules:
        - name: exported
        - name: package-comments
        - name: var-naming
        - name: unused-parameter
    staticcheck:
      # The quick fixes are matters of taste.
      checks: [all, "-QF*"]
      dot-import-whitelist:
        - github.com/onsi/ginkgo/v2
        - github.com/onsi/gomega
        - github.com/tooltrial/tooltrial/internal/testkit
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
