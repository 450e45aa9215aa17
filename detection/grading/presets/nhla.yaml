# Each row has one cell for each grade, best first. SM is the surface measure. A "?" marks an unconfirmed cell.
kind: nhla
name: nhla
title: Based on the NHLA rules, North American hardwood
source: >-
  Follows the trade's summaries (nhla.com, ahec-europe.org, hooddistribution.com). The rule book was not consulted.
  That F1F and SEL need no sound backs is unconfirmed; known grades of red oak agree better so.
grades: [FAS, F1F, SEL, 1C, 2A, 3A]
drying: kiln_dried
unconfirmed: [classes]

classes:
  live_knot: sound_knot
  dead_knot: unsound_knot
  knot_with_crack: unsound_knot
  knot: unsound_knot
  edge_knot: unsound_knot
  small_knot: unsound_knot
  missing_knot: hole
  crack: split
  resin: blemish
  marrow: pith
  quartzity: blemish
  blue_stain: blemish
  wave: ignored
  # Classes that no bundled model finds, for a mill's own models and labels.
  encased_knot: unsound_knot
  unsound_knot: unsound_knot
  loose_knot: unsound_knot
  hole: hole
  insect_damage: hole
  bark_pocket: hole  # a gap in the wood, so it is held to the limits on holes
  rot: unsound
  decay: unsound
  wane: wane
  stain: blemish
  sapwood: ignored
  void: blemish
  unspecified: untyped

table:
  min_width: [6 in, 6 in, 4 in, 3 in, 3 in, 3 in]
  min_length: [8 ft, 8 ft, 6 ft, 4 ft, 4 ft, 4 ft]
  poorer_face: [FAS, 1C, 1C, 1C, 2A, 3A]
  one_face: [none, none, none, none, none, "2A ?"]
  smallest_cutting:
    - 4 in x 5 ft or 3 in x 7 ft
    - 4 in x 5 ft or 3 in x 7 ft
    - 4 in x 5 ft or 3 in x 7 ft
    - 4 in x 2 ft or 3 in x 3 ft
    - 3 in x 2 ft
    - 3 in x 2 ft
  units: [10 SM, 10 SM, 10 SM, 8 SM, 6 SM, 4 SM]
  small_board_units: [none, none, 11 for SM 2-3, clear for SM 1 and 9 for SM 2, 8 for SM 1, none]
  cuttings: [SM/4 up to 4, SM/4 up to 4, SM/4 up to 4, (SM+1)/3 up to 5, SM/2 up to 7, any]
  extra_cutting: [11 for SM 6-15, 11 for SM 6-15, 11 for SM 6-15, 9 for SM 3-10, 8 for SM 2-7, none]
  full_width: [11.64 for SM 6-12, 11.64 for SM 6-12, 11.64 for SM 6-12, none, none, none]
  sound_backs: ["yes", "no ?", "no ?", "yes", "yes", "yes"]
  pith: [SM, SM, SM, 50%, any, any]
  wane: [50%, 50%, 50%, any, any, any]
  knot: [SM/3, SM/3, SM/3, any, any, any]
  splits: [2 SM or 12 in, 2 SM or 12 in, 2 SM or 12 in, any, any, any]
  split_drift: [1 in, 1 in, 1 in, any, any, any]
  end_not_clear: [50%, 50%, 50%, any, any, any]
  end_unsound: [25%, 25%, 25%, any, any, any]
  poorer_wane_width: [any, 1/3, 1/3, any, any, any]
  poorer_wane_length: [any, 50%, 50%, any, any, any]
