# How `init` recognises each preset, as regular expressions. The first preset that fits wins.
#   template:  is found in the PR template
#   changelog: is found in the top of the newest changelog
#   subjects:  fits at least half of the recent PRs' titles
- preset: prometheus
  template: '(?s)\[(BUGFIX|ENHANCEMENT)\].*```release-notes|```release-notes.*\[(BUGFIX|ENHANCEMENT)\]'
  changelog: '(?ms)(^[-*] \[(BUGFIX|ENHANCEMENT|FEATURE|CHANGE)\] .*){2}'
- preset: hashicorp
  template: '```release-?note:\w'
  changelog: '(?m)^(BUG FIXES|ENHANCEMENTS|FEATURES|IMPROVEMENTS):$'
- preset: gardener
  template: '(?i)```\w+ (operator|user|developer|dependency)\b'
  changelog: '(?m)^[-*] `\[(OPERATOR|USER|DEVELOPER|DEPENDENCY)\]`'
- preset: cilium
  template: 'release-note/(bug|minor|major|misc)'
  changelog: '(?m)^\*\*(Bugfixes|(Major|Minor|Misc|CI) Changes):\*\*$'
- preset: cluster-api
  template: '(?s)(:sparkles:|✨).*(:seedling:|🌱|:running:)'
  changelog: '(?m)^## (:sparkles: New Features|:bug: Bug Fixes|:seedling: Others)$'
  subjects: '^(\[[^\]]*\] *)?([✨🐛🌱📖⚠🚀🏃]|:(sparkles|bug|seedling|book|warning|rocket|running):)'
- preset: kubernetes
  changelog: '(?m)^#+ (Changes by Kind|Bug or Regression)$'
- preset: keep-a-changelog
  changelog: '(?m)keepachangelog\.com|^#{2,4} (Fixed|Deprecated)$'
- preset: conventional
  template: '(?i)conventional ?commits'
  subjects: '^(feat|fix|perf|docs|refactor|test|build|ci|chore|style|revert)(\([^)]*\))?!?: '
