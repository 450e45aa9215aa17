# Each row of limits has one cell for each grade, best first. A "?" marks an unconfirmed limit.
kind: limits
name: oak-en-13226
title: Based on EN 13226, solid oak flooring
source: >-
  Follows merchants' summaries (code-knacker.de, woodco.it, casando.de). The standard's own text was not consulted.
  The square class allows anything that leaves strength and wear intact, which a scan cannot judge.
grades: [Circle, Triangle, Square]
knot_size: mean
combine_sides: visible_face
unconfirmed: [knot_size, classes]

classes:
  live_knot: sound
  dead_knot: dead
  knot_with_crack: dead
  knot: dead
  edge_knot: dead
  small_knot: dead
  missing_knot: loose
  crack: crack
  resin: resin
  marrow: pith
  quartzity: compression_wood
  blue_stain: stain
  wave: ignored
  # Classes that no bundled model finds, for a mill's own models and labels.
  encased_knot: encased
  unsound_knot: unsound
  loose_knot: loose
  bark_pocket: bark
  sapwood: sapwood
  rot: rot
  decay: rot
  insect_damage: insects
  hole: insects

criteria:
  - id: sound_knot
    label: sound knot
    measure: size
    types: [sound]
    limits: ["8 mm", "10 mm", "any"]

  - id: unsound_knot
    label: unsound knot
    measure: size
    types: [dead, encased, unsound, loose]
    limits: ["1 mm", "5 mm", "any"]
    note: The source knows only sound and unsound knots, so every knot that is not sound counts here.

  - id: checks
    label: check
    measure: each_length
    types: [crack]
    limits: ["none", "15 mm", "any"]
    note: The figures are for shallow checks. A scan does not show depth, so every crack counts as shallow.

  - id: sapwood
    label: sapwood
    measure: area
    types: [sapwood]
    limits: ["none", "any", "any"]

  - id: bark
    label: bark pockets
    measure: area
    types: [bark]
    limits: ["none", "none", "any"]

  - id: pest_damage
    label: pest damage
    measure: area
    types: [insects]
    limits: ["none", "none", "any"]

  - id: rot
    label: rot
    measure: area
    types: [rot]
    limits: ["none ?", "none ?", "none ?"]
    note: The source does not list rot. It is taken to impair strength and wear.
