name: vkbench
description: Checks Vulkan compute shaders for undefined behaviour, wrong answers and slowdowns
inputs:
  manifests:
    description: The kernels' manifests, one to a line. * and ** are expanded
    required: true
  base:
    description: The revision to compare with. The default is the base of a pull request
    default: HEAD^1
  check-options:
    description: More options for `vkbench check`, such as --set n=64
    default: ""
  ab-options:
    description: More options for `vkbench ab`, such as --threshold 2% --require-gpu
    default: ""
  archive:
    description: An archive of vkbench to use, in place of the one from this action's release
    default: ""
runs:
  using: composite
  steps:
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/action"'
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        INPUT_MANIFESTS: ${{ inputs.manifests }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_CHECK_OPTIONS: ${{ inputs.check-options }}
        INPUT_AB_OPTIONS: ${{ inputs.ab-options }}
        INPUT_ARCHIVE: ${{ inputs.archive }}
