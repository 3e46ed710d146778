name: Drift
on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

jobs:
  stamps:
    uses: ./.github/workflows/stamps.yml
    with: {drift: true}
    secrets: inherit
    permissions:
      contents: read
      pull-requests: write
