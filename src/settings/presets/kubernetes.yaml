# A `release-note` block and `/kind` lines, with Prow's labels and krel's layout.
# These are relnote's defaults, so there is nothing to set.
