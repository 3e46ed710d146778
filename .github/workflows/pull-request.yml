name: Pull request
on: pull_request
permissions:
  contents: read

jobs:
  # Needs no secret, so it runs for forks too.
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - run: go run github.com/rhysd/actionlint/cmd/actionlint@v1.7.7
      - run: make lint test preview

  stamps:
    if: github.event.pull_request.head.repo.full_name == github.repository
    uses: ./.github/workflows/stamps.yml
    secrets: inherit
    permissions:
      contents: read
      pull-requests: write
