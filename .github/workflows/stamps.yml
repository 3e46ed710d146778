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
            const output = require('fs').readFileSync(`${RUNNER_TEMP}/preview.txt`, 'utf8')
            // A comment holds 65,536 characters. The summary comes first, and the diff gets the rest.
            const at = output.lastIndexOf('\nSummary of the preview\n')
            const summary = at < 0 ? 'The preview did not run.' : output.slice(at + 1, at + 30000)
            const diff = (at < 0 ? output : output.slice(0, at)).slice(summary.length - 55000)
            // No text of the stack file's can close a block, since no line of it keeps six tildes in a row.
            const block = text => `~~~~~~\n${text.replace(/~{6,}/g, '~~~~~').trim()}\n~~~~~~`
            const heading = `### Preview of \`${STACK}\``
            const body = `${heading}\n${block(summary)}\n<details><summary>The end of the diff</summary>\n\n${block(diff)}\n</details>`
            const issue = {...context.repo, issue_number: context.issue.number}
            const comments = await github.paginate(github.rest.issues.listComments, issue)
            const earlier = comments.find(c => c.user.type === 'Bot' && c.body.startsWith(heading))
            await (earlier
              ? github.rest.issues.updateComment({...context.repo, comment_id: earlier.id, body})
              : github.rest.issues.createComment({...issue, body}))
