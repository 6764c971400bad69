# A lab from training to the final data, as in the manual's docs/certify-coders.md.
# The data are simulated: three coders rate the tone of video clips. Paths start at the study folder.
# No clip is coded twice yet, so 'irrflow certify' and 'irrflow sample' come before 'irrflow run'.
#
#   config/test_1, test_2   the coders' answers on two tests
#   config/master           the keys to those, and the master's ratings of every fourth clip
#   config/data             each coder's 240 clips, from six weeks
#   config/returned         the tutorial's coding sheets and consensus sheet, filled in

files: config/data/*.csv
item: clip
rater_from: file

variables:
  tone:
    level: nominal
    categories: [negative, neutral, positive]

sample:  # a fifth of each coder's clips go to one of the others
  within: coder
  show: [week]  # without this, second coders enter the week themselves

drift:
  by: week
  key: config/master/checks.csv

study:  # the report claims nothing that you do not state here
  title: Tone of clips
  simulated: true
  items: clips
  independent: true
  disagreements: discussion
