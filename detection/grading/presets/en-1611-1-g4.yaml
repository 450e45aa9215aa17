# Each row of limits has one cell for each grade, best first. A "?" marks an unconfirmed limit.
kind: limits
name: en-1611-1-g4
title: Based on EN 1611-1, softwood, faces and edges (G4)
source: >-
  Grade 1 follows a merchant's summary (selection-vosges.com). The standard's own text was not consulted.
grades: ["0", "1", "2", "3", "4"]
knot_size: mean
combine_sides: worse_face
unconfirmed: [knot_size, combine_sides, classes]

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
  wane: wane
  stain: stain
  rot: rot
  decay: rot
  insect_damage: insects

criteria:
  - id: sound_knot
    label: sound knot
    measure: size
    types: [sound]
    limits: ["10% + 10 mm ?", "10% + 20 mm", "10% + 35 mm ?", "10% + 50 mm ?", "any"]

  - id: dead_knot
    label: dead knot
    measure: size
    types: [dead]
    limits: ["10% ?", "10% + 10 mm", "10% + 20 mm ?", "10% + 50 mm ?", "any"]

  - id: encased_knot
    label: encased knot
    measure: size
    types: [encased]
    limits: ["none ?", "10%", "10% + 15 mm ?", "10% + 40 mm ?", "any"]

  - id: unsound_knot
    label: unsound or loose knot
    measure: size
    types: [unsound, loose]
    limits: ["none ?", "none", "10% + 15 mm ?", "10% + 40 mm ?", "any"]

  - id: knot_count
    label: knots
    measure: count
    types: [sound, dead, encased, unsound, loose]
    ignore: {types: [sound, dead], up_to_mm: 10, unconfirmed: true}
    limits: ["2 ?", "4", "6 ?", "any", "any"]

  - id: poor_knot_count
    label: encased, unsound or loose knots
    measure: count
    types: [encased, unsound, loose]
    limits: ["0 ?", "1 ?", "2 ?", "5 ?", "any"]

  - id: sound_edge_knot
    label: sound edge knot
    measure: size
    types: [sound]
    sides: edges
    limits: ["50% ?", "90%", "100% ?", "100% ?", "any"]

  - id: dead_edge_knot
    label: dead edge knot
    measure: size
    types: [dead, encased, unsound, loose]
    sides: edges
    limits: ["33% ?", "67%", "75% ?", "100% ?", "any"]
    note: The source has no figures for encased, unsound or loose edge knots, so they count as dead.

  - id: edge_knot_count
    label: edge knots
    measure: count
    types: [sound, dead, encased, unsound, loose]
    sides: edges
    limits: ["1 ?", "2", "4 ?", "any", "any"]

  - id: resin_count
    label: resin pockets
    measure: count
    types: [resin]
    limits: ["2 ?", "4", "4 ?", "4 ?", "any"]

  - id: resin_total
    label: resin pockets
    measure: total
    types: [resin]
    limits: ["75 mm ?", "100 mm", "200 mm ?", "300 mm ?", "any"]

  - id: bark_count
    label: bark pockets
    measure: count
    types: [bark]
    limits: ["none ?", "2", "2 ?", "4 ?", "any"]

  - id: bark_total
    label: bark pockets
    measure: total
    types: [bark]
    limits: ["none ?", "100 mm", "200 mm ?", "300 mm ?", "any"]

  - id: cracks
    label: face cracks
    measure: length
    types: [crack]
    limits: ["10% ?", "25%", "50% ?", "75% ?", "any"]
    note: The figures are for boards under 60 mm thick. With none at hand for thicker ones, they apply to all.

  - id: end_split
    label: end split
    measure: end_split
    types: [crack]
    limits: ["100% ?", "100%", "150% ?", "200% ?", "any"]

  - id: pith
    label: pith
    measure: length
    types: [pith]
    limits: ["none ?", "any", "any", "any", "any"]

  - id: compression_wood
    label: compression wood
    measure: area
    types: [compression_wood]
    limits: ["none ?", "10%", "30% ?", "50% ?", "any"]

  - id: wane_width
    label: wane
    measure: width
    types: [wane]
    limits: ["3 mm ?", "5 mm", "10 mm ?", "20 mm ?", "any"]

  - id: wane_length
    label: wane
    measure: length
    types: [wane]
    limits: ["20% ?", "20%", "30% ?", "50% ?", "any"]

  - id: stain
    label: stain
    measure: area
    types: [stain]
    limits: ["none ?", "none", "any ?", "any ?", "any ?"]
    note: The source covers only grade 1.

  - id: rot
    label: rot
    measure: area
    types: [rot]
    limits: ["none ?", "none", "any ?", "any ?", "any ?"]
    note: The source covers only grade 1.

  - id: insect_damage
    label: insect damage
    measure: area
    types: [insects]
    limits: ["none ?", "none", "any ?", "any ?", "any ?"]
    note: The source covers only grade 1.
