# Snakemake finds this beside the Snakefile.
force-use-threads: true  # a process per rule would take ten times as long
scheduler: greedy
rerun-incomplete: true
nolock: true  # the workflow holds a lock of its own, which a killed run releases
max-checksum-file-size: 0  # the rules' params hold digests already
