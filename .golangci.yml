version: "2"
run:
  build-tags: [peers]
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocritic
    - godot
    - misspell
    - modernize
    - nilerr
    - noctx
    - nolintlint
    - revive
    - testifylint
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
  settings:
    depguard:
      rules:
        product-never-knows-the-emulator:
          files: ["!$test", "!**/internal/emulator/**", "!**/cmd/stamp-emulator/**", "!**/tests/**"]
          deny:
            - pkg: github.com/openshift-azurestack/openshift-azurestack/internal/emulator
        emulator-shares-nothing-with-the-product:
          files: ["**/internal/emulator/**"]
          list-mode: lax
          allow: [github.com/openshift-azurestack/openshift-azurestack/internal/emulator]
          deny:
            - pkg: github.com/openshift-azurestack/openshift-azurestack
        the-program-has-no-side-effects:
          files: ["**/components/*.go", "**/stacks/*.go", "**/config/*.go"]
          deny:
            - pkg: net/http
            - pkg: os/exec
            - pkg: github.com/openshift-azurestack/openshift-azurestack/internal/cluster
            - pkg: github.com/openshift-azurestack/openshift-azurestack/internal/installer
            - pkg: github.com/openshift-azurestack/openshift-azurestack/internal/provider
            - pkg: github.com/openshift-azurestack/openshift-azurestack/internal/stamp
            - pkg: github.com/openshift-azurestack/openshift-azurestack/internal/vhd
        components-take-plain-args:
          files: ["**/components/*.go"]
          deny:
            - pkg: github.com/openshift-azurestack/openshift-azurestack/config
            - pkg: github.com/openshift-azurestack/openshift-azurestack/stacks
    revive:
      enable-default-rules: true
      rules:
        # ApiLoadBalancers and PublicDns are spelt as Pulumi spells its types.
        - name: var-naming
          arguments: [[API, DNS], []]
    staticcheck:
      checks: [all, -ST1003]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
formatters:
  enable: [gci, gofmt]
  settings:
    gci:
      sections: [standard, default, localmodule]
