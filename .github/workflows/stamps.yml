# Previews each Pulumi.<stamp>.yaml on the runner, and in the environment, of that name. See docs/team.md.
name: Stamps
on:
  workflow_call:
    inputs:
      drift:
        description: Read the stamp first, and fail on any difference
        type: boolean
        default: false

jobs:
  list:
    runs-on: ubuntu-latest
    outputs:
      stacks: ${{ steps.list.outputs.stacks }}
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - id: list
        run: |
          stacks=$(git ls-files 'Pulumi.*.yaml' | jq -Rcn '[inputs | ltrimstr("Pulumi.") | rtrimstr(".yaml")] - ["dev"]')
          echo "stacks=$stacks" >>"$GITHUB_OUTPUT"

  preview:
    needs: list
    if: needs.list.outputs.stacks != '[]'
    strategy:
      fail-fast: false
      matrix:
        stack: ${{ fromJSON(needs.list.outputs.stacks) }}
    runs-on: [self-hosted, "${{ matrix.stack }}"]
    environment: ${{ matrix.stack }}
    env:
      STACK: ${{ matrix.stack }}
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - name: Preview
        shell: bash
        run: make --silent preview 2>&1 | tee "$RUNNER_TEMP/preview.txt"
        env:
          DRIFT: ${{ inputs.drift && '1' || '' }}
          PULUMI_BACKEND_URL: ${{ secrets.PULUMI_BACKEND_URL }}
          PULUMI_CONFIG_PASSPHRASE: ${{ secrets.PULUMI_CONFIG_PASSPHRASE }}
      - name: Comment
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        uses: actions/github-script@v7
        with:
          script: |
            const {STACK, RUNNER_TEMP} = process.env
            const preview = require('fs').readFileSync(`${RUNNER_TEMP}/preview.txt`, 'utf8').slice(-60000)
            const heading = `### Preview of \`${STACK}\``
            const body = `${heading}\n~~~~~~\n${preview}\n~~~~~~`
            const issue = {...context.repo, issue_number: context.issue.number}
            const comments = await github.paginate(github.rest.issues.listComments, issue)
            const earlier = comments.find(c => c.user.type === 'Bot' && c.body.startsWith(heading))
            await (earlier
              ? github.rest.issues.updateComment({...context.repo, comment_id: earlier.id, body})
              : github.rest.issues.createComment({...issue, body}))
