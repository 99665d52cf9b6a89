# Every preset but `kubernetes` starts from these settings.
description: {prow: false}
layout: {urgent_subtitle: null, changes: null}
rules:
  # Kubernetes' taste in wording
  past-tense: off
  backticks: off
  proper-names: off
  capital: off
  punctuation: off
  user-focus: off
  vague: off
  action-steps: off
  # What only Prow and krel mind
  action-spelling: off
  no-action-required: off
  not-applicable: off
  two-blocks: off
  deprecation-without-note: off
  krel-map: off
