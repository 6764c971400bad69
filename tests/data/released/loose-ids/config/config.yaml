# Simulated data. Release 0.1.0 wrote the records and sheets.
files: [data/Ana.csv]
item: [clip]
rater_from: file
loose_ids: true
sample: {minimum: 8}
variables:
  helped: {level: nominal, categories: ["no", "yes"]}
